/*
 * The live heap over time, as Valgrind's massif writes it. Each snapshot is the highest instant of
 * an equal share of the time, so one of them is the peak. One more has what is live at the end.
 * A trace that has its stacks only at certain times gets its trees at those times.
 */
#include "../syntax/escape.h"
#include "../writers.h"
#include "analysis/time/series.h"
#include "analysis/time/time_range.h"
#include "model/logs/breakdowns.h"
#include "tree.h"

#include <inttypes.h>

enum {
    MOST_BUCKETS = 99, /* with the end, massif's own default of snapshots */
    DEFAULT_INTERVAL = 2,
};

struct clock {
    const char *unit;
    instant tick;
};

static struct clock clock_of(const struct unit *axis)
{
    if (unit_is_time(axis))
        return (struct clock){ "ms", NANOSECONDS_PER_MILLISECOND };
    return (struct clock){ unit_is_bytes(axis) ? "B" : "i", 1 };
}

static void write_header(const struct export_job *job, struct clock clock)
{
    line_write(job->out, "desc: ", job->reproduce);
    string_list warnings = export_stored_warnings(job->result, CHOSEN_METRIC);
    ARRAY_EACH (warning, warnings)
        line_write(job->out, "desc: warning: ", *warning);
    string_list_free(&warnings);

    const char *command = trace_subject(job->result->trace)->command;
    line_write(job->out, "cmd: ", command ? command : "(unknown)");
    line_write(job->out, "time_unit: ", clock.unit);
}

struct snapshot {
    instant time;
    int64_t total;
    bool is_peak;
    bool has_tree;
};

/* Goes from tree to tree, for a trace that has its stacks only at certain times. */
struct tree_walk {
    instant_list times; /* empty if the stacks are known at all times */
    size_t next_time;
    level_steps steps;
    size_t next_step;
    int64_t *levels; /* by slot */
    id_list slots;   /* all whose level is not zero, among others */
    bool *is_listed; /* by slot */
};

struct writer {
    const struct export_job *job;
    struct clock clock;
    size_t written;
    struct site_groups groups; /* the slots, and then one group for all that is untracked */
    int64_t *levels;           /* by group */
    struct inversion *inversion;
    struct tree_walk trees;
};

static void write_head(struct writer *writer, const struct snapshot *snapshot)
{
    const char *detail = snapshot->is_peak ? "peak" : "detailed";
    instant tick = writer->clock.tick;
    fprintf(writer->job->out,
            "#-----------\nsnapshot=%zu\n#-----------\ntime=%" PRId64 "\nmem_heap_B=%" PRId64
            "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=%s\n",
            writer->written++, (snapshot->time + tick - 1) / tick, MAX(snapshot->total, 0),
            snapshot->has_tree ? detail : "empty");
}

/* Adds the stacks to the total. One that has freed more than it allocated counts as empty. */
static void write_stacks(struct writer *writer, struct snapshot snapshot, const id_list *slots,
                         const int64_t *levels)
{
    ARRAY_EACH (slot, *slots)
        snapshot.total += MAX(levels[*slot], 0);
    write_head(writer, &snapshot);
    if (snapshot.has_tree)
        inversion_write(writer->inversion, slots, levels, snapshot.total);
}

static slot_id untracked_group(const struct writer *writer)
{
    return (slot_id)writer->groups.count - 1;
}

static void write_measured(struct writer *writer, struct snapshot snapshot)
{
    id_list slots = { 0 };
    for (slot_id slot = 0; slot < untracked_group(writer); slot++)
        if (writer->levels[slot] > 0)
            ARRAY_PUSH(slots, slot);
    snapshot.total = writer->levels[untracked_group(writer)];
    snapshot.has_tree &= snapshot.total == 0;
    write_stacks(writer, snapshot, &slots, writer->levels);
    ARRAY_FREE(slots);
}

/* The visible sites under the query's top. */
static struct site_groups group_by_slot(const struct result *result)
{
    const struct call_tree *shape = result->tree->shape;
    struct site_groups groups = site_groups_of_nodes(result, &result->top, 1);
    groups.count = shape->slot_count + 1;
    for (site_id site = 0; site < shape->site_count; site++)
        if (groups.of_site[site] != NO_ID)
            groups.of_site[site] = trace_site_is_untracked(result->trace, site)
                                       ? shape->slot_count
                                       : shape->slot_of_site[site];
    return groups;
}

