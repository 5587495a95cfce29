#include "symbol_table.h"

const char *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    uint32_t id = range_index_find(&table->ranges, address);
    return id == NO_ID ? NULL : table->names.items[id];
}

void symbol_table_free(struct symbol_table *table)
{
    ARRAY_FREE(table->names);
    ARRAY_FREE(table->ranges);
}
