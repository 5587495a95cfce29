#include "model/logs/snapshot_log.h"

#include "sweep.h"

struct share {
    site_id site;
    int64_t amount;
};

struct breakdown {
    ARRAY(struct share) shares;
    int64_t sum;
    site_id untracked; /* has the rest of each total that is shown with these shares */
};

struct snapshot {
    struct snapshot_head head;
    struct breakdown own;

    /* The latest one, or `nothing` if the heap has been empty since. Set at the finish. */
    const struct breakdown *standing;
};

struct snapshot_log {
    struct event_log base;
    metric_id last;
    metric_id peak;
    ARRAY(struct snapshot) snapshots;
    struct breakdown nothing;
};

static void charge(int64_t total, const struct breakdown *breakdown, int64_t *costs)
{
    if (!costs)
        return;
    ARRAY_EACH (share, breakdown->shares)
        costs[share->site] += share->amount;
    if (total != breakdown->sum)
        costs[breakdown->untracked] += total - breakdown->sum;
}

static bool is_higher(const struct snapshot_head *head, const struct snapshot *best)
{
    if (!best || head->total != best->head.total)
        return !best || head->total > best->head.total;
    return head->is_peak || (head->has_breakdown && !best->head.has_breakdown);
}

/* A peak that counts the stacks too may be marked where the heap is empty. */
static bool shows_peak_better(const struct snapshot_head *head, const struct snapshot *best)
{
    return head->has_breakdown && head->total > 0 &&
           (!best || head->is_peak || (!best->head.is_peak && head->total > best->head.total));
}

static bool add_costs(const struct event_log *base, struct time_range range, int64_t *const *costs,
                      struct progress *progress)
{
    const struct snapshot_log *log = (const struct snapshot_log *)base;
    const struct snapshot *last = NULL;
    const struct snapshot *highest = NULL;
    const struct snapshot *lender = NULL;
    ARRAY_EACH (snapshot, log->snapshots) {
        if (snapshot->head.time >= range.to)
            break;
        last = snapshot;
        if (snapshot->head.time < range.from)
            continue;
        if (is_higher(&snapshot->head, highest))
            highest = snapshot;
        if (shows_peak_better(&snapshot->head, lender))
            lender = snapshot;
    }

    if (last) {
        if (!highest)
            highest = last;
        if (!lender || highest->head.has_breakdown)
            lender = highest;
        charge(last->head.total, last->standing, costs[log->last]);
        charge(highest->head.total, lender->standing, costs[log->peak]);
    }
    return !progress_is_cancelled(progress);
}

/* With a sign of -1, takes away what a sign of 1 has added. */
static void raise_shares(struct sweep *sweep, const struct breakdown *breakdown, int sign)
{
    ARRAY_EACH (share, breakdown->shares)
        sweep_raise(sweep, share->site, sign * share->amount);
}

static void raise_untracked(struct sweep *sweep, const struct snapshot *snapshot, int sign)
{
    int64_t amount = snapshot->head.total - snapshot->standing->sum;
    if (amount != 0)
        sweep_raise(sweep, snapshot->standing->untracked, sign * amount);
}

static void move_levels(struct sweep *sweep, const struct snapshot *from, const struct snapshot *to)
{
    if (!sweep->request->group_of_site) {
        sweep_raise(sweep, NO_ID, to->head.total - from->head.total);
        return;
    }

    raise_untracked(sweep, from, -1);
    if (from->standing != to->standing) {
        raise_shares(sweep, from->standing, -1);
        raise_shares(sweep, to->standing, 1);
    }
    raise_untracked(sweep, to, 1);
}

static bool add_series(const struct event_log *base, const struct series_request *request,
                       struct progress *progress)
{
    const struct snapshot_log *log = (const struct snapshot_log *)base;
    if (request->metric != log->last && request->metric != log->peak)
        return true;

    const struct snapshot *snapshots = log->snapshots.items;
    size_t next = 0;
    while (next < log->snapshots.count && snapshots[next].head.time < request->range.from)
        next++;

