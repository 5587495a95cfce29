#include "block_table.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 1024
};

static void make_room(struct block_table *table, size_t capacity)
{
    table->slots = memory_resize(NULL, capacity, sizeof *table->slots);
    memset(table->slots, 0xff, capacity * sizeof *table->slots);
    table->mask = capacity - 1;
}

void block_table_init(struct block_table *table)
{
    table->count = 0;
    make_room(table, FIRST_CAPACITY);
}

void block_table_free(struct block_table *table)
{
    free(table->slots);
}

/* The block's slot, or the free one that it would get. */
static size_t find(const struct block_table *table, uint64_t address)
{
    size_t slot = block_table_home(table, address);
    while (table->slots[slot].kind != NO_ID && table->slots[slot].address != address)
        slot = (slot + 1) & table->mask;
    return slot;
}

static void grow(struct block_table *table)
{
    struct block_table old = *table;
    make_room(table, 2 * (old.mask + 1));
    for (size_t slot = 0; slot <= old.mask; slot++)
        if (old.slots[slot].kind != NO_ID)
            table->slots[find(table, old.slots[slot].address)] = old.slots[slot];
    free(old.slots);
}

void block_table_put(struct block_table *table, uint64_t address, kind_id kind)
{
    struct live_block *block = &table->slots[find(table, address)];
    table->count += block->kind == NO_ID;
    *block = (struct live_block){ address, kind };
    if (table->count > table->mask / 2)
        grow(table);
}

kind_id block_table_take(struct block_table *table, uint64_t address)
{
    size_t gap = find(table, address);
    kind_id kind = table->slots[gap].kind;
    if (kind == NO_ID)
        return NO_ID;

    /* A later block moves into the gap if its search passes there, or the gap would end that. */
    size_t mask = table->mask;
    for (size_t slot = (gap + 1) & mask; table->slots[slot].kind != NO_ID;
         slot = (slot + 1) & mask) {
        size_t home = block_table_home(table, table->slots[slot].address);
        if (((slot - home) & mask) >= ((slot - gap) & mask)) {
            table->slots[gap] = table->slots[slot];
            gap = slot;
        }
    }
    table->slots[gap].kind = NO_ID;
    table->count--;
    return kind;
}
