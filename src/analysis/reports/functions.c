#include "analysis/reports/functions.h"

/* The weights of just the stacks that count towards the top of an inverted tree. */
static struct weights *weights_under_top(const struct result *result, const struct weights *weights)
{
    const struct tree *tree = result->tree;
    int64_t *by_slot = NEW_ARRAY(int64_t, (size_t)tree->shape->slot_count + 1);
    struct slot_range range = tree_slots(tree, result->top);
    for (uint32_t position = range.begin; position < range.end; position++) {
        slot_id slot = tree_slot_at(tree, position);
        by_slot[slot] = weights_of_slot(weights, slot);
    }
    return weights_from_slots(tree->shape, by_slot);
}

/* A node inside an earlier one of the same function is part of that one's total already. */
static void sum_by_label(const struct weights *weights, node_id top, struct function_row *rows,
                         size_t label_count, const struct progress *progress)
{
    const struct call_tree *shape = weights->shape;
    node_id *counted_until = NEW_ARRAY(node_id, label_count);
    for (node_id node = MAX(top, ROOT_NODE + 1);
         node < shape->end[top] && !progress_is_cancelled(progress);) {
        struct weight weight = weights_of_subtree(weights, node);
        if (weight.magnitude == 0) {
            node = shape->end[node];
            continue;
        }

        label_id label = shape->label[node];
        rows[label].self += weights_of_self(weights, node);
        if (node >= counted_until[label]) {
            rows[label].total += weight.total;
            counted_until[label] = shape->end[node];
        }
        node++;
    }
    free(counted_until);
}

static struct function_row *rows_by_label(const struct result *result,
                                          const struct weights *weights,
                                          const struct progress *progress)
{
    size_t label_count = result->labels->all.count;
    struct function_row *rows = NEW_ARRAY(struct function_row, label_count);
    if (result->tree->inverted) {
        struct weights *narrowed = weights_under_top(result, weights);
        sum_by_label(narrowed, ROOT_NODE, rows, label_count, progress);
        weights_free(narrowed);
    } else {
        sum_by_label(weights, result->top, rows, label_count, progress);
    }
    return rows;
}

static void add_comparison(const struct result *result, struct function_row *rows,
                           const struct progress *progress)
{
    struct function_row *before =
        rows_by_label(result, comparison_weights(result, result->metric, SIDE_BEFORE), progress);
    struct function_row *old_stacks =
        rows_by_label(result, comparison_stack_counts(result, SIDE_BEFORE), progress);
    struct function_row *new_stacks =
        rows_by_label(result, comparison_stack_counts(result, SIDE_AFTER), progress);
    for (label_id label = 0; label < result->labels->all.count; label++) {
        rows[label].before = before[label].total;
        rows[label].fate = fate_of_counts(old_stacks[label].total, new_stacks[label].total);
    }
    free(before);
    free(old_stacks);
    free(new_stacks);
}

struct row_order {
    const struct labels *labels;
    enum function_order first_key;
};

static int compare_rows(const void *left_item, const void *right_item, void *context)
{
    const struct row_order *order = context;
    const struct function_row *left = left_item;
    const struct function_row *right = right_item;
    if (order->first_key == BY_NAME)
        return labels_compare(order->labels, left->label, right->label);

    int by_self = COMPARE(amount_magnitude(right->self), amount_magnitude(left->self));
    int by_total = COMPARE(amount_magnitude(right->total), amount_magnitude(left->total));

    int outcome = order->first_key == BY_SELF ? by_self : by_total;
    if (outcome == 0)
        outcome = order->first_key == BY_SELF ? by_total : by_self;
    return outcome != 0 ? outcome : labels_compare(order->labels, left->label, right->label);
}

function_rows functions_list(const struct result *result, enum function_order order,
                             const struct progress *progress)
{
    size_t label_count = result->labels->all.count;
    function_rows rows = { .items = rows_by_label(result, result_weights(result, result->metric),
                                                  progress),
                           .capacity = label_count };
    if (trace_base(result->trace))
        add_comparison(result, rows.items, progress);

    for (label_id label = 0; label < label_count; label++) {
        struct function_row row = rows.items[label];
        row.label = label;
        if (row.self != 0 || row.total != 0)
            rows.items[rows.count++] = row;
    }
    if (progress_is_cancelled(progress))
        rows.count = 0;
    struct row_order context = { result->labels, order };
    qsort_r(rows.items, rows.count, sizeof *rows.items, compare_rows, &context);
    return rows;
}

static node_id heaviest_top_down(const struct weights *weights, node_id top, label_id label)
{
    node_id heaviest = NO_ID;
    int64_t highest = 0;
    for (node_id node = top; node < weights->shape->end[top]; node++) {
        if (weights->shape->label[node] == label &&
            weights_of_subtree(weights, node).magnitude > highest) {
            heaviest = node;
            highest = weights_of_subtree(weights, node).magnitude;
        }
    }
    return heaviest;
}

static slot_id heaviest_slot_under(const struct weights *weights, node_id node)
{
    const struct call_tree *shape = weights->shape;
    slot_id heaviest = shape->first_slot[node];
    for (slot_id slot = heaviest; slot < shape->first_slot[shape->end[node]]; slot++)
        if (amount_magnitude(weights_of_slot(weights, slot)) >
            amount_magnitude(weights_of_slot(weights, heaviest)))
            heaviest = slot;
    return heaviest;
}

node_id function_heaviest_node(const struct result *result, label_id label,
                               const struct progress *progress)
{
    struct tree *tree = result->tree;
    struct weights *weights = result_weights(result, result->metric);
    if (!tree->inverted)
        return heaviest_top_down(weights, result->top, label);

    node_id at_top_level = result->top == ROOT_NODE ? tree_child(tree, ROOT_NODE, label) : NO_ID;
    if (at_top_level != NO_ID && tree_weight(tree, weights, at_top_level).magnitude != 0)
        return at_top_level;

    struct weights *narrowed = weights_under_top(result, weights);
    node_id node = heaviest_top_down(narrowed, ROOT_NODE, label);
    if (node != NO_ID)
        node = tree_node_on_path(tree, heaviest_slot_under(narrowed, node), node, progress);
    weights_free(narrowed);
    return node == NO_ID || tree_depth(tree, node) >= tree_depth(tree, result->top) ? node
                                                                                    : result->top;
}
