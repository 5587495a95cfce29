/* The tables of nodes and edges. */
#include "snapshot.h"

static bool check_node(struct snapshot *snapshot, const struct row *row, int64_t total_size)
{
    int64_t size = row->values[COLUMN_SIZE];
    int64_t edge_count = row->values[COLUMN_COUNT];
    size_t node = snapshot->graph->size.count;
    if (size < 0 || size > COST_LIMIT - total_size)
        json_fail(snapshot->json, "node %zu has an impossible size; take the snapshot again", node);
    else if (edge_count < 0 || edge_count >= NO_ID)
        json_fail(snapshot->json,
                  "node %zu has an impossible number of edges; take the snapshot again", node);
    else if (node == INT32_MAX)
        json_fail(snapshot->json, "it has more than the limit of %d nodes", INT32_MAX);
    return !json_has_stopped(snapshot->json);
}

static void add_node(struct snapshot *snapshot, const struct row *row)
{
    int64_t type = row->values[COLUMN_TYPE];
    if ((uint64_t)type >= snapshot->layout.node_types.count) {
        snapshot->faults[FAULT_TYPE]++;
        type = TYPE_LIMIT;
    }
    uint64_t call = (uint64_t)row->values[COLUMN_CALL];
    if (call != 0) {
        ARRAY_EXTEND(snapshot->node_call, snapshot->graph->size.count, 0);
        ARRAY_PUSH(snapshot->node_call, (uint32_t)MIN(call, NO_ID));
    }
    ARRAY_PUSH(snapshot->node_type, (uint8_t)type);
    ARRAY_PUSH(snapshot->node_name, string_index_of(row->values[COLUMN_NAME]));
    ARRAY_PUSH(snapshot->node_edge_count, (uint32_t)row->values[COLUMN_COUNT]);
    ARRAY_PUSH(snapshot->graph->size, row->values[COLUMN_SIZE]);
    ARRAY_PUSH(snapshot->graph->address, (uint64_t)row->values[COLUMN_ID]);
    snapshot->owned_edge_count += (uint64_t)row->values[COLUMN_COUNT];
}

void snapshot_read_nodes(struct snapshot *snapshot)
{
    if (!layout_enter_table(snapshot, TABLE_NODES))
        return;
    struct row row = { 0 };
    int64_t total_size = 0;
    while (layout_read_row(snapshot, TABLE_NODES, &row) && check_node(snapshot, &row, total_size)) {
        add_node(snapshot, &row);
        total_size += row.values[COLUMN_SIZE];
    }
}

enum edge_kind {
    EDGE_NAMED,
    EDGE_NUMBERED,
    EDGE_SHORTCUT, /* repeats a longer path, so it only counts from the root */
    EDGE_WEAK,
};

static enum edge_kind edge_kind_of(const char *type)
{
    if (text_equals(type, "element") || text_equals(type, "hidden"))
        return EDGE_NUMBERED;
    if (text_equals(type, "shortcut"))
        return EDGE_SHORTCUT;
    return text_equals(type, "weak") ? EDGE_WEAK : EDGE_NAMED;
}

static uint32_t reference_name(enum edge_kind kind, int64_t value)
{
    if (kind != EDGE_NUMBERED)
        return string_index_of(value);
    return (uint64_t)value < ELEMENT_NAME ? ELEMENT_NAME | (uint32_t)value : NO_INDEX;
}

static void add_edge(struct snapshot *snapshot, object_id owner, const struct row *row,
                     const enum edge_kind *kinds)
{
    uint64_t type = (uint64_t)row->values[COLUMN_TYPE];
    if (type >= snapshot->layout.edge_types.count) {
        snapshot->faults[FAULT_TYPE]++;
        return;
    }

    /* The target is an offset into the flat array of nodes. */
    struct object_graph *graph = snapshot->graph;
    uint64_t offset = (uint64_t)row->values[COLUMN_TARGET];
    size_t width = snapshot->layout.columns[TABLE_NODES].count;
    if (offset % width != 0 || offset / width >= graph->size.count) {
        snapshot->faults[FAULT_TARGET]++;
        return;
    }

    enum edge_kind kind = kinds[type];
    if (kind == EDGE_WEAK || (kind == EDGE_SHORTCUT && owner != ROOT_OBJECT))
        return;
    if (graph->target.count == NO_ID - 1)
        json_fail(snapshot->json, "it has more than the limit of %u edges", NO_ID - 1);
    ARRAY_PUSH(graph->target, (object_id)(offset / width));
    ARRAY_PUSH(graph->name, reference_name(kind, row->values[COLUMN_NAME]));
}

static bool read_edge(struct snapshot *snapshot, struct row *row)
{
    bool is_read = layout_read_row(snapshot, TABLE_EDGES, row);
    snapshot->edge_count += is_read;
    return is_read;
}

/* An edge does not name its owner: each node in turn owns as many as it has claimed. */
void snapshot_read_edges(struct snapshot *snapshot)
{
    enum edge_kind kinds[TYPE_LIMIT] = { 0 };
    for (size_t type = 0; type < snapshot->layout.edge_types.count; type++)
        kinds[type] = edge_kind_of(snapshot->layout.edge_types.items[type]);

    struct object_graph *graph = snapshot->graph;
    struct row row = { 0 };
    bool has_more = layout_enter_table(snapshot, TABLE_EDGES);
    ARRAY_PUSH(graph->first_reference, 0);
    for (object_id owner = 0; owner < graph->size.count; owner++) {
        for (uint32_t left = snapshot->node_edge_count.items[owner]; has_more && left > 0; left--) {
            has_more = read_edge(snapshot, &row);
            if (has_more)
                add_edge(snapshot, owner, &row, kinds);
        }
        ARRAY_PUSH(graph->first_reference, (reference_id)graph->target.count);
    }
    while (has_more)
        has_more = read_edge(snapshot, &row);
    ARRAY_FREE(snapshot->node_edge_count);
}
