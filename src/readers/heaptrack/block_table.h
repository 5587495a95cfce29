/* The kinds of the live blocks, by address. Its size follows how many are live at once. */
#pragma once

#include "model/logs/heap_log.h"

struct live_block {
    uint64_t address;
    kind_id kind; /* NO_ID in a free slot */
} __attribute__((packed));

struct block_table {
    struct live_block *slots;
    size_t mask; /* one less than their number, which is a power of two */
    size_t count;
};

void block_table_init(struct block_table *table);
void block_table_free(struct block_table *table);

/* It replaces a block that is live at the same address. */
void block_table_put(struct block_table *table, uint64_t address, kind_id kind);

/* Removes a block. NO_ID if it was not live. */
kind_id block_table_take(struct block_table *table, uint64_t address);

/* The slot at which the search for a block starts. */
static inline size_t block_table_home(const struct block_table *table, uint64_t address)
{
    return hash_mix(0, address) & table->mask;
}
