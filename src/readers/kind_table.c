#include "kind_table.h"

kind_id kind_table_intern(struct kind_table *table, site_id site, int64_t size)
{
    uint64_t hash = hash_mix(hash_mix(0, site), (uint64_t)size);
    struct id_probe probe = id_table_probe(&table->index, hash);
    while (id_probe_next(&probe))
        if (table->kinds.items[probe.id].site == site && table->kinds.items[probe.id].size == size)
            return probe.id;

    kind_id kind = (kind_id)table->kinds.count;
    ARRAY_PUSH(table->kinds, (struct block_kind){ site, size });
    id_table_insert(&table->index, hash, kind);
    return kind;
}

kind_id kind_table_write(struct kind_table *table, struct heap_writer *writer, site_id site,
                         int64_t size)
{
    kind_id kind = kind_table_intern(table, site, size);
    if (kind == writer->kind_count)
        heap_writer_add_kind(writer, site, size);
    return kind;
}

void kind_table_free(struct kind_table *table)
{
    ARRAY_FREE(table->kinds);
    id_table_free(&table->index);
}
