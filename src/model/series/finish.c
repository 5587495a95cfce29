/* From the collected dumps to a trace. */
#include "model/logs/change_log.h"
#include "state.h"

/* A part of a dump would look like a fall of the heap, so it counts only if there is no other. */
static placed_dumps choose_dumps(const struct dump_series *series, struct builder *builder)
{
    bool *has_whole = NEW_ARRAY(bool, series->processes.entries.count);
    ARRAY_EACH (dump, series->dumps)
        has_whole[dump->process] |= !dump->is_incomplete;

    placed_dumps chosen = { 0 };
    const struct dump *faulty = NULL;
    int64_t fault_count = 0;
    ARRAY_EACH (dump, series->dumps) {
        if (!dump->is_incomplete || !has_whole[dump->process])
            ARRAY_PUSH(chosen, (struct placed_dump){ .dump = dump });
        fault_count += dump->is_incomplete;
        faulty = dump->is_incomplete ? dump : faulty;
    }
    if (faulty)
        builder_warn_incomplete(builder, "%s is cut off or damaged, and is %s%s", faulty->path,
                                has_whole[faulty->process] ? "left out" : "read as far as it goes",
                                fault_count > 1 ? "; it is not the only one" : "");
    free(has_whole);
    return chosen;
}

/* Costs by metric and site, as they go from one dump of a process to its next. */
struct replay {
    struct change_log *log; /* of the process at hand */
    size_t site_count;
    int64_t *changes; /* all zero between two dumps */
    int64_t *totals;  /* by metric, of the changes */
    bool *has_fallen; /* by metric */
};

static void tally(struct replay *replay, const struct dump *dump, int64_t sign)
{
    ARRAY_EACH (share, dump->shares) {
        replay->changes[share->metric * replay->site_count + share->site] += sign * share->amount;
        replay->totals[share->metric] += sign * share->amount;
    }
}

static void log_changes(struct replay *replay, const struct dump *dump)
{
    ARRAY_EACH (share, dump->shares) {
        int64_t *change = &replay->changes[share->metric * replay->site_count + share->site];
        change_log_add(replay->log, share->metric, share->site, *change);
        *change = 0;
        replay->has_fallen[share->metric] |= replay->totals[share->metric] < 0;
        replay->totals[share->metric] = 0;
    }
}

/* So that no level at any time, nor a difference of two, can overflow. */
static bool fits_limit(const struct dump_series *series)
{
    double *highest = NEW_ARRAY(double, series->processes.entries.count);
    double sum = 0;
    ARRAY_EACH (dump, series->dumps) {
        double total = 0;
        ARRAY_EACH (share, dump->shares)
            total += (double)amount_magnitude(share->amount);
        sum += MAX(total - highest[dump->process], 0);
        highest[dump->process] = MAX(total, highest[dump->process]);
    }
    free(highest);
    return sum < (double)COST_LIMIT / 2;
}

/* What accumulates has times only if it is a running total. */
static void time_metrics(struct builder *builder, const bool *has_fallen)
{
    const struct trace *trace = builder_trace(builder);
    for (metric_id id = 0; id < trace->metrics.count; id++) {
        const struct metric *metric = &trace->metrics.items[id];
        if (metric->kind == METRIC_LEAK || (metric->kind == METRIC_SUM && !has_fallen[id]))
            builder_time_metric(builder, id, TIMED_BY_RANGE);
        else if (metric->kind == METRIC_SUM)
            builder_warn(builder,
                         "%s falls from one snapshot to the next, so it is no running total of "
                         "one process: it is the last one's, and has no times",
                         metric->name);
    }
}

/* `of_graph` is the metric whose costs an object graph will give, or NO_ID. */
static void add_costs(const struct dump_series *series, const placed_dumps *dumps,
                      metric_id of_graph, struct builder *builder)
{
    const struct trace *trace = builder_trace(builder);
    struct replay replay = {
        .site_count = trace->sites.count,
        .changes = NEW_ARRAY(int64_t, trace->metrics.count * trace->sites.count),
        .totals = NEW_ARRAY(int64_t, trace->metrics.count),
        .has_fallen = NEW_ARRAY(bool, trace->metrics.count),
    };
    struct change_log **logs = NEW_ARRAY(struct change_log *, series->processes.entries.count);
    struct dump *standing = NEW_ARRAY(struct dump, series->processes.entries.count);
    ARRAY_EACH (placed, *dumps) {
        struct dump *before = &standing[placed->dump->process];
        struct change_log **log = &logs[placed->dump->process];
        replay.log = *log = *log ? *log : change_log_new(builder);
        change_log_start(replay.log, placed->time);
        tally(&replay, before, -1);
        tally(&replay, placed->dump, 1);
        log_changes(&replay, before);
        log_changes(&replay, placed->dump);
        *before = *placed->dump;
    }

    for (size_t process = 0; process < series->processes.entries.count; process++)
        ARRAY_EACH (share, standing[process].shares)
            if (share->metric != of_graph)
                builder_add_cost(builder, share->metric, share->site, share->amount);
    time_metrics(builder, replay.has_fallen);
    free(logs);
    free(standing);
    free(replay.changes);
    free(replay.totals);
    free(replay.has_fallen);
}

/* Numbers alone may not tell processes apart, as each container has a process 1. */
static void label_tracks(const struct dump_series *series, const placed_dumps *dumps,
                         struct builder *builder)
{
    const struct trace *trace = builder_trace(builder);
    for (size_t i = dumps->count; i-- > 0 && series->processes.entries.count > 1;) {
        const struct dump *dump = dumps->items[i].dump;
        ARRAY_EACH (share, dump->shares) {
            track_id track = trace->sites.items[share->site].track;
            if (trace->tracks.items[track].label == NO_STRING)
                builder_revise_track(builder, track, builder_string(builder, span_of(dump->path)));
        }
    }
}

struct trace *dump_series_trace(struct dump_series *series, struct series_setting setting,
                                struct error *error)
{
    struct builder *builder = builder_fork(series->builder);
    if (!setting.is_partial)
        builder_settle(builder);
    placed_dumps dumps = choose_dumps(series, builder);
    struct series_facts facts = dumps_place(&dumps, series->is_one_process, setting.run, builder);
    const struct dump *last = ARRAY_LAST(dumps).dump;
    builder_set_series(builder, setting.path ? setting.path : last->path, facts);
    builder_extend(builder, ARRAY_LAST(dumps).time + 1);
    if (facts.is_on_run) {
        builder_extend(builder, setting.run.to - setting.run.from);
        builder_set_command(builder, string_copy(setting.command));
    }
    if (facts.clock == CLOCK_OF_ORDER)
        builder_set_axis(builder, unit_named("snapshots", 0));

    ARRAY_EACH (miss, series->misses)
        builder_warn_incomplete(builder, "left out: %s", *miss);
    ARRAY_EACH (warning, series->warnings)
        builder_warn(builder, "%s", *warning);

    bool has_graph =
        !setting.is_partial && series->latest && last == &series->dumps.items[series->latest_dump];
    if (fits_limit(series))
        add_costs(series, &dumps,
                  has_graph ? trace_find_metric(builder_trace(builder), METRIC_HELD) : NO_ID,
                  builder);
    else
        builder_note_overflow(builder);
    label_tracks(series, &dumps, builder);
    if (has_graph) {
        series_take_graph(builder, series->latest);
        trace_free(series->latest);
        series->latest = NULL;
    }
    ARRAY_FREE(dumps);
    return builder_finish(builder, error);
}
