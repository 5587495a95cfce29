#include "analysis/time/timeline.h"

#include "analysis/time/series.h"
#include "analysis/time/time_range.h"

enum {
    SMALLEST_PART = 100, /* a fork counts if its second branch has one part in so many */
    SPLIT_LIMIT = 32,
};

struct branch {
    node_id node;
    int64_t weight;
};

struct choice {
    struct tree *tree;
    struct weights *weights;
    ARRAY(struct branch) branches; /* heaviest first */
};

/* What was live at the peak and what is left at the end both deserve a band of the heap. */
static struct weights *weigh_whole_run(const struct result *result)
{
    const struct trace *trace = result->trace;
    int64_t *costs = NEW_ARRAY(int64_t, result->sites->count);
    for (metric_id id = 0; id < trace->metrics.count; id++) {
        const struct metric *metric = &trace->metrics.items[id];
        if (timeline_is_level(result) ? metric->kind == METRIC_SUM : id != result->metric)
            continue;
        for (site_id site = 0; site < result->sites->count; site++)
            costs[site] = MAX(costs[site], amount_magnitude(result->sites->costs[id][site]));
    }

    struct site_column column = result_column(result, result->metric);
    column.costs = costs;
    column.costly = id_set_of_nonzero(costs, result->sites->count);
    column.mask = HIDDEN_OTHERS;
    struct weights *weights = weights_new(result->tree->shape, column);
    free(column.costly.words);
    free(costs);
    return weights;
}

static int64_t weight_of(const struct choice *choice, node_id node)
{
    return tree_weight(choice->tree, choice->weights, node).total;
}

/* Follows the heaviest calls down to a fork that counts, and lists its branches. */
static bool find_fork(const struct choice *choice, node_id node, int64_t least, id_list *children)
{
    for (;; node = children->items[0]) {
        tree_sorted_children(choice->tree, node, choice->weights, choice->weights, children);
        if (children->count == 0 || weight_of(choice, children->items[0]) < least)
            return false;
        if (children->count > 1 && weight_of(choice, children->items[1]) >= least)
            return true;
    }
}

static void insert(struct choice *choice, node_id node)
{
    struct branch branch = { node, weight_of(choice, node) };
    ARRAY_PUSH(choice->branches, branch);
    struct branch *place = &ARRAY_LAST(choice->branches);
    for (; place != choice->branches.items && place[-1].weight < branch.weight; place--)
        place[0] = place[-1];
    *place = branch;
}

static void split_heaviest(struct choice *choice, const id_list *children, size_t limit)
{
    for (size_t i = 1; i < choice->branches.count; i++)
        choice->branches.items[i - 1] = choice->branches.items[i];
    choice->branches.count--;
    for (size_t i = 0; i < MIN(children->count, limit); i++)
        insert(choice, children->items[i]);
}

/*
 * Up to `limit` nodes under the query's top, heaviest first, of which none lies under another.
 * They are weighed over the whole run, so that they stay put while a cursor moves.
 */
static id_list contributors_choose(const struct result *result, size_t limit)
{
    struct choice choice = { .tree = result->tree, .weights = weigh_whole_run(result) };
    int64_t whole = weight_of(&choice, result->top);
    int64_t least = MAX(whole / SMALLEST_PART, 1);
    id_list nodes = { 0 };

    /* A band that is most of the chart says little, so it gives way to its branches. */
    insert(&choice, result->top);
    for (int splits = 0; splits < SPLIT_LIMIT && choice.branches.items[0].weight > whole / 2 &&
                         find_fork(&choice, choice.branches.items[0].node, least, &nodes);
         splits++)
        split_heaviest(&choice, &nodes, limit);

    if (choice.branches.items[0].node == ROOT_NODE) {
        tree_sorted_children(choice.tree, ROOT_NODE, choice.weights, choice.weights, &nodes);
        split_heaviest(&choice, &nodes, limit);
    }

    nodes.count = 0;
    for (size_t i = 0; i < MIN(choice.branches.count, limit); i++)
        ARRAY_PUSH(nodes, choice.branches.items[i].node);
    ARRAY_FREE(choice.branches);
    weights_free(choice.weights);
    return nodes;
}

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
