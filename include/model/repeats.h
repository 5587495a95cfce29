/* Finding recursion in a stack, one frame at a time. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum {
    LONGEST_BLOCK = 64
};

/* The length of the shortest block that ends the ids and repeats the one before it, or 0. */
static inline uint32_t repeated_block(const uint32_t *ids, uint32_t count)
{
    const uint32_t *last = &ids[count - 1];
    for (uint32_t length = 1; length <= MIN(count / 2, LONGEST_BLOCK); length++) {
        const uint32_t *earlier = last - length;
        if (*earlier == *last && (length == 1 || earlier[-1] == last[-1]) &&
            memcmp(earlier + 1 - length, earlier + 1, length * sizeof *ids) == 0)
            return length;
    }
    return 0;
}
