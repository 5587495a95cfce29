/* A snapshot's header names its tables' columns and types, which differ between versions of V8. */
#include "snapshot.h"

static const char *const list_names[TABLE_COUNT] = {
    [TABLE_NODES] = "node_fields",
    [TABLE_EDGES] = "edge_fields",
    [TABLE_FUNCTIONS] = "trace_function_info_fields",
    [TABLE_CALLS] = "trace_node_fields",
    [TABLE_SAMPLES] = "sample_fields",
};

struct field {
    enum table table;
    enum column column;
    const char *name;
    bool is_required;
};

static const struct field fields[] = {
    { TABLE_NODES, COLUMN_TYPE, "type", true },
    { TABLE_NODES, COLUMN_NAME, "name", true },
    { TABLE_NODES, COLUMN_ID, "id", true },
    { TABLE_NODES, COLUMN_SIZE, "self_size", true },
    { TABLE_NODES, COLUMN_COUNT, "edge_count", true },
    { TABLE_NODES, COLUMN_CALL, "trace_node_id", false },
    { TABLE_EDGES, COLUMN_TYPE, "type", true },
    { TABLE_EDGES, COLUMN_NAME, "name_or_index", true },
    { TABLE_EDGES, COLUMN_TARGET, "to_node", true },
    { TABLE_FUNCTIONS, COLUMN_NAME, "name", true },
    { TABLE_FUNCTIONS, COLUMN_SCRIPT, "script_name", true },
    { TABLE_FUNCTIONS, COLUMN_LINE, "line", false },
    { TABLE_CALLS, COLUMN_ID, "id", true },
    { TABLE_CALLS, COLUMN_FUNCTION, "function_info_index", true },
    { TABLE_CALLS, COLUMN_COUNT, "count", true },
    { TABLE_CALLS, COLUMN_SIZE, "size", true },
    { TABLE_CALLS, COLUMN_CHILDREN, "children", true },
    { TABLE_SAMPLES, COLUMN_TIME, "timestamp_us", true },
    { TABLE_SAMPLES, COLUMN_ID, "last_assigned_id", true },
};

static enum column column_named(enum table table, struct span name)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].table == table && span_equals(name, fields[i].name))
            return fields[i].column;
    return COLUMN_OTHER;
}

static void read_columns(struct layout *layout, enum table table, struct json_reader *json)
{
    if (!json_enter_array(json))
        return;
    while (json_next_item(json)) {
        struct span name = span_of("");
        json_read_string(json, &name);
        ARRAY_PUSH(layout->columns[table], column_named(table, name));
    }
}

/* The array describes each column in turn, and only the type column is described by a list. */
static void read_types(string_list *types, struct json_reader *json)
{
    if (!json_enter_array(json))
        return;
    while (json_next_item(json)) {
        if (json_peek(json) != JSON_ARRAY || types->count > 0) {
            json_skip(json);
            continue;
        }
        json_enter_array(json);
        while (json_next_item(json)) {
            struct span name = span_of("");
            json_read_string(json, &name);
            if (types->count == TYPE_LIMIT)
                json_fail(json, "its header lists more than the limit of %d types", TYPE_LIMIT);
            else
                string_list_add(types, name.start);
        }
    }
}

static void read_meta(struct layout *layout, struct json_reader *json)
{
    struct span key;
    while (json_next_key(json, &key)) {
        enum table table = 0;
        while (table < TABLE_COUNT && !span_equals(key, list_names[table]))
            table++;

        if (table < TABLE_COUNT)
            read_columns(layout, table, json);
        else if (span_equals(key, "node_types"))
            read_types(&layout->node_types, json);
        else if (span_equals(key, "edge_types"))
            read_types(&layout->edge_types, json);
        else
            json_skip(json);
    }
}

void snapshot_read_header(struct snapshot *snapshot)
{
    struct layout *layout = &snapshot->layout;
    struct json_reader *json = snapshot->json;
    if (!json_enter_object(json))
        return;
    struct span key;
    while (json_next_key(json, &key)) {
        if (span_equals(key, "node_count"))
            json_read_integer(json, &layout->node_count);
        else if (span_equals(key, "edge_count"))
            json_read_integer(json, &layout->edge_count);
        else if (!span_equals(key, "meta"))
            json_skip(json);
        else if (json_enter_object(json))
            read_meta(layout, json);
    }
}

void layout_free(struct layout *layout)
{
    for (enum table table = 0; table < TABLE_COUNT; table++)
        ARRAY_FREE(layout->columns[table]);
    string_list_free(&layout->node_types);
    string_list_free(&layout->edge_types);
}

static bool has_field(const struct layout *layout, const struct field *field)
{
    ARRAY_EACH (column, layout->columns[field->table])
        if (*column == field->column)
            return true;
    return false;
}

bool layout_enter_table(const struct snapshot *snapshot, enum table table)
{
    struct json_reader *json = snapshot->json;
    if (!json_enter_array(json))
        return false;
    if (json_peek(json) == JSON_CLOSE)
        return true;
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++)
        if (field->table == table && field->is_required && !has_field(&snapshot->layout, field))
            json_fail(json, "its header lacks '%s' in '%s'; take the snapshot again", field->name,
                      list_names[table]);
    return !json_has_stopped(json);
}

bool layout_read_cell(struct json_reader *json, int64_t *value)
{
    if (json_peek(json) != JSON_CLOSE && json_read_integer(json, value))
        return true;
    json_fail(json, "a row of a table lacks a number, so the rows do not fit the header's columns; "
                    "copy or take the snapshot again");
    return false;
}

bool layout_read_row(const struct snapshot *snapshot, enum table table, struct row *row)
{
    const enum column *columns = snapshot->layout.columns[table].items;
    size_t width = snapshot->layout.columns[table].count;
    int64_t cells[COLUMN_LIMIT];
    if (width <= COUNT_OF(cells) && json_take_plain_row(snapshot->json, cells, width)) {
        for (size_t i = 0; i < width; i++)
            row->values[columns[i]] = cells[i];
        return true;
    }

    if (!json_next_item(snapshot->json))
        return false;
    for (size_t i = 0; i < width; i++)
        if (!layout_read_cell(snapshot->json, &row->values[columns[i]]))
            return false;
    return true;
}
