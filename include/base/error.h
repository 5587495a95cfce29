/* Why something failed, in words for the user: the place, the cause and what to do. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

struct error {
    char message[2048];
};

/* Both return false, so that a failing function can end in `return error_set(...)`. */
#define error_set(...) (error_format(__VA_ARGS__), false)
#define error_prefix(...) (error_prepend(__VA_ARGS__), false)

void error_format(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "TEXT: " before the message. */
void error_prepend(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
