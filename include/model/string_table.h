/* Interned strings, stored back to back, each with its terminator. */
#pragma once

#include "base/id_table.h"
#include "base/text.h"

typedef uint32_t string_id;

/* The empty string, which also stands for "none". */
#define NO_STRING ((string_id)0)

struct string_table {
    ARRAY(char) bytes;
    ARRAY(size_t) starts;
    struct id_table index;
};

void string_table_init(struct string_table *table);
void string_table_free(struct string_table *table);

/* Text ends at a zero byte, if it has one. It may lie inside the table itself. */
string_id string_table_intern(struct string_table *table, struct span text);

/* Valid until the next string is added. */
static inline const char *string_table_text(const struct string_table *table, string_id id)
{
    return table->bytes.items + table->starts.items[id];
}

/* The first string from `first` on that contains `needle`, or NO_ID. */
string_id string_table_search(const struct string_table *table, string_id first,
                              struct span needle);
