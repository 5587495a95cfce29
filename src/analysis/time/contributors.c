#include "contributors.h"

#include "analysis/time/timeline.h"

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
    column.mask = HIDDEN_OTHERS;
    struct weights *weights = weights_new(result->tree->shape, column);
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

id_list contributors_choose(const struct result *result, size_t limit)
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
