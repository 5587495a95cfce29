/*
 * Where logs tell what ran when, a tile shows what ran nearest its middle: functions that alternate
 * quickly then appear in proportion, whereas the heaviest would hide all others. A heap log tells
 * only amounts, so there the heaviest entry shows.
 */
#include "analysis/tracks/lanes.h"

#include "analysis/time/series.h"

#include <string.h>

/* A site's group is lane * GROUPS_PER_LANE + its entry in the legend. */
enum {
    GROUPS_PER_LANE = LANE_OTHER + 1
};

metric_id lanes_metric(const struct result *result)
{
    const struct trace *trace = result->trace;
    if (!trace_has(trace, HAS_TIMES))
        return NO_ID;
    metric_id metric = result_metric(result)->is_timed ? result->metric : 0;
    while (!trace->metrics.items[metric].is_timed)
        metric++;
    return metric;
}

/* A node's ancestor at the depth, and the node's own depth. */
struct cut {
    node_id node;
    uint32_t depth;
};

static struct cut *cut_tree(const struct call_tree *shape, uint32_t depth)
{
    struct cut *cuts = NEW_ARRAY(struct cut, shape->node_count);
    for (node_id node = ROOT_NODE + 1; node < shape->node_count; node++) {
        struct cut above = cuts[shape->parent[node]];
        cuts[node] = (struct cut){ above.depth < depth ? node : above.node, above.depth + 1 };
    }
    return cuts;
}

/* Bottom-up, depth counts from the innermost frame. */
static node_id caller_at(const struct call_tree *shape, node_id node, uint32_t depth)
{
    for (; depth > 1 && shape->parent[node] != ROOT_NODE; depth--)
        node = shape->parent[node];
    return node;
}

/* Replaces the group of each site that has one by its label at the depth. */
static void label_sites(const struct result *result, uint32_t depth, uint32_t *of_site,
                        struct lanes *lanes)
{
    const struct call_tree *shape = result->tree->shape;
    struct cut *cuts = cut_tree(shape, depth);
    for (site_id site = 0; site < shape->site_count; site++) {
        if (of_site[site] == NO_ID)
            continue;
        node_id node = call_tree_node_of_site(shape, site);
        lanes->deepest = MAX(lanes->deepest, cuts[node].depth);
        of_site[site] = shape->label[result->query.is_inverted ? caller_at(shape, node, depth)
                                                               : cuts[node].node];
    }
    free(cuts);
}

/* Live bytes rank by the peak, since what is left at the end says little of the run. */
static metric_id ranking_metric(const struct result *result)
{
    metric_id metric = lanes_metric(result);
    metric_id peak = trace_metric_of_kind(result->trace, METRIC_PEAK);
    return result->trace->metrics.items[metric].kind == METRIC_LEAK && peak != NO_ID ? peak
                                                                                     : metric;
}

/* Gives each label's entry in the legend. The caller frees them. */
static uint8_t *choose_legend(const struct result *result, const label_id *label_of_site,
                              struct lanes *lanes)
{
    size_t label_count = result->labels->all.count;
    const int64_t *costs = result_column(result, ranking_metric(result)).costs;
    int64_t *weights = NEW_ARRAY(int64_t, label_count);
    for (site_id site = 0; site < result->sites->count; site++)
        if (label_of_site[site] != NO_ID)
            weights[label_of_site[site]] += amount_magnitude(costs[site]);

    uint8_t *entries = memset(NEW_ARRAY(uint8_t, label_count), LANE_OTHER, label_count);
    while (lanes->legend_count < LEGEND_LIMIT) {
        label_id heaviest = (label_id)series_first_highest(weights, label_count);
        if (weights[heaviest] == 0)
            break;
        weights[heaviest] = 0;
        entries[heaviest] = (uint8_t)lanes->legend_count;
        lanes->legend[lanes->legend_count++] = heaviest;
    }
    free(weights);
    return entries;
}

static struct site_groups group_sites(const struct result *result, struct lanes_request request,
                                      struct lanes *lanes)
{
    const struct trace *trace = result->trace;
    uint32_t *of_site = site_groups_of_nodes(result, &result->top, 1).of_site;
    label_sites(result, request.depth, of_site, lanes);
    uint8_t *entry_of_label = choose_legend(result, of_site, lanes);

    uint32_t *lane_of_track = id_array_new(trace->tracks.count);
    for (uint32_t lane = 0; lane < request.track_count; lane++)
        lane_of_track[request.tracks[lane]] = lane;
    for (site_id site = 0; site < result->sites->count; site++) {
        uint32_t lane = lane_of_track[result->sites->items[site].track];
        of_site[site] = lane == NO_ID || of_site[site] == NO_ID
                            ? NO_ID
                            : lane * GROUPS_PER_LANE + entry_of_label[of_site[site]];
    }
    free(lane_of_track);
    free(entry_of_label);
    return (struct site_groups){ of_site, request.track_count * GROUPS_PER_LANE };
}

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
    size_t heaviest = series_first_highest(values, GROUPS_PER_LANE);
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

bool lanes_make(const struct result *result, struct lanes_request request, struct lanes *lanes,
                struct progress *progress)
{
    size_t tile_count = request.track_count * request.bucket_count;
    *lanes = (struct lanes){ .tiles = NEW_ARRAY(uint8_t, tile_count) };
    struct site_groups groups = group_sites(result, request, lanes);
    bool is_complete = tells_what_ran(result)
                           ? fill_by_sampling(result, request, groups, lanes->tiles, progress)
                           : fill_by_amount(result, request, groups, lanes->tiles, progress);
    lanes->has_others = memchr(lanes->tiles, LANE_OTHER, tile_count) != NULL;
    free(groups.of_site);
    if (!is_complete)
        lanes_free(lanes);
    return is_complete;
}

void lanes_free(struct lanes *lanes)
{
    free(lanes->tiles);
    *lanes = (struct lanes){ 0 };
}
