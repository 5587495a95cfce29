#include "analysis/reports/listing.h"

#include "analysis/accounts/comparison.h"

struct lister {
    struct listing *listing;
    struct tree *tree;
    struct weights *weights;
    struct weights *before; /* NULL unless the trace is a diff */
    uint32_t levels;
    double threshold;
    uint64_t frames_visited; /* in an inverted tree */
    id_list children;
    ARRAY(struct listing_row) pending; /* the next row is the last */
};

static int64_t total_before(const struct lister *lister, node_id node)
{
    return lister->before ? tree_weight(lister->tree, lister->before, node).total : 0;
}

/* Of the stacks that end at a node. A child that has not changed is neither listed nor pruned. */
static int64_t ending_before(struct lister *lister, node_id node)
{
    int64_t amount = total_before(lister, node);
    tree_children(lister->tree, node, &lister->children);
    ARRAY_EACH (child, lister->children)
        amount -= total_before(lister, *child);
    return amount;
}

static void queue_children(struct lister *lister, struct listing_row *row, uint32_t child_depth)
{
    if (lister->before)
        row->rest_before = ending_before(lister, row->node);
    tree_sorted_children(lister->tree, row->node, lister->weights, lister->weights,
                         &lister->children);
    row->rest = tree_weight(lister->tree, lister->weights, row->node).total;

    for (size_t i = lister->children.count; i-- > 0;) {
        node_id child = lister->children.items[i];
        struct weight weight = tree_weight(lister->tree, lister->weights, child);
        if (child_depth >= lister->levels || (double)weight.magnitude < lister->threshold) {
            row->pruned_children++;
            row->pruned += weight.total;
            row->rest_before += total_before(lister, child);
        } else {
            row->listed_children++;
            row->rest -= weight.total;
            ARRAY_PUSH(lister->pending,
                       (struct listing_row){ .node = child, .depth = child_depth });
        }
    }
    lister->listing->pruned += row->pruned;
    lister->listing->pruned_branches += row->pruned_children;
}

static bool check_inverted_size(struct lister *lister, node_id next, struct error *error)
{
    struct slot_range stacks = tree_slots(lister->tree, next);
    lister->frames_visited += stacks.end - stacks.begin;
    bool has_too_many_nodes = lister->listing->rows.count >= INVERTED_LISTING_LIMIT;
    if (!has_too_many_nodes && lister->frames_visited <= INVERTED_FRAME_LIMIT)
        return true;

    return error_set(
        error,
        "the inverted tree has more than %s %s; narrow it with --depth, --min-percent or --subtree",
        format_count(has_too_many_nodes ? INVERTED_LISTING_LIMIT : INVERTED_FRAME_LIMIT).text,
        has_too_many_nodes ? "nodes" : "frames in its stacks");
}

static bool list_pending(struct lister *lister, struct progress *progress, struct error *error)
{
    struct listing *listing = lister->listing;
    while (lister->pending.count > 0) {
        if (!progress_check(progress, error))
            return false;

        struct listing_row row = lister->pending.items[--lister->pending.count];
        if (lister->tree->inverted && !check_inverted_size(lister, row.node, error))
            return false;
        queue_children(lister, &row, row.depth + 1);
        ARRAY_PUSH(listing->rows, row);
    }
    return true;
}

bool listing_make(struct listing *listing, const struct result *result,
                  struct listing_limits limits, struct progress *progress, struct error *error)
{
    *listing = (struct listing){ .top_depth = MAX(tree_depth(result->tree, result->top), 1) };
    struct weights *weights = result_weights(result, result->metric);
    double top_magnitude = (double)tree_weight(result->tree, weights, result->top).magnitude;
    struct lister lister = {
        .listing = listing,
        .tree = result->tree,
        .weights = weights,
        .levels = limits.levels > 0 ? limits.levels : UINT32_MAX,
        .threshold = top_magnitude * limits.min_percent / 100,
    };
    if (trace_base(result->trace))
        lister.before = comparison_weights(result, result->metric, SIDE_BEFORE);

    if (result->top == ROOT_NODE) {
        queue_children(&lister, &listing->root, 0);
    } else {
        listing->root.listed_children = 1;
        ARRAY_PUSH(lister.pending, (struct listing_row){ .node = result->top });
    }

    progress_restart(progress, 0);
    bool is_complete = list_pending(&lister, progress, error);
    ARRAY_FREE(lister.children);
    ARRAY_FREE(lister.pending);
    return is_complete;
}

void listing_free(struct listing *listing)
{
    ARRAY_FREE(listing->rows);
}
