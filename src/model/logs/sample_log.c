#include "model/logs/sample_log.h"

enum {
    CHUNK_BYTES = 64 * 1024,
    LONGEST_ENTRY = 5 * 10,
};

/*
 * An entry is up to five numbers of variable length, which take about a fifth of the room of a
 * struct activity. Small chunks grow without copying, into the room that a reader frees meanwhile.
 */
struct chunk {
    size_t length;
    uint8_t bytes[CHUNK_BYTES];
};

struct sample_log {
    struct event_log base;
    ARRAY(struct chunk *) chunks;
    struct activity previous; /* an entry's site and start are stored as steps from this one's */
    ARRAY(int64_t) magnitude_of_metric; /* bounds every sum, as costs that cancel out would not */
    instant start;
    instant end; /* every entry comes before it */
    instant origin;

    struct event_log *lender; /* of a fork: it owns the first chunks */
    size_t borrowed_chunks;
};

/* Seven bits a byte, lowest first, with the sign moved to the lowest bit. */
static uint8_t *put_number(uint8_t *next, int64_t number)
{
    uint64_t bits = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    for (; bits >= 0x80; bits >>= 7)
        *next++ = (uint8_t)(bits | 0x80);
    *next++ = (uint8_t)bits;
    return next;
}

static inline int64_t take_number(const uint8_t **next)
{
    uint64_t bits = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; byte >= 0x80; shift += 7) {
        byte = *(*next)++;
        bits |= (uint64_t)(byte & 0x7f) << shift;
    }
    return (int64_t)(bits >> 1) ^ -(int64_t)(bits & 1);
}

static void put_entry(struct sample_log *log, const struct activity *entry)
{
    if (log->chunks.count == 0 || ARRAY_LAST(log->chunks)->length + LONGEST_ENTRY > CHUNK_BYTES)
        ARRAY_PUSH(log->chunks, NEW(struct chunk));

    struct chunk *chunk = ARRAY_LAST(log->chunks);
    bool is_interval = entry->to > entry->from;
    uint8_t *next = chunk->bytes + chunk->length;
    next = put_number(next, (int64_t)entry->metric * 2 + is_interval);
    next = put_number(next, (int64_t)entry->site - log->previous.site);
    next = put_number(next, entry->from - log->previous.from);
    next = put_number(next, entry->amount);
    if (is_interval)
        next = put_number(next, entry->to - entry->from);
    chunk->length = (size_t)(next - chunk->bytes);
    log->previous = *entry;
}

/* Turns an entry into the one after it. */
static inline void take_entry(const uint8_t **next, struct activity *entry)
{
    int64_t metric_and_is_interval = take_number(next);
    entry->metric = (metric_id)(metric_and_is_interval / 2);
    entry->site += (site_id)take_number(next);
    entry->from += take_number(next);
    entry->amount = take_number(next);
    entry->to = entry->from + (metric_and_is_interval % 2 ? take_number(next) : 0);
}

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
    struct activity entry = { .from = -log->origin };
    ARRAY_EACH (chunk, log->chunks) {
        if (progress_is_cancelled(progress))
            return false;
        const uint8_t *next = (*chunk)->bytes;
        for (const uint8_t *end = next + (*chunk)->length; next < end;) {
            struct activity clipped;
            take_entry(&next, &entry);
            if (clip(&entry, range, &clipped))
                visit(context, &clipped);
        }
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
    for (size_t i = log->borrowed_chunks; i < log->chunks.count; i++)
        free(log->chunks.items[i]);
    event_log_release(log->lender);
    ARRAY_FREE(log->chunks);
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
    *log = (struct sample_log){ .base.ops = &ops, .start = END_OF_TIME, .end = INT64_MIN };
    builder_add_log(builder, &log->base);
    return log;
}

struct sample_log *sample_log_fork(struct sample_log *log, struct builder *fork)
{
    struct sample_log *copy = sample_log_new(fork);
    if (log->chunks.count == 0)
        return copy;

    copy->chunks = log->chunks;
    ARRAY_UNSHARE(copy->chunks);
    ARRAY_LAST(copy->chunks) = memory_copy(ARRAY_LAST(log->chunks), 1, sizeof(struct chunk));
    copy->lender = event_log_hold(&log->base);
    copy->borrowed_chunks = log->chunks.count - 1;

    copy->magnitude_of_metric = log->magnitude_of_metric;
    ARRAY_UNSHARE(copy->magnitude_of_metric);
    copy->previous = log->previous;
    copy->start = log->start;
    copy->end = log->end;
    return copy;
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
        builder_note_overflow(builder);
        return;
    }

    *magnitude += amount_magnitude(activity.amount);
    activity.to = MAX(activity.to, activity.from);
    log->start = MIN(log->start, activity.from);
    log->end = MAX(log->end, MAX(activity.to, activity.from + 1));
    put_entry(log, &activity);
    builder_add_cost(builder, activity.metric, activity.site, activity.amount);
    builder_time_metric(builder, activity.metric, TIMED_BY_RANGE);
}

instant sample_log_start(const struct sample_log *log)
{
    return log->start;
}

void sample_log_finish(struct sample_log *log, struct builder *builder, instant origin)
{
    if (log->chunks.count == 0)
        return;
    log->origin = origin;
    builder_extend(builder, log->end - origin);
}