/* Merged files have their trees at different times, so that none is a tree of the whole. */
static struct tree_walk start_tree_walk(const struct result *result)
{
    const struct trace *trace = result->trace;
    if (trace_merged_count(trace) != 1)
        return (struct tree_walk){ 0 };
    return (struct tree_walk){
        .times = breakdown_times(trace_subject(trace)),
        .steps = breakdown_steps(trace_subject(trace), series_heap_metric(trace)),
        .levels = NEW_ARRAY(int64_t, result->tree->shape->slot_count),
        .is_listed = NEW_ARRAY(bool, result->tree->shape->slot_count),
    };
}

static void free_tree_walk(struct tree_walk *walk)
{
    ARRAY_FREE(walk->times);
    ARRAY_FREE(walk->steps);
    ARRAY_FREE(walk->slots);
    free(walk->levels);
    free(walk->is_listed);
}

static void walk_to(struct writer *writer, instant time)
{
    struct tree_walk *walk = &writer->trees;
    for (; walk->next_step < walk->steps.count; walk->next_step++) {
        const struct level_step *step = &walk->steps.items[walk->next_step];
        if (step->time > time)
            break;
        slot_id slot = writer->groups.of_site[step->site];
        if (slot >= untracked_group(writer))
            continue;
        walk->levels[slot] += step->amount;
        if (!walk->is_listed[slot])
            ARRAY_PUSH(walk->slots, slot);
        walk->is_listed[slot] = true;
    }

    size_t kept = 0;
    ARRAY_EACH (slot, walk->slots) {
        walk->is_listed[*slot] = walk->levels[*slot] != 0;
        if (walk->is_listed[*slot])
            walk->slots.items[kept++] = *slot;
    }
    walk->slots.count = kept;
}

static void write_trees_within(struct writer *writer, struct time_range range)
{
    struct tree_walk *walk = &writer->trees;
    for (; walk->next_time < walk->times.count && export_is_wanted(writer->job);
         walk->next_time++) {
        instant time = walk->times.items[walk->next_time];
        if (time >= range.to)
            return;
        if (time < range.from)
            continue;
        walk_to(writer, time);
        write_stacks(writer, (struct snapshot){ .time = time, .has_tree = true }, &walk->slots,
                     walk->levels);
    }
}

static void write_snapshots(struct writer *writer, size_t interval)
{
    const struct export_job *job = writer->job;
    const struct result *result = job->result;
    struct time_range range = result->range;
    size_t bucket_count =
        (size_t)CLAMP((range.to - range.from) / writer->clock.tick, 1, MOST_BUCKETS);
    size_t count = bucket_count + (range.to == trace_duration(result->trace));
    int64_t totals[MOST_BUCKETS + 1] = { 0 };
    series_of_nodes(result, &result->top, 1, bucket_count, totals, job->progress);
    size_t peak = series_first_highest(totals, bucket_count);

    for (size_t i = 0; i < count && export_is_wanted(job); i++) {
        bool is_due =
            interval > 0 && writer->trees.times.count == 0 && (i % interval == 0 || i + 1 == count);
        struct snapshot snapshot = {
            .time = bucket_start(range, bucket_count, i),
            .total = totals[i],
            .is_peak = i == peak,
            .has_tree = is_due || (interval > 0 && i == peak),
        };
        if (!snapshot.has_tree && i < bucket_count)
            write_head(writer, &snapshot);
        else if (series_of_bucket(result, bucket_count, i, writer->groups, writer->levels,
                                  job->progress))
            write_measured(writer, snapshot);

        if (interval > 0 && i < bucket_count)
            write_trees_within(writer, series_bucket_range(range, bucket_count, i));
    }
}

bool massif_write_snapshots(const struct export_job *job, size_t interval, struct error *error)
{
    const struct trace *trace = job->result->trace;
    metric_id heap = series_heap_metric(trace);
    if (heap == NO_ID || !unit_is_bytes(&trace->metrics.items[heap].unit))
        return error_set(error, "massif shows live bytes over time, which this trace does not "
                                "have; choose another format");

    struct writer writer = {
        .job = job,
        .clock = clock_of(time_axis(trace)),
        .groups = group_by_slot(job->result),
        .inversion = inversion_new(job),
        .trees = start_tree_walk(job->result),
    };
    writer.levels = NEW_ARRAY(int64_t, writer.groups.count);
    write_header(job, writer.clock);
    write_snapshots(&writer, interval);
    free(writer.levels);
    free(writer.groups.of_site);
    inversion_free(writer.inversion);
    free_tree_walk(&writer.trees);
    return true;
}

bool massif_write(const struct export_job *job, struct error *error)
{
    return massif_write_snapshots(job, DEFAULT_INTERVAL, error);
}