    struct sweep sweep = sweep_start(request);
    const struct snapshot empty = { .standing = &log->nothing };
    const struct snapshot *latest = next > 0 ? &snapshots[next - 1] : &empty;
    move_levels(&sweep, &empty, latest);
    for (size_t bucket = 0; bucket < request->bucket_count; bucket++) {
        instant end = bucket_start(request->range, request->bucket_count, bucket + 1);
        sweep_start_bucket(&sweep);
        for (; next < log->snapshots.count && snapshots[next].head.time < end; next++) {
            move_levels(&sweep, latest, &snapshots[next]);
            latest = &snapshots[next];
            sweep_end_step(&sweep, latest->head.has_breakdown);
        }
        sweep_end_bucket(&sweep, bucket);
    }
    sweep_free(&sweep);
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

static void list_breakdown_steps(const struct event_log *base, metric_id metric, level_steps *steps)
{
    const struct snapshot_log *log = (const struct snapshot_log *)base;
    if (metric != log->last && metric != log->peak)
        return;

    const struct breakdown *before = &log->nothing;
    ARRAY_EACH (snapshot, log->snapshots) {
        if (snapshot->standing == before)
            continue;
        instant time = snapshot->head.time;
        ARRAY_EACH (share, before->shares)
            ARRAY_PUSH(*steps, (struct level_step){ time, share->site, -share->amount });
        ARRAY_EACH (share, snapshot->standing->shares)
            ARRAY_PUSH(*steps, (struct level_step){ time, share->site, share->amount });
        before = snapshot->standing;
    }
}

static void free_log(struct event_log *base)
{
    struct snapshot_log *log = (struct snapshot_log *)base;
    ARRAY_EACH (snapshot, log->snapshots)
        ARRAY_FREE(snapshot->own.shares);
    ARRAY_FREE(log->snapshots);
    free(log);
}

struct snapshot_log *snapshot_log_new(struct builder *builder, metric_id last, metric_id peak)
{
    static const struct event_log_ops ops = { .add_costs = add_costs,
                                              .add_series = add_series,
                                              .list_breakdown_times = list_breakdown_times,
                                              .list_breakdown_steps = list_breakdown_steps,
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

static void add_share(struct breakdown *breakdown, site_id site, int64_t amount)
{
    ARRAY_PUSH(breakdown->shares, (struct share){ site, amount });
    breakdown->sum += amount;
}

void snapshot_log_add(struct snapshot_log *log, site_id site, int64_t amount)
{
    add_share(&ARRAY_LAST(log->snapshots).own, site, amount);
}

void snapshot_log_charge_totals(struct snapshot_log *log, site_id site)
{
    ARRAY_EACH (snapshot, log->snapshots) {
        snapshot->head.has_breakdown = true;
        if (snapshot->head.total > 0)
            add_share(&snapshot->own, site, snapshot->head.total);
    }
}

static site_id untracked_site(struct builder *builder, const char *name)
{
    struct function function = { .name = builder_string(builder, span_of(name)),
                                 .role = FUNCTION_UNTRACKED };
    struct frame frame = { .function = builder_function(builder, function) };
    stack_id stack = builder_stack(builder, EMPTY_STACK, builder_location(builder, frame));
    return builder_site(builder, (struct site){ .stack = stack, .type = NO_ID });
}

/* False if every total has a whole breakdown, so that nothing is untracked. */
static bool lend_breakdowns(struct snapshot_log *log)
{
    bool has_difference = false;
    const struct breakdown *standing = &log->nothing;
    ARRAY_EACH (snapshot, log->snapshots) {
        if (snapshot->head.has_breakdown)
            standing = &snapshot->own;
        else if (snapshot->head.total == 0)
            standing = &log->nothing;
        snapshot->standing = standing;
        has_difference |= snapshot->head.total != snapshot->own.sum;
    }
    return has_difference;
}

static void add_untracked_sites(struct snapshot_log *log, struct builder *builder)
{
    log->nothing.untracked = untracked_site(builder, "(no stacks yet)");
    ARRAY_EACH (snapshot, log->snapshots) {
        if (!snapshot->head.has_breakdown)
            continue;
        char *name = string_format(
            "(difference from the stacks at %s)",
            format_with_unit(&builder_recording(builder)->axis, snapshot->head.time).text);
        snapshot->own.untracked = untracked_site(builder, name);
        free(name);
    }
}

void snapshot_log_finish(struct snapshot_log *log, struct builder *builder)
{
    if (lend_breakdowns(log))
        add_untracked_sites(log, builder);

    const metric_id filled[] = { log->last, log->peak };
    int64_t **costs = NEW_ARRAY(int64_t *, builder_trace(builder)->metrics.count);
    for (size_t i = 0; i < COUNT_OF(filled); i++) {
        builder_time_metric(builder, filled[i], TIMED_BY_SNAPSHOT);
        costs[filled[i]] = builder_costs(builder, filled[i]);
    }
    add_costs(&log->base, WHOLE_RUN, costs, NULL);
    free(costs);
    if (log->snapshots.count > 0)
        builder_extend(builder, ARRAY_LAST(log->snapshots).head.time + 1);
}
