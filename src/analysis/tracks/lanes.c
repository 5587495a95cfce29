/*
 * Each pair of a lane and a legend entry is one group of a series. So every kind of log can answer,
 * and a heap log, which has no intervals, tells which function held the most.
 */
#include "analysis/lanes.h"

#include "analysis/series.h"
#include "analysis/time_range.h"

enum {
    GROUPS_PER_LANE = LANE_OTHER + 1
};

metric_id lanes_metric(const struct analysis *analysis)
{
    const struct trace *trace = analysis->trace;
    if (!time_is_known(trace))
        return NO_ID;
    metric_id metric = analysis_metric(analysis)->is_timed ? analysis->metric : 0;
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
static void label_sites(const struct analysis *analysis, uint32_t depth, uint32_t *of_site,
                        struct lanes *lanes)
{
    const struct call_tree *shape = analysis->tree->shape;
    struct cut *cuts = cut_tree(shape, depth);
    for (site_id site = 0; site < shape->site_count; site++) {
        if (of_site[site] == NO_ID)
            continue;
        node_id node = call_tree_node_of_site(shape, site);
        lanes->deepest = MAX(lanes->deepest, cuts[node].depth);
        of_site[site] = shape->label[analysis->query.is_inverted ? caller_at(shape, node, depth)
                                                                 : cuts[node].node];
    }
    free(cuts);
}

/* Live bytes rank by the peak, since what is left at the end says little of the run. */
static metric_id ranking_metric(const struct analysis *analysis)
{
    metric_id metric = lanes_metric(analysis);
    metric_id peak = trace_metric_of_kind(analysis->trace, METRIC_PEAK);
    return analysis->trace->metrics.items[metric].kind == METRIC_LEAK && peak != NO_ID ? peak
                                                                                       : metric;
}

/* Gives each label's entry in the legend. The caller frees them. */
static uint8_t *choose_legend(const struct analysis *analysis, const label_id *label_of_site,
                              struct lanes *lanes)
{
    size_t label_count = analysis->labels.all.count;
    const int64_t *costs = analysis_column(analysis, ranking_metric(analysis)).costs;
    int64_t *weights = NEW_ARRAY(int64_t, label_count);
    for (site_id site = 0; site < analysis->trace->sites.count; site++)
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

static struct site_groups group_sites(const struct analysis *analysis, struct lanes_request request,
                                      struct lanes *lanes)
{
    const struct trace *trace = analysis->trace;
    uint32_t *of_site = site_groups_of_nodes(analysis, &analysis->top, 1).of_site;
    label_sites(analysis, request.depth, of_site, lanes);
    uint8_t *entry_of_label = choose_legend(analysis, of_site, lanes);

    uint32_t *lane_of_track = id_array_new(trace->tracks.count);
    for (uint32_t lane = 0; lane < request.track_count; lane++)
        lane_of_track[request.tracks[lane]] = lane;
    for (site_id site = 0; site < trace->sites.count; site++) {
        uint32_t lane = lane_of_track[trace->sites.items[site].track];
        of_site[site] = lane == NO_ID || of_site[site] == NO_ID
                            ? NO_ID
                            : lane * GROUPS_PER_LANE + entry_of_label[of_site[site]];
    }
    free(lane_of_track);
    free(entry_of_label);
    return (struct site_groups){ of_site, request.track_count * GROUPS_PER_LANE };
}

static uint8_t heaviest_entry(const int64_t *values)
{
    uint8_t heaviest = 0;
    for (uint8_t entry = 1; entry < GROUPS_PER_LANE; entry++)
        heaviest = values[entry] > values[heaviest] ? entry : heaviest;
    return values[heaviest] > 0 ? heaviest : LANE_IDLE;
}

bool lanes_make(const struct analysis *analysis, struct lanes_request request, struct lanes *lanes,
                struct progress *progress)
{
    *lanes =
        (struct lanes){ .cells = NEW_ARRAY(uint8_t, request.track_count * request.bucket_count) };
    struct site_groups groups = group_sites(analysis, request, lanes);
    int64_t *values = NEW_ARRAY(int64_t, request.bucket_count * groups.count);
    bool is_complete = series_of_groups(analysis, lanes_metric(analysis), analysis->range,
                                        request.bucket_count, groups, values, progress);

    for (size_t lane = 0; lane < request.track_count; lane++) {
        for (size_t bucket = 0; bucket < request.bucket_count; bucket++) {
            uint8_t entry = heaviest_entry(values + bucket * groups.count + lane * GROUPS_PER_LANE);
            lanes->cells[lane * request.bucket_count + bucket] = entry;
            lanes->has_others |= entry == LANE_OTHER;
        }
    }
    free(values);
    free(groups.of_site);
    if (!is_complete)
        lanes_free(lanes);
    return is_complete;
}

void lanes_free(struct lanes *lanes)
{
    free(lanes->cells);
    *lanes = (struct lanes){ 0 };
}
