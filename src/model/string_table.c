#include "model/string_table.h"

#include <string.h>

void string_table_init(struct string_table *table)
{
    *table = (struct string_table){ 0 };
    ARRAY_PUSH(table->starts, 0);
    ARRAY_PUSH(table->bytes, '\0');
}

void string_table_free(struct string_table *table)
{
    ARRAY_FREE(table->bytes);
    ARRAY_FREE(table->starts);
    id_table_free(&table->index);
}

static void append(struct string_table *table, struct span text)
{
    size_t start = table->bytes.count;
    size_t end = start + text.length + 1;
    char *copy = NULL;
    if (end > table->bytes.capacity) {
        /* Growing moves the bytes, and the text may be among them. */
        text.start = copy = string_copy_span(text.start, text.length);
        ARRAY_RESERVE(table->bytes, end);
    }

    memcpy(table->bytes.items + start, text.start, text.length);
    table->bytes.items[end - 1] = '\0';
    table->bytes.count = end;
    ARRAY_PUSH(table->starts, start);
    free(copy);
}

string_id string_table_intern(struct string_table *table, struct span text)
{
    if (text.length == 0 || text.start[0] == '\0')
        return NO_STRING;
    text.length = strnlen(text.start, text.length);

    uint64_t hash = hash_bytes(text.start, text.length);
    struct id_probe probe = id_table_probe(&table->index, hash);
    while (id_probe_next(&probe))
        if (span_equals(text, string_table_text(table, probe.id)))
            return probe.id;

    string_id id = (string_id)table->starts.count;
    append(table, text);
    id_table_insert(&table->index, hash, id);
    return id;
}

string_id string_table_search(const struct string_table *table, string_id first, struct span needle)
{
    if (first >= table->starts.count)
        return NO_ID;

    size_t start = table->starts.items[first];
    const char *found =
        memmem(table->bytes.items + start, table->bytes.count - start, needle.start, needle.length);
    if (!found)
        return NO_ID;

    size_t offset = (size_t)(found - table->bytes.items);
    size_t low = first;
    for (size_t high = table->starts.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (table->starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return (string_id)low;
}
