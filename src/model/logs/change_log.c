#include "model/logs/change_log.h"

#include "sweep.h"

struct change {
    uint32_t dump;
    site_id site;
    int64_t amount;
};

struct column {
    bool is_level;
    ARRAY(struct change) changes; /* in the order of their dumps */
};

struct change_log {
    struct event_log base;
    instant_list times; /* by dump */
    ARRAY(struct column) columns;
};

static bool add_costs(const struct event_log *base, struct time_range range, int64_t *const *costs,
                      struct progress *progress)
{
    const struct change_log *log = (const struct change_log *)base;
    for (metric_id metric = 0; metric < log->columns.count; metric++) {
        ARRAY_EACH (change, log->columns.items[metric].changes) {
            instant time = log->times.items[change->dump];
            if (costs[metric] && time >= range.from && time < range.to)
                costs[metric][change->site] += change->amount;
        }
    }
    return !progress_is_cancelled(progress);
}

struct replay {
    const struct change_log *log;
    const struct column *column;
    size_t next_dump;
    size_t next_change;
    struct sweep sweep;
};

/* False if no dump is left before the end. */
static bool apply_dump(struct replay *replay, instant end)
{
    const instant_list *times = &replay->log->times;
    if (replay->next_dump == times->count || times->items[replay->next_dump] >= end)
        return false;

    for (; replay->next_change < replay->column->changes.count; replay->next_change++) {
        const struct change *change = &replay->column->changes.items[replay->next_change];
        if (change->dump != replay->next_dump)
            break;
        sweep_raise(&replay->sweep, change->site, change->amount);
    }
    replay->next_dump++;
    return true;
}

static void apply_dumps(struct replay *replay, instant end)
{
    while (apply_dump(replay, end))
        continue;
}

static void replay_levels(struct replay *replay, instant end)
{
    /* Nothing is known of the time before the first dump, so its zero is no low. */
    if (replay->next_dump == 0)
        apply_dump(replay, end);
    sweep_start_bucket(&replay->sweep);
    while (apply_dump(replay, end))
        sweep_end_step(&replay->sweep, false);
}

static void replay_amounts(struct replay *replay, instant end)
{
    sweep_clear(&replay->sweep);
    apply_dumps(replay, end);
    sweep_start_bucket(&replay->sweep);
}

static bool add_series(const struct event_log *base, const struct series_request *request,
                       struct progress *progress)
{
    const struct change_log *log = (const struct change_log *)base;
    struct replay replay = { .log = log,
                             .column = &log->columns.items[request->metric],
                             .sweep = sweep_start(request) };
    apply_dumps(&replay, request->range.from);
    for (size_t bucket = 0; bucket < request->bucket_count; bucket++) {
        instant end = bucket_start(request->range, request->bucket_count, bucket + 1);
        if (replay.column->is_level)
            replay_levels(&replay, end);
        else
            replay_amounts(&replay, end);
        sweep_end_bucket(&replay.sweep, bucket);
    }
    sweep_free(&replay.sweep);
    return !progress_is_cancelled(progress);
}

static void list_breakdown_times(const struct event_log *base, instant_list *times)
{
    ARRAY_EACH (time, ((const struct change_log *)base)->times)
        ARRAY_PUSH(*times, *time);
}

static void list_breakdown_steps(const struct event_log *base, metric_id metric, level_steps *steps)
{
    const struct change_log *log = (const struct change_log *)base;
    ARRAY_EACH (change, log->columns.items[metric].changes)
        ARRAY_PUSH(*steps, (struct level_step){ log->times.items[change->dump], change->site,
                                                change->amount });
}

static void free_log(struct event_log *base)
{
    struct change_log *log = (struct change_log *)base;
    ARRAY_EACH (column, log->columns)
        ARRAY_FREE(column->changes);
    ARRAY_FREE(log->columns);
    ARRAY_FREE(log->times);
    free(log);
}

struct change_log *change_log_new(struct builder *builder)
{
    static const struct event_log_ops ops = { .add_costs = add_costs,
                                              .add_series = add_series,
                                              .list_breakdown_times = list_breakdown_times,
                                              .list_breakdown_steps = list_breakdown_steps,
                                              .free = free_log };
    struct change_log *log = NEW(struct change_log);
    log->base.ops = &ops;
    ARRAY_EACH (metric, builder_trace(builder)->metrics)
        ARRAY_PUSH(log->columns, (struct column){ .is_level = metric->kind != METRIC_SUM });
    builder_add_log(builder, &log->base);
    return log;
}

void change_log_start(struct change_log *log, instant time)
{
    if (log->times.count == 0 || ARRAY_LAST(log->times) != time)
        ARRAY_PUSH(log->times, time);
}

void change_log_add(struct change_log *log, metric_id metric, site_id site, int64_t amount)
{
    if (amount != 0)
        ARRAY_PUSH(log->columns.items[metric].changes,
                   (struct change){ (uint32_t)log->times.count - 1, site, amount });
}
