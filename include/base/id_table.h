/*
 * A hash index over rows that live in someone else's table. It stores ids and 32 bits of their
 * hashes; the caller compares the rows themselves:
 *
 *     struct id_probe probe = id_table_probe(&index, hash);
 *     while (id_probe_next(&probe))
 *         if (rows[probe.id].key == key)
 *             return probe.id;
 *     id_table_insert(&index, hash, new_id);
 */
#pragma once

#include "base/array.h"

struct id_slot {
    uint32_t hash;
    uint32_t id; /* NO_ID in a free slot */
};

/* A zeroed table is empty. */
struct id_table {
    struct id_slot *slots;
    size_t capacity; /* zero or a power of two */
    size_t count;
};

struct id_probe {
    const struct id_table *table;
    size_t slot;
    uint32_t hash;
    uint32_t id; /* the candidate that id_probe_next found */
};

static inline struct id_probe id_table_probe(const struct id_table *table, uint64_t hash)
{
    return (struct id_probe){ .table = table, .slot = (uint32_t)hash, .hash = (uint32_t)hash };
}

static inline bool id_probe_next(struct id_probe *probe)
{
    if (probe->table->capacity == 0)
        return false;

    for (;;) {
        struct id_slot slot = probe->table->slots[probe->slot++ & (probe->table->capacity - 1)];
        probe->id = slot.id;
        if (slot.id == NO_ID)
            return false;
        if (slot.hash == probe->hash)
            return true;
    }
}

void id_table_insert(struct id_table *table, uint64_t hash, uint32_t id);
struct id_table id_table_copy(const struct id_table *table);
void id_table_free(struct id_table *table);

/* Extends a hash by one value. Start from 0. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t mixed = ((hash << 23 | hash >> 41) ^ (value + 1)) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    return mixed ^ mixed >> 32;
}

/* The hash of two ids. */
static inline uint64_t hash_pair(uint32_t first, uint32_t second)
{
    return hash_mix(0, (uint64_t)first << 32 | second);
}

uint64_t hash_bytes(const void *bytes, size_t length);

/* A map from 64-bit keys to ids, for when no table holds the key. A zeroed map is empty. */
struct id_map_entry {
    uint64_t key;
    uint32_t id;
};

struct id_map {
    ARRAY(struct id_map_entry) entries; /* in order of first use */
    struct id_table index;
};

/* NO_ID if the key is absent. */
uint32_t id_map_get(const struct id_map *map, uint64_t key);
void id_map_set(struct id_map *map, uint64_t key, uint32_t id);

/* For a map that only they fill: a new key gets the next row, from 0, or number, from 1. */
uint32_t id_map_row(struct id_map *map, uint64_t key);
uint32_t id_map_number(struct id_map *map, uint64_t key);
void id_map_free(struct id_map *map);
