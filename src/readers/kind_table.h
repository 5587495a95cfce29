/* Numbers the kinds of allocation, for formats that give each block its own size and stack. */
#pragma once

#include "model/logs/heap_log.h"

struct block_kind {
    site_id site;
    int64_t size;
};

/* A zeroed table is empty. */
struct kind_table {
    ARRAY(struct block_kind) kinds;
    struct id_table index;
};

/* A new kind gets the next id, as it does in a heap_writer. */
kind_id kind_table_intern(struct kind_table *table, site_id site, int64_t size);

/* The same, also telling a new kind to a writer that has all of its kinds from this table. */
kind_id kind_table_write(struct kind_table *table, struct heap_writer *writer, site_id site,
                         int64_t size);
void kind_table_free(struct kind_table *table);
