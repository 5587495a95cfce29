#include "model/logs/change_log.h"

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

/* Levels by group: as they stand, and the extremes of the bucket at hand. */
struct sweep {
    const struct change_log *log;
    const struct column *column;
    const struct series_request *request;
    size_t next_dump;
    size_t next_change;
    int64_t *levels;
    int64_t sum;
    int64_t *highest;
    int64_t highest_sum;
    int64_t *lowest;
};

/* False if no dump is left before the end. */
static bool apply_dump(struct sweep *sweep, instant end)
{
    const instant_list *times = &sweep->log->times;
    if (sweep->next_dump == times->count || times->items[sweep->next_dump] >= end)
        return false;

    const uint32_t *group_of_site = sweep->request->group_of_site;
    for (; sweep->next_change < sweep->column->changes.count; sweep->next_change++) {
        const struct change *change = &sweep->column->changes.items[sweep->next_change];
        if (change->dump != sweep->next_dump)
            break;
        uint32_t group = group_of_site ? group_of_site[change->site] : 0;
        if (group != NO_ID) {
            sweep->levels[group] += change->amount;
            sweep->sum += change->amount;
        }
    }
    sweep->next_dump++;
    return true;
}

static void note_extremes(struct sweep *sweep, bool starts_bucket)
{
    bool is_highest = starts_bucket || sweep->sum > sweep->highest_sum;
    for (size_t group = 0; group < sweep->request->group_count; group++) {
        int64_t level = sweep->levels[group];
        if (starts_bucket || (sweep->request->lowest ? level > sweep->highest[group] : is_highest))
            sweep->highest[group] = level;
        if (starts_bucket || level < sweep->lowest[group])
            sweep->lowest[group] = level;
    }
    if (is_highest)
        sweep->highest_sum = sweep->sum;
}

static void add_bucket(struct sweep *sweep, size_t bucket)
{
    const struct series_request *request = sweep->request;
    instant end = bucket_start(request->range, request->bucket_count, bucket + 1);
    size_t first = bucket * request->group_count;

    for (size_t group = 0; group < request->group_count && !sweep->column->is_level; group++)
        sweep->levels[group] = 0;
    note_extremes(sweep, true);

    /* Nothing is known of the time before the first dump, so its zero is no low. */
    while (apply_dump(sweep, end))
        note_extremes(sweep, sweep->next_dump == 1 || !sweep->column->is_level);

    for (size_t group = 0; group < request->group_count; group++) {
        request->values[first + group] += sweep->highest[group];
        if (request->lowest)
            request->lowest[first + group] += sweep->lowest[group];
    }
}

static bool add_series(const struct event_log *base, const struct series_request *request,
                       struct progress *progress)
{
    const struct change_log *log = (const struct change_log *)base;
    size_t groups = request->group_count;
    int64_t *space = NEW_ARRAY(int64_t, 3 * groups);
    struct sweep sweep = {
        .log = log,
        .column = &log->columns.items[request->metric],
        .request = request,
        .levels = space,
        .highest = space + groups,
        .lowest = space + 2 * groups,
    };
    while (apply_dump(&sweep, request->range.from))
        continue;
    for (size_t bucket = 0; bucket < request->bucket_count; bucket++)
        add_bucket(&sweep, bucket);
    free(space);
    return !progress_is_cancelled(progress);
}

static void list_breakdown_times(const struct event_log *base, instant_list *times)
{
    ARRAY_EACH (time, ((const struct change_log *)base)->times)
        ARRAY_PUSH(*times, *time);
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
