/* Choosing the legend, and sorting sites by lane and entry for lane_tiles.c to replay. */
#include "analysis/tracks/lanes.h"

#include "lane_tiles.h"

#include <string.h>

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

    uint8_t *entries = NEW_ARRAY(uint8_t, label_count);
    for (label_id label = 0; label < label_count; label++)
        entries[label] = LANE_OTHER;
    while (lanes->legend_count < LEGEND_LIMIT) {
        label_id heaviest = 0;
        for (label_id label = 0; label < label_count; label++)
            heaviest = weights[label] > weights[heaviest] ? label : heaviest;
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

bool lanes_make(const struct result *result, struct lanes_request request, struct lanes *lanes,
                struct progress *progress)
{
    size_t tile_count = request.track_count * request.bucket_count;
    *lanes = (struct lanes){ .tiles = NEW_ARRAY(uint8_t, tile_count) };
    struct site_groups groups = group_sites(result, request, lanes);
    bool is_complete = lane_tiles_fill(result, request, groups, lanes->tiles, progress);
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
