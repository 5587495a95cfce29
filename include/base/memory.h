/* Allocation that cannot fail: running out of memory ends the process here and nowhere else. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index, first_argument)                                                  \
    __attribute__((format(printf, format_index, first_argument)))

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

#define NEW(type) ((type *)memory_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)memory_zeroed(count, sizeof(type)))

void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Call first. Large blocks then grow in place, and go back to the system when they are freed. */
void memory_map_large_blocks(void);

/* Gives the system the freed pages that lie between small blocks. Takes some milliseconds. */
void memory_give_back(void);

/* Passes through the result of a library's allocating call, which is NULL when memory ran out. */
void *memory_require(void *block) __attribute__((returns_nonnull));

/* The copy of NULL is NULL. */
char *string_copy(const char *text);
char *string_copy_span(const char *text, size_t length);
char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *string_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Frees *slot and stores owned_text there. */
void string_replace(char **slot, char *owned_text);

/* Names a function to run before the out-of-memory message, such as restoring the terminal. */
void memory_on_exhaustion(void (*clean_up)(void));
