#include "model/snapshot_log.h"

#include <string.h>

struct share {
    site_id site;
    int64_t amount;
};

struct snapshot {
    struct snapshot_head head;
    ARRAY(struct share) shares;
};

struct snapshot_log {
    struct event_log base;
    metric_id last;
    metric_id peak;
    ARRAY(struct snapshot) snapshots;
};

static void charge(const struct snapshot *snapshot, int64_t *costs)
{
    if (snapshot && costs)
        ARRAY_EACH (share, snapshot->shares)
            costs[share->site] += share->amount;
}

static bool outranks(const struct snapshot_head *head, const struct snapshot *best)
{
    return !best || head->is_peak || (!best->head.is_peak && head->total > best->head.total);
}

static bool add_costs(const struct event_log *base, struct time_range range, int64_t *const *costs,
                      struct progress *progress)
{
    const struct snapshot_log *log = (const struct snapshot_log *)base;
    const struct snapshot *last = NULL;
    const struct snapshot *peak = NULL;
    ARRAY_EACH (snapshot, log->snapshots) {
        if (!snapshot->head.has_breakdown || snapshot->head.time >= range.to)
            continue;
        last = snapshot;
        if (snapshot->head.time >= range.from && outranks(&snapshot->head, peak))
            peak = snapshot;
    }
    charge(last, costs[log->last]);
    charge(peak ? peak : last, costs[log->peak]);
    return !progress_is_cancelled(progress);
}

/* Levels by group: as they stand, and the extremes of the bucket at hand. */
struct sweep {
    const struct series_request *request;
    int64_t *levels;
    int64_t sum;
    int64_t *highest;
    int64_t highest_sum;
    int64_t *lowest;
};

static void move_to(struct sweep *sweep, const struct snapshot *snapshot)
{
    const struct series_request *request = sweep->request;
    if (!request->group_of_site) {
        sweep->levels[0] = sweep->sum = snapshot->head.total;
    } else if (snapshot->head.has_breakdown) {
        memset(sweep->levels, 0, request->group_count * sizeof *sweep->levels);
        sweep->sum = 0;
        ARRAY_EACH (share, snapshot->shares) {
            if (request->group_of_site[share->site] == NO_ID)
                continue;
            sweep->levels[request->group_of_site[share->site]] += share->amount;
            sweep->sum += share->amount;
        }
    }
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

static bool add_series(const struct event_log *base, const struct series_request *request,
                       struct progress *progress)
{
    const struct snapshot_log *log = (const struct snapshot_log *)base;
    if (request->metric != log->last && request->metric != log->peak)
        return true;

    size_t groups = request->group_count;
    int64_t *space = NEW_ARRAY(int64_t, 3 * groups);
    struct sweep sweep = {
        .request = request, .levels = space, .highest = space + groups, .lowest = space + 2 * groups
    };
    size_t next = 0;
    while (next < log->snapshots.count &&
           log->snapshots.items[next].head.time < request->range.from)
        move_to(&sweep, &log->snapshots.items[next++]);

    for (size_t bucket = 0; bucket < request->bucket_count; bucket++) {
        instant end = bucket_start(request->range, request->bucket_count, bucket + 1);
        note_extremes(&sweep, true);
        for (; next < log->snapshots.count && log->snapshots.items[next].head.time < end; next++) {
            move_to(&sweep, &log->snapshots.items[next]);
            note_extremes(&sweep, false);
        }
        for (size_t group = 0; group < groups; group++) {
            request->values[bucket * groups + group] += sweep.highest[group];
            if (request->lowest)
                request->lowest[bucket * groups + group] += sweep.lowest[group];
        }
    }
    free(space);
    return !progress_is_cancelled(progress);
}

static void list_breakdown_times(const struct event_log *base, instant_list *times)
{
    const struct snapshot_log *log = (const struct snapshot_log *)base;
    size_t first = times->count;
    ARRAY_EACH (snapshot, log->snapshots)
        if (snapshot->head.has_breakdown &&
            (times->count == first || ARRAY_LAST(*times) != snapshot->head.time))
            ARRAY_PUSH(*times, snapshot->head.time);
}

static void free_log(struct event_log *base)
{
    struct snapshot_log *log = (struct snapshot_log *)base;
    ARRAY_EACH (snapshot, log->snapshots)
        ARRAY_FREE(snapshot->shares);
    ARRAY_FREE(log->snapshots);
    free(log);
}

struct snapshot_log *snapshot_log_new(struct builder *builder, metric_id last, metric_id peak)
{
    static const struct event_log_ops ops = { .add_costs = add_costs,
                                              .add_series = add_series,
                                              .list_breakdown_times = list_breakdown_times,
                                              .free = free_log };
    struct snapshot_log *log = NEW(struct snapshot_log);
    *log = (struct snapshot_log){ .base.ops = &ops, .last = last, .peak = peak };
    builder_add_log(builder, &log->base);
    return log;
}

void snapshot_log_start(struct snapshot_log *log, struct snapshot_head head)
{
    ARRAY_PUSH(log->snapshots, (struct snapshot){ .head = head });
}

void snapshot_log_add(struct snapshot_log *log, site_id site, int64_t amount)
{
    ARRAY_PUSH(ARRAY_LAST(log->snapshots).shares, (struct share){ site, amount });
}

void snapshot_log_charge_totals(struct snapshot_log *log, site_id site)
{
    ARRAY_EACH (snapshot, log->snapshots) {
        snapshot->head.has_breakdown = true;
        if (snapshot->head.total > 0)
            ARRAY_PUSH(snapshot->shares, (struct share){ site, snapshot->head.total });
    }
}

void snapshot_log_finish(struct snapshot_log *log, struct builder *builder)
{
    const metric_id filled[] = { log->last, log->peak };
    int64_t **costs = NEW_ARRAY(int64_t *, builder->trace->metrics.count);
    for (size_t i = 0; i < COUNT_OF(filled); i++) {
        struct metric *metric = &builder->trace->metrics.items[filled[i]];
        metric->is_timed = metric->is_snapshot = true;
        costs[filled[i]] = builder_costs(builder, filled[i]);
    }
    add_costs(&log->base, WHOLE_RUN, costs, NULL);
    free(costs);
    if (log->snapshots.count > 0)
        builder->recording->duration = ARRAY_LAST(log->snapshots).head.time + 1;
}
