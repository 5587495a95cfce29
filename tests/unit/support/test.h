/* cmocka, and the few additions that every test program uses. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka compares integers as unsigned. */
#define assert_equal(actual, expected) assert_int_equal((uint64_t)(actual), (uint64_t)(expected))

/* Compares text that the caller owns, and frees it. */
#define assert_owned_text(actual, expected)                                                        \
    do {                                                                                           \
        char *owned_text = (actual);                                                               \
        assert_non_null(owned_text);                                                               \
        assert_string_equal(owned_text, expected);                                                 \
        free(owned_text);                                                                          \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                           \
    } while (0)
