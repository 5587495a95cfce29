#include "model/sample_log.h"

enum {
    ENTRIES_PER_CANCEL_CHECK = 64 * 1024
};

struct sample_log {
    struct event_log base;
    ARRAY(struct activity) entries;
    ARRAY(int64_t) magnitude_of_metric; /* bounds every sum, as costs that cancel out would not */
    instant start;
};

/* The part of an interval's amount that falls before an instant in it. Parts thus add up exactly.
 */
static int64_t amount_before(const struct activity *interval, instant time)
{
    instant elapsed = time - interval->from;
    instant length = interval->to - interval->from;
    if (elapsed == length || interval->amount == length)
        return elapsed == length ? interval->amount : elapsed;
    return (int64_t)((long double)interval->amount * (long double)elapsed / (long double)length);
}

static bool clip(const struct activity *entry, struct time_range range, struct activity *clipped)
{
    *clipped = *entry;
    if (entry->from == entry->to)
        return range.from <= entry->from && entry->from < range.to;

    clipped->from = MAX(entry->from, range.from);
    clipped->to = MIN(entry->to, range.to);
    if (clipped->from >= clipped->to)
        return false;
    clipped->amount = amount_before(entry, clipped->to) - amount_before(entry, clipped->from);
    return true;
}

static inline bool visit_activity(const struct event_log *base, struct time_range range,
                                  activity_visitor *visit, void *context, struct progress *progress)
{
    const struct sample_log *log = (const struct sample_log *)base;
    for (size_t i = 0; i < log->entries.count; i++) {
        if (i % ENTRIES_PER_CANCEL_CHECK == 0 && progress_is_cancelled(progress))
            return false;
        struct activity clipped;
        if (clip(&log->entries.items[i], range, &clipped))
            visit(context, &clipped);
    }
    return true;
}

static void charge_site(void *context, const struct activity *activity)
{
    int64_t *const **costs = context;
    if ((*costs)[activity->metric])
        (*costs)[activity->metric][activity->site] += activity->amount;
}

static bool add_costs(const struct event_log *log, struct time_range range, int64_t *const *costs,
                      struct progress *progress)
{
    return visit_activity(log, range, charge_site, &costs, progress);
}

static void charge_buckets(void *context, const struct activity *activity)
{
    const struct series_request *request = context;
    uint32_t group = request->group_of_site ? request->group_of_site[activity->site] : 0;
    if (activity->metric != request->metric || group == NO_ID)
        return;

    size_t bucket = bucket_of(request->range, request->bucket_count, activity->from);
    for (struct time_range span = { .to = activity->from }; bucket < request->bucket_count;
         bucket++) {
        span = (struct time_range){ span.to, bucket_start(request->range, request->bucket_count,
                                                          bucket + 1) };
        struct activity part;
        if (clip(activity, span, &part))
            request->values[bucket * request->group_count + group] += part.amount;
        if (span.to >= activity->to)
            break;
    }
}

static bool add_series(const struct event_log *log, const struct series_request *request,
                       struct progress *progress)
{
    struct series_request context = *request;
    return visit_activity(log, request->range, charge_buckets, &context, progress);
}

static void free_log(struct event_log *base)
{
    struct sample_log *log = (struct sample_log *)base;
    ARRAY_FREE(log->entries);
    ARRAY_FREE(log->magnitude_of_metric);
    free(log);
}

struct sample_log *sample_log_new(struct builder *builder)
{
    static const struct event_log_ops ops = {
        .add_costs = add_costs,
        .add_series = add_series,
        .visit_activity = visit_activity,
        .free = free_log,
    };
    struct sample_log *log = NEW(struct sample_log);
    *log = (struct sample_log){ .base.ops = &ops, .start = END_OF_TIME };
    builder_add_log(builder, &log->base);
    return log;
}

static bool is_within_limit(int64_t value)
{
    return value > -COST_LIMIT && value < COST_LIMIT;
}

void sample_log_add(struct sample_log *log, struct builder *builder, struct activity activity)
{
    ARRAY_EXTEND(log->magnitude_of_metric, (size_t)activity.metric + 1, 0);
    int64_t *magnitude = &log->magnitude_of_metric.items[activity.metric];
    if (!is_within_limit(activity.from) || !is_within_limit(activity.to) ||
        !is_within_limit(activity.amount) ||
        !is_within_limit(*magnitude + amount_magnitude(activity.amount))) {
        builder->has_overflowed = true;
        return;
    }

    *magnitude += amount_magnitude(activity.amount);
    activity.to = MAX(activity.to, activity.from);
    log->start = MIN(log->start, activity.from);
    ARRAY_PUSH(log->entries, activity);
    builder_add_cost(builder, activity.metric, activity.site, activity.amount);
    builder->trace->metrics.items[activity.metric].is_timed = true;
}

instant sample_log_start(const struct sample_log *log)
{
    return log->start;
}

void sample_log_finish(struct sample_log *log, struct builder *builder, instant origin)
{
    instant *duration = &builder->recording->duration;
    ARRAY_EACH (entry, log->entries) {
        entry->from -= origin;
        entry->to -= origin;
        *duration = MAX(*duration, MAX(entry->to, entry->from + 1));
    }
}
