/*
 * Where logs tell what ran when, a tile shows what ran nearest its middle: functions that alternate
 * quickly then appear in proportion, whereas the heaviest would hide all others. A heap log tells
 * only amounts, so there the heaviest entry shows.
 */
#include "lane_tiles.h"

#include <string.h>

struct sampler {
    struct time_range range;
    size_t bucket_count;
    uint8_t *tiles;
    instant *distances; /* by tile, of what it shows from its middle */

    /* In the ids of the log that is being read. */
    metric_id metric;
    const uint32_t *group_of_site;
};

static instant middle_of(const struct sampler *sampler, size_t bucket)
{
    return bucket_start(sampler->range, 2 * sampler->bucket_count, 2 * bucket + 1);
}

static void sample_activity(void *context, const struct activity *activity)
{
    struct sampler *sampler = context;
    uint32_t group = sampler->group_of_site[activity->site];
    if (activity->metric != sampler->metric || group == NO_ID || activity->amount <= 0)
        return;

    instant last = MAX(activity->from, activity->to - 1);
    size_t last_bucket = bucket_of(sampler->range, sampler->bucket_count, last);
    for (size_t bucket = bucket_of(sampler->range, sampler->bucket_count, activity->from);
         bucket <= last_bucket; bucket++) {
        size_t tile = group / GROUPS_PER_LANE * sampler->bucket_count + bucket;
        instant middle = middle_of(sampler, bucket);
        instant distance = MAX(MAX(activity->from - middle, middle - last), 0);
        if (sampler->tiles[tile] == LANE_IDLE || distance < sampler->distances[tile]) {
            sampler->tiles[tile] = (uint8_t)(group % GROUPS_PER_LANE);
            sampler->distances[tile] = distance;
        }
    }
}

static bool fill_by_sampling(const struct result *result, struct lanes_request request,
                             struct site_groups groups, uint8_t *tiles, struct progress *progress)
{
    size_t tile_count = request.track_count * request.bucket_count;
    struct sampler sampler = {
        .range = result->range,
        .bucket_count = request.bucket_count,
        .tiles = memset(tiles, LANE_IDLE, tile_count),
        .distances = NEW_ARRAY(instant, tile_count),
    };
    ARRAY_EACH (recording, result->trace->recordings) {
        sampler.metric = recording_own_metric(recording, lanes_metric(result));
        sampler.group_of_site = groups.of_site + recording->first_site;
        ARRAY_EACH (log, recording->logs)
            (*log)->ops->visit_activity(*log, sampler.range, sample_activity, &sampler, progress);
    }
    free(sampler.distances);
    return !progress_is_cancelled(progress);
}

static uint8_t heaviest_entry(const int64_t *values)
{
    int heaviest = 0;
    for (int entry = 1; entry < GROUPS_PER_LANE; entry++)
        heaviest = values[entry] > values[heaviest] ? entry : heaviest;
    return values[heaviest] > 0 ? (uint8_t)heaviest : LANE_IDLE;
}

/* In a merge, a file may end before the run does. */
static instant end_of_track(const struct trace *trace, track_id track)
{
    const struct recording *recording = trace->recordings.items;
    while (track >= recording->first_track + recording->track_count)
        recording++;
    return recording->duration;
}

static bool fill_by_amount(const struct result *result, struct lanes_request request,
                           struct site_groups groups, uint8_t *tiles, struct progress *progress)
{
    size_t buckets = request.bucket_count;
    int64_t *values = NEW_ARRAY(int64_t, buckets * groups.count);
    bool is_complete = series_of_groups(result, lanes_metric(result), result->range, buckets,
                                        groups, values, progress);
    for (size_t lane = 0; lane < request.track_count; lane++) {
        instant end = end_of_track(result->trace, request.tracks[lane]);
        for (size_t bucket = 0; bucket < buckets; bucket++)
            tiles[lane * buckets + bucket] =
                bucket_start(result->range, buckets, bucket) < end
                    ? heaviest_entry(values + bucket * groups.count + lane * GROUPS_PER_LANE)
                    : LANE_IDLE;
    }
    free(values);
    return is_complete;
}

static bool tells_what_ran(const struct result *result)
{
    const struct trace *trace = result->trace;
    ARRAY_EACH (recording, trace->recordings)
        ARRAY_EACH (log, recording->logs)
            if (!(*log)->ops->visit_activity)
                return false;
    return trace->metrics.items[lanes_metric(result)].kind == METRIC_SUM;
}

bool lane_tiles_fill(const struct result *result, struct lanes_request request,
                     struct site_groups groups, uint8_t *tiles, struct progress *progress)
{
    return tells_what_ran(result) ? fill_by_sampling(result, request, groups, tiles, progress)
                                  : fill_by_amount(result, request, groups, tiles, progress);
}
