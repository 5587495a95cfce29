#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

void error_format(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prepend(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *prefix = string_vformat(format, arguments);
    va_end(arguments);

    struct error cause = *error;
    error_format(error, "%.1024s: %s", prefix, cause.message);
    free(prefix);
}
