#include "model/logs/event_log.h"

#include <assert.h>

struct event_log *event_log_hold(struct event_log *log)
{
    log->other_users++;
    return log;
}

void event_log_release(struct event_log *log)
{
    if (log && log->other_users-- == 0)
        log->ops->free(log);
}

instant bucket_start(struct time_range range, size_t bucket_count, size_t bucket)
{
    assert(bucket_count > 0);

    /* length * bucket / count, in parts that cannot overflow */
    instant length = range.to - range.from;
    instant count = (instant)bucket_count;
    return range.from + length / count * (instant)bucket + length % count * (instant)bucket / count;
}

size_t bucket_of(struct time_range range, size_t bucket_count, instant time)
{
    assert(bucket_count > 0);
    double share = (double)(time - range.from) / (double)(range.to - range.from);
    size_t bucket = MIN((size_t)(share * (double)bucket_count), bucket_count - 1);
    while (bucket > 0 && bucket_start(range, bucket_count, bucket) > time)
        bucket--;
    while (bucket + 1 < bucket_count && bucket_start(range, bucket_count, bucket + 1) <= time)
        bucket++;
    return bucket;
}

void level_changes_add(level_changes *changes, site_id site, uint8_t bucket, int64_t amount)
{
    enum {
        DIGIT_MASK = (1 << LEVEL_DIGIT_BITS) - 1
    };
    uint64_t rest = (uint64_t)llabs(amount);
    for (unsigned power = 0; rest != 0; power++, rest >>= LEVEL_DIGIT_BITS) {
        struct level_change change = { site, bucket, power & 3, rest & DIGIT_MASK, amount < 0 };
        if (change.digit != 0)
            ARRAY_PUSH(*changes, change);
    }
}
