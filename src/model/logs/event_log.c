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
