/* Valgrind's massif: snapshots of the live heap, some with a tree. */
#include "massif_tree.h"
#include "model/logs/snapshot_log.h"

#include <inttypes.h>
#include <string.h>

/* Each snapshot has these, and each becomes a counter. */
static const struct total {
    const char *key;
    const char *counter;
} totals[] = {
    { "mem_heap_B=", "heap" },
    { "mem_heap_extra_B=", "heap overhead" },
    { "mem_stacks_B=", "stacks" },
};

/* In a report of --xtree-memory, the "snapshots" are these metrics, named by their roots. */
static const struct xtree_metric {
    const char *root;
    const char *name;
    bool counts_blocks;
    enum metric_kind kind;
} xtree_metrics[] = {
    { "curB ", "leaked", false, METRIC_LEAK },   { "curBk ", "leaked_blocks", true, METRIC_LEAK },
    { "totB ", "allocated", false, METRIC_SUM }, { "totBk ", "allocations", true, METRIC_SUM },
    { "totFdB ", "freed", false, METRIC_SUM },   { "totFdBk ", "frees", true, METRIC_SUM },
};

struct massif {
    struct input *input;
    struct builder *builder;
    struct damage damage;
    bool is_xtree;
    int64_t instants_per_tick;
    struct snapshot_log *log; /* NULL before the first snapshot, and for an xtree */
    bool has_snapshots;
    bool has_trees;

    /* The snapshot being read. It counts once its `heap_tree` line has come. */
    bool is_complete;
    struct snapshot_head head;
    int64_t totals[COUNT_OF(totals)];
    struct massif_tree tree;
    metric_id xtree_metric;
};

static bool take_key(struct span *line, const char *key)
{
    if (!span_take_prefix(line, key))
        return false;
    *line = span_trim(*line);
    return true;
}

static enum certainty recognise(struct span start)
{
    bool has_description = false;
    for (struct span line; span_next_line(&start, &line);) {
        line = span_trim(line);
        if (line.length == 0 || line.start[0] == '#')
            continue;
        has_description |= span_starts_with(line, "desc:");
        if (!has_description || span_starts_with(line, "time_unit:"))
            return certain_if(has_description, CERTAINTY_SIGNATURE);
    }
    return CERTAINTY_NONE;
}

static void read_time_unit(struct massif *reader, struct span unit)
{
    reader->instants_per_tick = 1;
    if (span_equals(unit, "ms"))
        reader->instants_per_tick = NANOSECONDS_PER_MILLISECOND;
    else
        builder_set_axis(reader->builder,
                         span_equals(unit, "B") ? UNIT_BYTES : unit_named("instructions", 0));
}

/* The command is written as it is, so a line feed in it makes further lines. */
static void read_header(struct massif *reader)
{
    for (struct span line; input_next_line(reader->input, &line);) {
        const char *command = builder_recording(reader->builder)->command;
        line = span_trim(line);
        if (take_key(&line, "time_unit:")) {
            read_time_unit(reader, line);
            return;
        }
        if (command && line.length > 0)
            builder_set_command(reader->builder,
                                string_format("%s\n%.*s", command, (int)line.length, line.start));
        else if (take_key(&line, "cmd:"))
            builder_set_command(reader->builder, span_copy(line));
        else if (take_key(&line, "desc:") && !take_incomplete_note(line, reader->builder))
            reader->is_xtree |= span_starts_with(line, "xtree.");
    }
}

static void start_log(struct massif *reader)
{
    struct builder *builder = reader->builder;
    metric_id peak = builder_add_metric(builder, "peak", UNIT_BYTES, METRIC_PEAK);
    metric_id last = builder_add_metric(builder, "live", UNIT_BYTES, METRIC_LEAK);
    reader->log = snapshot_log_new(builder, last, peak);
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        builder_add_counter(builder, totals[i].counter, UNIT_BYTES, COUNTER_SIGNED);
}

static void store_in_log(struct massif *reader)
{
    reader->head.total = reader->totals[0];
    snapshot_log_start(reader->log, reader->head);
    ARRAY_EACH (share, reader->tree.shares)
        snapshot_log_add(reader->log, share->site, share->bytes);
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        counter_add_sample(builder_counter(reader->builder, i), reader->head.time,
                           (union counter_value){ .as_signed = reader->totals[i] });
}

/* False if its tree lacks lines. */
static bool end_snapshot(struct massif *reader)
{
    bool expects_tree = reader->head.has_breakdown;
    reader->head.has_breakdown = reader->tree.path.count > 0;
    reader->has_trees |= reader->head.has_breakdown;
    bool is_whole = massif_tree_close(&reader->tree, reader->builder) &&
                    expects_tree == reader->head.has_breakdown;

    if (reader->is_complete && reader->log)
        store_in_log(reader);
    else if (reader->is_complete && reader->xtree_metric != NO_ID)
        ARRAY_EACH (share, reader->tree.shares)
            builder_add_cost(reader->builder, reader->xtree_metric, share->site, share->bytes);

    is_whole &= reader->is_complete || !reader->has_snapshots;
    reader->head = (struct snapshot_head){ .time = reader->head.time };
    reader->is_complete = false;
    reader->tree.shares.count = 0;
    reader->xtree_metric = NO_ID;
    return is_whole;
}

