/* A file of a database, mapped into memory, and numbers read from it at any offset. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "io/folder.h"

/*
 * A read outside the file gives zero and is remembered, so a run of reads needs one check after it.
 * Loops must still ask binary_holds first, as a count can be huge.
 */
struct binary {
    struct span bytes;
    bool is_big_endian;
    bool has_overrun;
    uint64_t overrun_offset; /* of the first such read */
};

/* Items at equal distances. */
struct binary_array {
    uint64_t start;
    uint64_t count;
    uint64_t stride;
};

/* The error does not name the file. */
bool binary_open(struct binary *file, const char *folder, const char *name, struct error *error);
void binary_close(struct binary *file);

/* An array that does not fit, or whose items would overlap, counts as an overrun. */
bool binary_holds(struct binary *file, struct binary_array array, uint64_t item_size);

/* How many items lie between an offset and the end of the file. */
uint64_t binary_room(const struct binary *file, uint64_t offset, uint64_t item_size);

uint64_t binary_number(struct binary *file, uint64_t offset, size_t size);
double binary_double(struct binary *file, uint64_t offset);

/* The terminated string at an offset. */
struct span binary_string(struct binary *file, uint64_t offset);

/* False, with the place, after an overrun. */
bool binary_check(const struct binary *file, struct error *error);

static inline uint64_t binary_item(struct binary_array array, uint64_t index)
{
    return array.start + index * array.stride;
}

static inline uint8_t binary_u8(struct binary *file, uint64_t offset)
{
    return (uint8_t)binary_number(file, offset, 1);
}

static inline uint16_t binary_u16(struct binary *file, uint64_t offset)
{
    return (uint16_t)binary_number(file, offset, 2);
}

static inline uint32_t binary_u32(struct binary *file, uint64_t offset)
{
    return (uint32_t)binary_number(file, offset, 4);
}

static inline uint64_t binary_u64(struct binary *file, uint64_t offset)
{
    return binary_number(file, offset, 8);
}
