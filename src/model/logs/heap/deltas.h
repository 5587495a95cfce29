/*
 * Words as differences, each in as few bytes as it needs. Where a program keeps making new kinds of
 * allocation, zstd finds little that repeats; this then packs as tightly, and much faster.
 *
 * A group of four words is a byte with their lengths, and then their bytes. The arrays of words
 * must have room for a whole last group.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    DELTA_GROUP = 4
};

#define DELTAS_BOUND(count) (((count) / DELTA_GROUP + 2) * (1 + DELTA_GROUP * sizeof(uint32_t)))

/* Returns the size, at most DELTAS_BOUND. */
size_t deltas_pack(const uint32_t *words, size_t count, void *packed);
void deltas_unpack(const void *packed, size_t count, uint32_t *words);
