#include "analysis/time/timeline.h"

#include "analysis/time/series.h"
#include "analysis/time/time_range.h"
#include "contributors.h"

bool timeline_is_level(const struct result *result)
{
    return result_metric(result)->kind != METRIC_SUM;
}

static bool replay_nodes(const struct result *result, const node_id *nodes, size_t count,
                         struct time_range range, size_t bucket_count, int64_t *values,
                         struct progress *progress)
{
    if (count == 1 && nodes[0] == ROOT_NODE)
        return series_of_whole(result, result->metric, range, bucket_count, values, progress);

    struct site_groups groups = site_groups_of_nodes(result, nodes, count);
    bool is_complete =
        series_of_groups(result, result->metric, range, bucket_count, groups, values, progress);
    free(groups.of_site);
    return is_complete;
}

bool timeline_of_contributors(struct timeline *timeline, const struct result *result,
                              struct progress *progress)
{
    /* The top comes first among the groups, which leaves it the rest; as a band, it comes last. */
    id_list chosen = contributors_choose(result, TIMELINE_BAND_LIMIT - 1);
    size_t count = timeline->band_count = chosen.count + 1;
    node_id groups[TIMELINE_BAND_LIMIT] = { result->top };
    for (size_t band = 0; band < chosen.count; band++)
        timeline->nodes[band] = groups[band + 1] = chosen.items[band];
    ARRAY_FREE(chosen);

    timeline->buckets = NEW_ARRAY(struct timeline_bucket, timeline->bucket_count);
    int64_t *values = NEW_ARRAY(int64_t, timeline->bucket_count * count);
    bool is_complete = replay_nodes(result, groups, count, timeline->range, timeline->bucket_count,
                                    values, progress);
    for (size_t i = 0; i < timeline->bucket_count; i++) {
        struct timeline_bucket *bucket = &timeline->buckets[i];
        for (size_t band = 0; band < count; band++) {
            bucket->bands[band] = values[i * count + (band + 1) % count];
            bucket->total += bucket->bands[band];
        }
    }
    free(values);
    return is_complete;
}

bool timeline_of_node(struct timeline *timeline, const struct result *result, node_id node,
                      struct progress *progress)
{
    static const node_id root = ROOT_NODE;
    size_t count = timeline->bucket_count;
    timeline->band_count = 2;
    timeline->nodes[0] = node;
    timeline->buckets = NEW_ARRAY(struct timeline_bucket, timeline->bucket_count);

    int64_t *own = NEW_ARRAY(int64_t, 2 * count);
    int64_t *whole = node == root ? own : own + count;
    bool is_complete =
        replay_nodes(result, &node, 1, timeline->range, count, own, progress) &&
        (node == root || replay_nodes(result, &root, 1, timeline->range, count, whole, progress));
    for (size_t i = 0; i < count; i++) {
        timeline->buckets[i].bands[0] = own[i];
        timeline->buckets[i].bands[1] = whole[i] - own[i];
        timeline->buckets[i].total = whole[i];
    }
    free(own);
    return is_complete;
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->buckets);
    *timeline = (struct timeline){ 0 };
}

/* Narrows the peak's range to the first of its highest buckets. */
static bool narrow(const struct result *result, node_id node, size_t bucket_count,
                   struct timeline_peak *peak, struct progress *progress)
{
    size_t count = MIN(bucket_count, (size_t)(peak->range.to - peak->range.from));
    int64_t *values = NEW_ARRAY(int64_t, count);
    bool is_complete = replay_nodes(result, &node, 1, peak->range, count, values, progress);

    size_t highest = series_first_highest(values, count);
    *peak =
        (struct timeline_peak){ series_bucket_range(peak->range, count, highest), values[highest] };
    free(values);
    return is_complete;
}

bool timeline_find_peak(const struct result *result, node_id node, size_t bucket_count,
                        struct timeline_peak *peak, struct progress *progress)
{
    enum {
        FINE_BUCKETS = 4096
    };
    peak->range = time_whole_run(result->trace);
    if (!timeline_is_level(result))
        return narrow(result, node, bucket_count, peak, progress);

    do {
        if (!narrow(result, node, FINE_BUCKETS, peak, progress))
            return false;
    } while (peak->range.to - peak->range.from > 1);
    return true;
}
