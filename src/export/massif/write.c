/*
 * The live heap over time, as Valgrind's massif writes it. Each snapshot is the highest instant of
 * an equal share of the time, so one of them is the peak. One more has what is live at the end.
 */
#include "../syntax/line.h"
#include "../writers.h"
#include "analysis/series.h"
#include "analysis/time_range.h"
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
    string_list warnings = analysis_warnings(job->analysis);
    ARRAY_EACH (warning, warnings)
        line_write(job->out, "desc: warning: ", *warning);
    string_list_free(&warnings);

    const char *command = trace_subject(job->analysis->trace)->command;
    line_write(job->out, "cmd: ", command ? command : "(unknown)");
    line_write(job->out, "time_unit: ", clock.unit);
}

struct snapshot {
    size_t number;
    int64_t time; /* in ticks */
    int64_t total;
    bool is_peak;
    bool has_tree;
};

static void write_head(FILE *out, const struct snapshot *snapshot)
{
    const char *detail = snapshot->is_peak ? "peak" : "detailed";
    fprintf(out,
            "#-----------\nsnapshot=%zu\n#-----------\ntime=%" PRId64 "\nmem_heap_B=%" PRId64
            "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=%s\n",
            snapshot->number, snapshot->time, MAX(snapshot->total, 0),
            snapshot->has_tree ? detail : "empty");
}

/* Takes the total from the stacks. One that has freed more than it allocated counts as empty. */
static void write_measured(const struct export_job *job, struct snapshot *snapshot, int64_t *levels)
{
    snapshot->total = 0;
    for (size_t slot = 0; slot < job->analysis->tree->shape->slot_count; slot++) {
        levels[slot] = MAX(levels[slot], 0);
        snapshot->total += levels[slot];
    }
    write_head(job->out, snapshot);
    if (snapshot->has_tree)
        massif_tree_write(job, levels, snapshot->total);
}

/* The visible sites under the query's top. */
static struct site_groups group_by_slot(const struct analysis *analysis)
{
    const struct call_tree *shape = analysis->tree->shape;
    struct site_groups groups = site_groups_of_nodes(analysis, &analysis->top, 1);
    groups.count = shape->slot_count;
    for (site_id site = 0; site < shape->site_count; site++)
        if (groups.of_site[site] != NO_ID)
            groups.of_site[site] = shape->slot_of_site[site];
    return groups;
}

static size_t first_highest(const int64_t *totals, size_t count)
{
    size_t highest = 0;
    for (size_t i = 1; i < count; i++)
        if (totals[i] > totals[highest])
            highest = i;
    return highest;
}

static void write_snapshots(const struct export_job *job, struct clock clock, size_t interval)
{
    const struct analysis *analysis = job->analysis;
    struct time_range range = analysis->range;
    size_t bucket_count = (size_t)CLAMP((range.to - range.from) / clock.tick, 1, MOST_BUCKETS);
    size_t count = bucket_count + (range.to == trace_duration(analysis->trace));
    int64_t totals[MOST_BUCKETS + 1] = { 0 };
    series_of_nodes(analysis, &analysis->top, 1, bucket_count, totals, job->progress);
    size_t peak = first_highest(totals, bucket_count);

    struct site_groups groups = group_by_slot(analysis);
    int64_t *levels = NEW_ARRAY(int64_t, groups.count);
    for (size_t i = 0; i < count && export_is_wanted(job); i++) {
        struct snapshot snapshot = {
            .number = i,
            .time = (bucket_start(range, bucket_count, i) + clock.tick - 1) / clock.tick,
            .total = totals[i],
            .is_peak = i == peak,
            .has_tree = interval > 0 && (i % interval == 0 || i == peak || i + 1 == count),
        };
        if (!snapshot.has_tree && i < bucket_count)
            write_head(job->out, &snapshot);
        else if (series_of_bucket(analysis, bucket_count, i, groups, levels, job->progress))
            write_measured(job, &snapshot, levels);
    }
    free(levels);
    free(groups.of_site);
}

bool massif_write_snapshots(const struct export_job *job, size_t interval, struct error *error)
{
    const struct trace *trace = job->analysis->trace;
    metric_id heap = series_heap_metric(trace);
    if (heap == NO_ID || !unit_is_bytes(&trace->metrics.items[heap].unit))
        return error_set(error, "massif shows live bytes over time, which this trace does not "
                                "have; choose another format");

    struct clock clock = clock_of(time_axis(trace));
    write_header(job, clock);
    write_snapshots(job, clock, interval);
    return true;
}

bool massif_write(const struct export_job *job, struct error *error)
{
    return massif_write_snapshots(job, DEFAULT_INTERVAL, error);
}
