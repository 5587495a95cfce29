/* A list of numbers that are mostly small, at seven bits a byte. It is read from front to back. */
#pragma once

#include "base/array.h"

typedef ARRAY(uint8_t) packed_numbers;

enum {
    PACKED_MORE_FOLLOWS = 0x80,
    PACKED_LONGEST = 10,
};

/* The sign moves to the lowest bit, so that a small negative number is short too. */
static inline void packed_numbers_add(packed_numbers *numbers, int64_t number)
{
    ARRAY_RESERVE(*numbers, numbers->count + PACKED_LONGEST);
    uint8_t *next = numbers->items + numbers->count;
    uint64_t rest = (uint64_t)number << 1 ^ -(uint64_t)(number < 0);
    for (; rest >= PACKED_MORE_FOLLOWS; rest >>= 7)
        *next++ = (uint8_t)(rest | PACKED_MORE_FOLLOWS);
    *next++ = (uint8_t)rest;
    numbers->count = (size_t)(next - numbers->items);
}

/* The number that starts at an offset, which moves past it. */
static inline int64_t packed_numbers_take(const packed_numbers *numbers, size_t *offset)
{
    uint64_t folded = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = numbers->items[(*offset)++];
        folded |= (uint64_t)(byte % PACKED_MORE_FOLLOWS) << shift;
        if (byte < PACKED_MORE_FOLLOWS)
            return (int64_t)(folded >> 1 ^ -(folded & 1));
    }
}
