/* A snapshot's header names its tables' columns and types, which differ between versions of V8. */
#pragma once

#include "base/array.h"
#include "io/json_reader.h"

enum table {
    TABLE_NODES,
    TABLE_EDGES,
    TABLE_FUNCTIONS,
    TABLE_CALLS,
    TABLE_SAMPLES,
    TABLE_COUNT,
};

/* The columns that are read, of all tables. */
enum column {
    COLUMN_OTHER,
    COLUMN_TYPE,
    COLUMN_NAME,
    COLUMN_ID,
    COLUMN_SIZE,
    COLUMN_COUNT, /* of a node's edges, or of a call's allocations */
    COLUMN_CALL,
    COLUMN_TARGET,
    COLUMN_SCRIPT,
    COLUMN_LINE,
    COLUMN_FUNCTION,
    COLUMN_CHILDREN,
    COLUMN_TIME,
    COLUMN_LIMIT,
};

/* A column that the table lacks stays 0. */
struct row {
    int64_t values[COLUMN_LIMIT];
};

enum {
    TYPE_LIMIT = UINT8_MAX
};

struct layout {
    ARRAY(enum column) columns[TABLE_COUNT]; /* in the file's order */
    string_list node_types;                  /* at most TYPE_LIMIT of each */
    string_list edge_types;
    int64_t node_count; /* as claimed */
    int64_t edge_count;
};

/* Reads the value of "snapshot". */
void layout_read(struct layout *layout, struct json_reader *json);
void layout_free(struct layout *layout);

/* Enters a table's array. Fails if it has rows but the header lacks a column that they need. */
bool layout_enter_table(const struct layout *layout, enum table table, struct json_reader *json);

/* False, with the reader stopped, on anything but a whole number. */
bool layout_read_cell(struct json_reader *json, int64_t *value);

/* False at the end of the table. */
bool layout_read_row(const struct layout *layout, enum table table, struct json_reader *json,
                     struct row *row);
