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
    string_list warnings = export_stored_warnings(job->result);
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

struct writer {
    const struct export_job *job;
    struct clock clock;
    size_t written;
    struct site_groups groups; /* the slots, and then one group for all that is untracked */
    int64_t *levels;           /* by group */
    instant_list tree_times;   /* empty if the stacks are known at all times */
    size_t next_tree;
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

static int64_t *untracked_level(const struct writer *writer)
{
    return &writer->levels[writer->groups.count - 1];
}

/* Takes the total from the stacks. One that has freed more than it allocated counts as empty. */
static void write_measured(struct writer *writer, struct snapshot snapshot)
{
    snapshot.total = *untracked_level(writer);
    snapshot.has_tree &= snapshot.total == 0;
    for (size_t slot = 0; slot + 1 < writer->groups.count; slot++) {
        writer->levels[slot] = MAX(writer->levels[slot], 0);
        snapshot.total += writer->levels[slot];
    }
    write_head(writer, &snapshot);
    if (snapshot.has_tree)
        massif_tree_write(writer->job, writer->levels, snapshot.total);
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
static instant_list list_tree_times(const struct trace *trace)
{
    return trace_merged_count(trace) == 1 ? breakdown_times(trace_subject(trace))
                                          : (instant_list){ 0 };
}

static void write_trees_within(struct writer *writer, struct time_range range)
{
    const struct result *result = writer->job->result;
    for (; writer->next_tree < writer->tree_times.count; writer->next_tree++) {
        instant time = writer->tree_times.items[writer->next_tree];
        if (time >= range.to)
            return;
        if (time >= range.from &&
            series_of_groups(result, series_heap_metric(result->trace),
                             (struct time_range){ time + 1, time + 2 }, 1, writer->groups,
                             writer->levels, writer->job->progress)) {
            *untracked_level(writer) = 0;
            write_measured(writer, (struct snapshot){ .time = time, .has_tree = true });
        }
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
            interval > 0 && writer->tree_times.count == 0 && (i % interval == 0 || i + 1 == count);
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
        .tree_times = list_tree_times(trace),
    };
    writer.levels = NEW_ARRAY(int64_t, writer.groups.count);
    write_header(job, writer.clock);
    write_snapshots(&writer, interval);
    free(writer.levels);
    free(writer.groups.of_site);
    ARRAY_FREE(writer.tree_times);
    return true;
}

bool massif_write(const struct export_job *job, struct error *error)
{
    return massif_write_snapshots(job, DEFAULT_INTERVAL, error);
}
