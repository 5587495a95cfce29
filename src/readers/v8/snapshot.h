/*
 * A V8 heap snapshot while it is read. Its tables stream straight into the object graph's columns.
 * They name their strings by index and the strings come last, so the names are filled in at the
 * end.
 */
#pragma once

#include "io/json_reader.h"
#include "model/building/builder.h"
#include "model/objects.h"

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

/* A place in the file's list of strings; below ELEMENT_NAME. */
typedef uint32_t string_index;

/* Stands for an index that no list could have. */
#define NO_INDEX ((string_index)(ELEMENT_NAME - 1))

/* What is wrong with single rows. Each kind is counted, and becomes one warning. */
enum fault {
    FAULT_TARGET,
    FAULT_TYPE,
    FAULT_STRING,
    FAULT_FUNCTION,
    FAULT_CALL,
    FAULT_SAMPLE,
    FAULT_LONG_STRING,
    FAULT_CONTROL,
    FAULT_COUNT,
};

struct script_function {
    string_index name;
    string_index script;
    uint32_t line;
};

/* A node of the tree of allocation stacks. */
struct call {
    uint32_t caller; /* an earlier call; NO_ID at the top */
    struct row row;
};

/* The objects up to an id existed at a time. */
struct id_sample {
    instant time;
    uint64_t last_id;
};

struct snapshot {
    struct builder *builder;
    struct json_reader *json;
    struct layout layout;
    struct object_graph *graph; /* whose reference names are string indexes at first */

    /* By node. */
    ARRAY(uint8_t) node_type; /* TYPE_LIMIT for one that the header lacks */
    ARRAY(string_index) node_name;
    ARRAY(uint32_t) node_edge_count;
    ARRAY(uint32_t) node_call; /* ends after the last node that has one */

    ARRAY(struct script_function) functions;
    ARRAY(struct call) calls;
    ARRAY(struct id_sample) samples; /* both members ascend */
    ARRAY(string_id) strings;        /* by index; NO_STRING for one that nothing uses */

    uint64_t owned_edge_count; /* the sum of the nodes' counts */
    uint64_t edge_count;       /* of the rows, those left out of the graph included */
    uint64_t faults[FAULT_COUNT];
};

static inline string_index string_index_of(int64_t value)
{
    return value >= 0 && value < NO_INDEX ? (string_index)value : NO_INDEX;
}

void layout_free(struct layout *layout);

/* Enters a table's array. Fails if it has rows but the header lacks a column that they need. */
bool layout_enter_table(const struct snapshot *snapshot, enum table table);

/* False, with the reader stopped, on anything but a whole number. */
bool layout_read_cell(struct json_reader *json, int64_t *value);

/* False at the end of the table. */
bool layout_read_row(const struct snapshot *snapshot, enum table table, struct row *row);

/* Each reads the value of one key. They must be called in this order. */
void snapshot_read_header(struct snapshot *snapshot);
void snapshot_read_nodes(struct snapshot *snapshot);
void snapshot_read_edges(struct snapshot *snapshot);
void snapshot_read_functions(struct snapshot *snapshot);
void snapshot_read_calls(struct snapshot *snapshot);
void snapshot_read_samples(struct snapshot *snapshot);
void snapshot_read_strings(struct snapshot *snapshot);

/* NO_STRING, and a fault, for a string that the file lacks. */
string_id snapshot_string(struct snapshot *snapshot, string_index index);

/* What a node's name says, which depends on its type. */
enum naming {
    NAMING_NONE,
    NAMING_CLASS,
    NAMING_TITLE,
};

/* Fills a table that is indexed by node_type. */
void snapshot_list_namings(const struct snapshot *snapshot,
                           enum naming namings[static TYPE_LIMIT + 1]);

/* Completes the graph with its types, titles, flags and reference names. */
void snapshot_name_objects(struct snapshot *snapshot);

/* Drops the references from the tables of WeakMaps to their values. It needs the names. */
void snapshot_give_values_to_keys(struct snapshot *snapshot);

/* These do nothing unless allocations were tracked. */
void snapshot_date_objects(struct snapshot *snapshot);
void snapshot_add_allocations(struct snapshot *snapshot);

/* As a reader's read_name. */
bool snapshot_read_file_name(struct span name, struct heap_moment *moment);
