#include "model/event_log.h"

instant bucket_start(struct time_range range, size_t bucket_count, size_t bucket)
{
    /* length * bucket / count, in parts that cannot overflow */
    instant length = range.to - range.from;
    instant count = (instant)bucket_count;
    return range.from + length / count * (instant)bucket + length % count * (instant)bucket / count;
}

size_t bucket_of(struct time_range range, size_t bucket_count, instant time)
{
    double share = (double)(time - range.from) / (double)(range.to - range.from);
    size_t bucket = MIN((size_t)(share * (double)bucket_count), bucket_count - 1);
    while (bucket > 0 && bucket_start(range, bucket_count, bucket) > time)
        bucket--;
    while (bucket + 1 < bucket_count && bucket_start(range, bucket_count, bucket + 1) <= time)
        bucket++;
    return bucket;
}