static const char *name_xtree_metric(struct massif *reader, struct span root)
{
    for (size_t i = 0; i < COUNT_OF(xtree_metrics); i++) {
        const struct xtree_metric *metric = &xtree_metrics[i];
        if (span_starts_with(root, metric->root) &&
            trace_find_metric(builder_trace(reader->builder), metric->name) == NO_ID) {
            reader->xtree_metric =
                builder_add_metric(reader->builder, metric->name,
                                   metric->counts_blocks ? UNIT_COUNT : UNIT_BYTES, metric->kind);
            return NULL;
        }
    }
    return "a tree of an unknown or repeated kind";
}

static const char *read_tree_line(struct massif *reader, struct span text)
{
    struct tree_line line;
    if (!tree_line_parse(text, &line))
        return "not a line of massif's";
    if (!reader->head.has_breakdown)
        return "a tree that no heap_tree line announces";

    const char *problem = reader->is_xtree && reader->tree.path.count == 0
                              ? name_xtree_metric(reader, line.label)
                              : NULL;
    const char *tree_problem = massif_tree_add(&reader->tree, reader->builder, line);
    return problem ? problem : tree_problem;
}

static const char *read_time(struct massif *reader, struct span value)
{
    int64_t ticks;
    if (!take_decimal(&value, &ticks) || value.length > 0 ||
        ticks > COST_LIMIT / reader->instants_per_tick)
        return "an unreadable time";
    if (ticks * reader->instants_per_tick < reader->head.time)
        return "the time runs backwards";
    reader->head.time = ticks * reader->instants_per_tick;
    return NULL;
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_line(struct massif *reader, struct span line)
{
    if (take_key(&line, "snapshot=")) {
        bool was_whole = end_snapshot(reader);
        reader->has_snapshots = true;
        return was_whole ? NULL : "the snapshot before lacks lines";
    }
    if (take_key(&line, "time="))
        return read_time(reader, line);
    if (take_key(&line, "heap_tree=")) {
        reader->is_complete = true;
        reader->head.is_peak = span_equals(line, "peak");
        reader->head.has_breakdown = !span_equals(line, "empty");
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(totals); i++)
        if (take_key(&line, totals[i].key))
            return take_decimal(&line, &reader->totals[i]) && line.length == 0
                       ? NULL
                       : "an unreadable size";
    return read_tree_line(reader, line);
}

/* The tree is inverted, so each line can start a stack of its own that is as long as it is deep. */
static bool check_growth(const struct massif *reader, struct error *error)
{
    enum {
        HARMLESS_FRAMES = 2 * 1000 * 1000,
        FRAMES_PER_LINE_LIMIT = 100,
    };
    size_t frames = builder_trace(reader->builder)->stacks.count;
    return frames <= MAX(HARMLESS_FRAMES, FRAMES_PER_LINE_LIMIT * reader->input->line) ||
           error_set(error,
                     "its trees make more than the limit of %d frames a line; record with a "
                     "smaller --depth",
                     FRAMES_PER_LINE_LIMIT);
}

static bool read_snapshots(struct massif *reader, struct error *error)
{
    struct input *input = reader->input;
    for (struct span line; input_next_line(input, &line);) {
        line = span_trim(line);
        if (span_starts_with(line, "desc:"))
            return error_set(error,
                             "line %" PRIu64
                             ": a second profile starts here; open the original files instead",
                             input->line);

        /* A last line without its line feed is whole if its end could not be any different. */
        bool may_be_cut = input->has_partial_line && line.length > 0 &&
                          !span_ends_with(line, ")") && !span_ends_with(line, "=empty");
        input->has_partial_line = may_be_cut;
        const char *problem =
            may_be_cut || line.length == 0 || line.start[0] == '#' ? NULL : read_line(reader, line);
        if (problem)
            damage_note(&reader->damage, input->line, problem);
        if (!check_growth(reader, error))
            return false;
    }
    input->has_partial_line |= !end_snapshot(reader);
    return reader->has_snapshots ||
           error_set(error, "it ends before the first snapshot; record it again");
}

static bool read_massif(struct input *input, struct builder *builder, struct error *error)
{
    struct massif reader = {
        .input = input, .builder = builder, .instants_per_tick = 1, .xtree_metric = NO_ID
    };
    read_header(&reader);
    if (!reader.is_xtree)
        start_log(&reader);

    bool is_read = read_snapshots(&reader, error);
    massif_tree_free(&reader.tree);
    if (reader.log && !reader.has_trees)
        snapshot_log_charge_totals(
            reader.log,
            builder_site(builder, (struct site){ .stack = EMPTY_STACK, .type = NO_ID }));
    if (reader.log)
        snapshot_log_finish(reader.log, builder);
    damage_report(&reader.damage, builder);
    if (!reader.has_trees)
        builder_warn(builder, "no snapshot has a tree, so there are only totals over time; record "
                              "with --detailed-freq=1");
    return is_read;
}

const struct reader massif_reader = {
    .name = "massif",
    .recognise = recognise,
    .read = read_massif,
};
