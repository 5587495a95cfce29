#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGE_BLOCK = 2 * 1024 * 1024
};

static void (*clean_up_before_exit)(void);

/* glibc would raise this threshold as blocks are freed, then copy large ones to grow them. */
void memory_map_large_blocks(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
#endif
}

void memory_give_back(void)
{
#ifdef M_TRIM_THRESHOLD
    malloc_trim(0);
#endif
}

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

/* Never 0, for which realloc would free the block and return NULL. */
static size_t block_size(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(MAX(count, 1), MAX(size, 1), &bytes) || bytes > PTRDIFF_MAX)
        memory_require(NULL);
    return bytes;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_require(calloc(block_size(count, size), 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return memory_require(realloc(block, block_size(count, size)));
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
