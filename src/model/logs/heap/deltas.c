#include "deltas.h"

#include <endian.h>
#include <string.h>

size_t deltas_pack(const uint32_t *words, size_t count, void *packed)
{
    uint8_t *next = packed;
    uint32_t previous = 0;
    for (size_t first = 0; first < count; first += DELTA_GROUP) {
        uint8_t *head = next++;
        unsigned lengths = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < DELTA_GROUP; i++) {
            /* The sign moves to the lowest bit, so that a small step back is short too. */
            uint32_t step = words[first + i] - previous;
            uint32_t folded = step << 1 ^ -(step >> 31);
            unsigned further_bytes = (unsigned)(31 - __builtin_clz(folded | 1)) / 8;
            previous += step;
            memcpy(next, &(uint32_t){ htole32(folded) }, sizeof folded);
            next += 1 + further_bytes;
            lengths |= further_bytes << 2 * i;
        }
        *head = (uint8_t)lengths;
    }

    /* Unpacking loads four bytes for the last word too. */
    return (size_t)(next - (uint8_t *)packed) + sizeof(uint32_t) - 1;
}

void deltas_unpack(const void *packed, size_t count, uint32_t *words)
{
    static const uint32_t masks[] = { 0xff, 0xffff, 0xffffff, 0xffffffff };
    const uint8_t *next = packed;
    uint32_t previous = 0;
    for (size_t first = 0; first < count; first += DELTA_GROUP) {
        unsigned lengths = *next++;
#pragma GCC unroll 4
        for (unsigned i = 0; i < DELTA_GROUP; i++) {
            unsigned further_bytes = lengths >> 2 * i & 3;
            uint32_t folded;
            memcpy(&folded, next, sizeof folded);
            folded = le32toh(folded) & masks[further_bytes];
            next += 1 + further_bytes;
            previous += folded >> 1 ^ -(folded & 1);
            words[first + i] = previous;
        }
    }
}
