#include "container.h"

#include <inttypes.h>

enum {
    VERSION_OFFSET = 8,
    COUNT_OFFSET = 12,
    ROOT_OFFSET = 16,
    HEADER_SIZE = 20,
    ENTRY_SIZE = 12,
};

enum slab_content {
    SIGNED,
    UNSIGNED,
    REAL,
    JSON,
};

/* By the number that stands for the type. */
static const struct slab_type {
    enum slab_content content;
    size_t size;
} slab_types[] = {
    { SIGNED, 1 }, { UNSIGNED, 1 }, { SIGNED, 2 }, { UNSIGNED, 2 }, { SIGNED, 4 }, { UNSIGNED, 4 },
    { REAL, 4 },   { REAL, 8 },     { SIGNED, 8 }, { UNSIGNED, 8 }, { JSON, 1 },
};

struct entry {
    uint32_t type;
    uint32_t offset;
    uint32_t length;
};

static uint64_t little_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | (unsigned char)bytes[size];
    return value;
}

static uint32_t word_at(const struct container *container, size_t offset)
{
    return (uint32_t)little_endian(container->bytes.start + offset, sizeof(uint32_t));
}

static struct entry entry_at(const struct container *container, uint32_t index)
{
    size_t offset = HEADER_SIZE + (size_t)index * ENTRY_SIZE;
    return (struct entry){ word_at(container, offset), word_at(container, offset + 4),
                           word_at(container, offset + 8) };
}

bool container_recognises(struct span start)
{
    return span_starts_with(start, "\xdc\xdfJSLB");
}

static bool take_in(struct container *container, struct input *input, uint64_t size,
                    struct error *error)
{
    /* Asking for one byte more reaches the checksum of a compressed file. */
    container->bytes = input_peek(input, (size_t)MIN(size + 1, SIZE_MAX));
    return container->bytes.length >= size ||
           error_set(error,
                     "its JSLB container is cut off or damaged: it has %zu of at least %" PRIu64
                     " bytes, and a part cannot be read; copy or record it again",
                     container->bytes.length, size);
}

bool container_open(struct container *container, struct input *input, struct error *error)
{
    if (!take_in(container, input, HEADER_SIZE, error))
        return false;
    if (word_at(container, VERSION_OFFSET) != 1)
        return error_set(error,
                         "it is a JSLB container of version %" PRIu32 ", and only version 1 is "
                         "read; open it at profiler.firefox.com and download it as JSON",
                         word_at(container, VERSION_OFFSET));

    container->slab_count = word_at(container, COUNT_OFFSET);
    container->root = word_at(container, ROOT_OFFSET);
    uint64_t size = HEADER_SIZE + (uint64_t)container->slab_count * ENTRY_SIZE;
    if (!take_in(container, input, size, error))
        return false;

    for (uint32_t index = 0; index < container->slab_count; index++) {
        struct entry entry = entry_at(container, index);
        if (entry.type >= COUNT_OF(slab_types) || entry.length % slab_types[entry.type].size != 0)
            return error_set(error,
                             "slab %" PRIu32 " has an unknown type or a length that does not suit "
                             "it; copy or record the file again",
                             index);
        size = MAX(size, (uint64_t)entry.offset + entry.length);
    }
    if (!take_in(container, input, size, error))
        return false;
    return (container->root < container->slab_count &&
            slab_is_json(container_slab(container, container->root))) ||
           error_set(error, "its root slab is missing or no JSON; copy or record the file again");
}

struct slab container_slab(const struct container *container, uint32_t index)
{
    struct entry entry = entry_at(container, index);
    return (struct slab){ entry.type, { container->bytes.start + entry.offset, entry.length } };
}

bool slab_is_json(struct slab slab)
{
    return slab_types[slab.type].content == JSON;
}

static cell number_at(const char *bytes, struct slab_type type)
{
    uint64_t bits = little_endian(bytes, type.size);
    if (type.content == UNSIGNED)
        return (cell)bits;
    if (type.content == SIGNED) {
        cell modulus = ldexpl(1, 8 * (int)type.size);
        return (cell)bits < modulus / 2 ? (cell)bits : (cell)bits - modulus;
    }

    union {
        uint32_t bits;
        float value;
    } narrow = { (uint32_t)bits };
    union {
        uint64_t bits;
        double value;
    } wide = { bits };
    return type.size == sizeof narrow ? narrow.value : wide.value;
}

void slab_read_numbers(struct slab slab, struct column *column)
{
    struct slab_type type = slab_types[slab.type];
    for (size_t offset = 0; offset < slab.bytes.length; offset += type.size)
        column_push(column, number_at(slab.bytes.start + offset, type));
}
