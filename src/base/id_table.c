#include "base/id_table.h"

#include <string.h>

static void place(struct id_table *table, struct id_slot entry)
{
    size_t mask = table->capacity - 1;
    size_t slot = entry.hash & mask;
    while (table->slots[slot].id != NO_ID)
        slot = (slot + 1) & mask;
    table->slots[slot] = entry;
}

static void grow(struct id_table *table)
{
    struct id_table old = *table;
    table->capacity = MAX(old.capacity * 2, 16);
    table->slots = memory_resize(NULL, table->capacity, sizeof *table->slots);
    memset(table->slots, 0xff, table->capacity * sizeof *table->slots);

    for (size_t slot = 0; slot < old.capacity; slot++)
        if (old.slots[slot].id != NO_ID)
            place(table, old.slots[slot]);
    free(old.slots);
}

void id_table_insert(struct id_table *table, uint64_t hash, uint32_t id)
{
    if (table->count * 8 >= table->capacity * 5)
        grow(table);
    place(table, (struct id_slot){ .hash = (uint32_t)hash, .id = id });
    table->count++;
}

struct id_table id_table_copy(const struct id_table *table)
{
    struct id_table copy = *table;
    if (table->slots)
        copy.slots = memory_copy(table->slots, table->capacity, sizeof *table->slots);
    return copy;
}

void id_table_free(struct id_table *table)
{
    free(table->slots);
    *table = (struct id_table){ 0 };
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const char *next = bytes;
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_mix(hash, word);
    }

    word = 0;
    while (length-- > 0)
        word = word << 8 | (unsigned char)next[length];
    return hash_mix(hash, word);
}

static struct id_map_entry *find_entry(const struct id_map *map, uint64_t key)
{
    struct id_probe probe = id_table_probe(&map->index, hash_mix(0, key));
    while (id_probe_next(&probe))
        if (map->entries.items[probe.id].key == key)
            return &map->entries.items[probe.id];
    return NULL;
}

uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
    const struct id_map_entry *entry = find_entry(map, key);
    return entry ? entry->id : NO_ID;
}

void id_map_set(struct id_map *map, uint64_t key, uint32_t id)
{
    struct id_map_entry *entry = find_entry(map, key);
    if (entry) {
        entry->id = id;
        return;
    }
    id_table_insert(&map->index, hash_mix(0, key), (uint32_t)map->entries.count);
    ARRAY_PUSH(map->entries, (struct id_map_entry){ .key = key, .id = id });
}

static uint32_t number_from(struct id_map *map, uint64_t key, uint32_t first)
{
    uint32_t number = id_map_get(map, key);
    if (number == NO_ID) {
        number = (uint32_t)map->entries.count + first;
        id_map_set(map, key, number);
    }
    return number;
}

uint32_t id_map_row(struct id_map *map, uint64_t key)
{
    return number_from(map, key, 0);
}

uint32_t id_map_number(struct id_map *map, uint64_t key)
{
    return number_from(map, key, 1);
}

void id_map_free(struct id_map *map)
{
    ARRAY_FREE(map->entries);
    id_table_free(&map->index);
}
