#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void (*clean_up_before_exit)(void);

void memory_on_exhaustion(void (*clean_up)(void))
{
    clean_up_before_exit = clean_up;
}

void *memory_require(void *block)
{
    if (block)
        return block;

    if (clean_up_before_exit)
        clean_up_before_exit();
    fputs("stackdive: out of memory; raise the limit (ulimit -v) or use a larger machine\n",
          stderr);
    _exit(2);
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_require(calloc(MAX(count, 1), size));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return memory_require(reallocarray(block, MAX(count, 1), size));
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    if (count > 0)
        memcpy(copy, block, count * size);
    return copy;
}

char *string_copy(const char *text)
{
    return text ? memory_require(strdup(text)) : NULL;
}

char *string_copy_span(const char *text, size_t length)
{
    return memory_require(strndup(text, length));
}

char *string_vformat(const char *format, va_list arguments)
{
    char *text;
    return memory_require(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *string_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    return text;
}

void string_replace(char **slot, char *owned_text)
{
    free(*slot);
    *slot = owned_text;
}
