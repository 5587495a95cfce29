/* The .heapsnapshot files of V8, and so of Node.js, Deno and Chrome. */
#include "../reader.h"
#include "snapshot.h"

#include <string.h>

static enum certainty recognise(struct span start)
{
    static const char *const keys[] = { "snapshot", NULL };
    static const char mark[] = "\"node_fields\"";
    return certain_if(json_has_any_key(start, keys) && span_contains(start, mark),
                      CERTAINTY_SIGNATURE);
}

/* In the order in which V8 writes them, on which streaming depends. */
static const struct {
    const char *key;
    void (*read)(struct snapshot *snapshot);
} parts[] = {
    { "snapshot", snapshot_read_header },  { "nodes", snapshot_read_nodes },
    { "edges", snapshot_read_edges },      { "trace_function_infos", snapshot_read_functions },
    { "trace_tree", snapshot_read_calls }, { "samples", snapshot_read_samples },
    { "strings", snapshot_read_strings },
};

static void read_parts(struct snapshot *snapshot)
{
    if (!json_enter_object(snapshot->json))
        return;
    size_t next = 0;
    struct span key;
    while (json_next_key(snapshot->json, &key)) {
        size_t part = 0;
        while (part < COUNT_OF(parts) && !span_equals(key, parts[part].key))
            part++;

        if (part == COUNT_OF(parts)) {
            json_skip(snapshot->json);
        } else if (part < next) {
            json_fail(snapshot->json,
                      "'%s' comes after '%s', which is not V8's order; open the file as it was "
                      "written",
                      parts[part].key, parts[next - 1].key);
        } else {
            parts[part].read(snapshot);
            next = part + 1;
        }
    }
}

static bool require_graph(const struct snapshot *snapshot, bool is_cut_off, struct error *error)
{
    if (snapshot->graph->target.count > 0)
        return true;
    if (is_cut_off)
        return error_set(error, "it is cut off before the references between its objects; wait "
                                "until it is written, or copy or take the snapshot again");
    return error_set(error, "the snapshot has no %s; take it again",
                     snapshot->graph->size.count ? "reference that leads to an object" : "objects");
}

static void compare_counts(struct builder *builder, const char *claim, int64_t claimed,
                           const char *rows, uint64_t found)
{
    if ((uint64_t)claimed != found)
        builder_warn_incomplete(
            builder, "the snapshot is damaged, so figures may be wrong: %s %s %s, but it has %s",
            claim, format_count(claimed).text, rows, format_count((int64_t)found).text);
}

static void check_counts(const struct snapshot *snapshot)
{
    struct builder *builder = snapshot->builder;
    const struct layout *layout = &snapshot->layout;
    compare_counts(builder, "its header counts", layout->node_count, "nodes",
                   snapshot->graph->size.count);
    compare_counts(builder, "its header counts", layout->edge_count, "edges", snapshot->edge_count);
    compare_counts(builder, "its nodes claim", (int64_t)snapshot->owned_edge_count, "edges",
                   snapshot->edge_count);
}

static void report_faults(const struct snapshot *snapshot, bool is_cut_off)
{
    static const char *const descriptions[FAULT_COUNT] = {
        [FAULT_TARGET] = "references that lead nowhere are left out",
        [FAULT_TYPE] = "objects of an undeclared type count as (unknown), and such references are "
                       "left out",
        [FAULT_STRING] = "some objects, fields or functions have no name, as their strings are "
                         "missing",
        [FAULT_FUNCTION] = "some frames of allocation stacks name no known function",
        [FAULT_CALL] = "objects that name no known allocation stack are left out of 'live'",
        [FAULT_SAMPLE] = "time samples that are out of order are left out",
        [FAULT_LONG_STRING] = "very long names are cut short",
        [FAULT_CONTROL] = "class names with control characters are shown with escapes",
    };
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        bool follows_from_cut = is_cut_off && fault == FAULT_CALL;
        bool loses_costs = fault == FAULT_TARGET || fault == FAULT_TYPE || fault == FAULT_CALL;
        if (snapshot->faults[fault] > 0 && !follows_from_cut)
            (loses_costs ? builder_warn_incomplete : builder_warn)(
                snapshot->builder, "%s (%s in the snapshot)", descriptions[fault],
                format_count((int64_t)snapshot->faults[fault]).text);
    }
}

/* Frees all but the graph. */
static void free_tables(struct snapshot *snapshot)
{
    layout_free(&snapshot->layout);
    ARRAY_FREE(snapshot->node_type);
    ARRAY_FREE(snapshot->node_name);
    ARRAY_FREE(snapshot->node_edge_count);
    ARRAY_FREE(snapshot->node_call);
    ARRAY_FREE(snapshot->functions);
    ARRAY_FREE(snapshot->calls);
    ARRAY_FREE(snapshot->samples);
    ARRAY_FREE(snapshot->strings);
}

static void import(struct snapshot *snapshot, bool is_cut_off)
{
    snapshot->graph->lumping = LUMP_BY_TYPE;
    snapshot->graph->has_ids = true;
    snapshot->graph->is_all_live = true;
    snapshot_name_objects(snapshot);
    snapshot_give_values_to_keys(snapshot);
    snapshot_date_objects(snapshot);
    snapshot_add_allocations(snapshot);
    if (!is_cut_off)
        check_counts(snapshot);
    report_faults(snapshot, is_cut_off);
}

static bool read_snapshot(struct input *input, struct builder *builder, struct error *error)
{
    struct snapshot snapshot = {
        .builder = builder,
        .json = json_reader_open(input),
        .graph = NEW(struct object_graph),
    };
    read_parts(&snapshot);
    bool is_cut_off = json_has_stopped(snapshot.json);
    bool is_read = json_reader_close(snapshot.json, error) && input_check(input, error) &&
                   require_graph(&snapshot, is_cut_off, error);
    if (is_read)
        import(&snapshot, is_cut_off);
    free_tables(&snapshot);

    if (!is_read) {
        object_graph_free(snapshot.graph);
        return false;
    }
    builder_add_objects(builder, snapshot.graph);

    builder_prefer_metric(builder, trace_held_metric(builder_trace(builder)));
    return true;
}

const struct reader v8_reader = {
    .name = "v8-heapsnapshot",
    .recognise = recognise,
    .read = read_snapshot,
    .read_name = snapshot_read_file_name,
};
