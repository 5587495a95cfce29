#include "analysis/tree/tree.h"

#include "inverted_tree.h"

#include <assert.h>

struct tree *tree_new(struct labels *labels, const struct call_tree *shape, bool is_inverted)
{
    struct tree *tree = NEW(struct tree);
    tree->labels = labels;
    tree->shape = shape;
    if (is_inverted)
        tree->inverted = inverted_tree_new(shape, labels->all.count);
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    inverted_tree_free(tree->inverted);
    id_table_free(&tree->path_cache);
    free(tree);
}

label_id tree_label(const struct tree *tree, node_id node)
{
    return tree->inverted ? tree->inverted->nodes.items[node].label : tree->shape->label[node];
}

node_id tree_parent(const struct tree *tree, node_id node)
{
    return tree->inverted ? tree->inverted->nodes.items[node].parent : tree->shape->parent[node];
}

uint32_t tree_depth(const struct tree *tree, node_id node)
{
    uint32_t depth = 0;
    for (; node != ROOT_NODE; node = tree_parent(tree, node))
        depth++;
    return depth;
}

void tree_children(struct tree *tree, node_id node, id_list *children)
{
    children->count = 0;
    if (tree->inverted) {
        const struct inverted_node *opened = inverted_tree_open(tree->inverted, node);
        for (uint32_t i = 0; i < opened->child_count; i++)
            ARRAY_PUSH(*children, opened->first_child + i);
        return;
    }
    for (node_id child = node + 1; child < tree->shape->end[node]; child = tree->shape->end[child])
        ARRAY_PUSH(*children, child);
}

node_id tree_child(struct tree *tree, node_id node, label_id label)
{
    id_list children = { 0 };
    tree_children(tree, node, &children);
    node_id found = NO_ID;
    ARRAY_EACH (child, children)
        if (tree_label(tree, *child) == label)
            found = *child;
    ARRAY_FREE(children);
    return found;
}

struct slot_range tree_slots(const struct tree *tree, node_id node)
{
    if (tree->inverted) {
        const struct inverted_node *inverted = &tree->inverted->nodes.items[node];
        return (struct slot_range){ inverted->begin, inverted->end };
    }
    const struct call_tree *shape = tree->shape;
    return (struct slot_range){ shape->first_slot[node], shape->first_slot[shape->end[node]] };
}

slot_id tree_slot_at(const struct tree *tree, uint32_t position)
{
    return tree->inverted ? tree->inverted->order[position] : position;
}

bool tree_holds_slot(const struct tree *tree, node_id node, slot_id slot)
{
    struct slot_range range = tree_slots(tree, node);
    uint32_t position = tree->inverted && slot != NO_ID ? tree->inverted->rank[slot] : slot;
    return range.begin <= position && position < range.end;
}

struct weight tree_weight(const struct tree *tree, struct weights *weights, node_id node)
{
    assert(weights->shape == tree->shape);
    if (!tree->inverted || node == ROOT_NODE)
        return weights_of_subtree(weights, node);

    ARRAY_EXTEND(weights->of_inverted_node, (size_t)node + 1, (struct weight){ .magnitude = -1 });
    struct weight *weight = &weights->of_inverted_node.items[node];
    if (weight->magnitude < 0) {
        struct slot_range range = tree_slots(tree, node);
        *weight = (struct weight){ 0 };
        for (uint32_t position = range.begin; position < range.end; position++) {
            int64_t cost = weights_of_slot(weights, tree->inverted->order[position]);
            weight->total += cost;
            weight->magnitude += amount_magnitude(cost);
        }
    }
    return *weight;
}

int64_t tree_self(const struct tree *tree, struct weights *weights, node_id node)
{
    if (!tree->inverted)
        return weights_of_self(weights, node);
    return tree_parent(tree, node) == ROOT_NODE ? tree_weight(tree, weights, node).total : 0;
}

struct sibling_order {
    const struct tree *tree;
    struct weights *weights;
};

static int compare_siblings(const void *left_item, const void *right_item, void *context)
{
    const struct sibling_order *order = context;
    node_id left = *(const node_id *)left_item;
    node_id right = *(const node_id *)right_item;
    struct weight left_weight = tree_weight(order->tree, order->weights, left);
    struct weight right_weight = tree_weight(order->tree, order->weights, right);

    int result = COMPARE(amount_magnitude(right_weight.total), amount_magnitude(left_weight.total));
    if (result == 0)
        result = COMPARE(right_weight.magnitude, left_weight.magnitude);
    if (result == 0)
        result = labels_compare(order->tree->labels, tree_label(order->tree, left),
                                tree_label(order->tree, right));
    return result;
}

void tree_sorted_children(struct tree *tree, node_id node, struct weights *weights,
                          struct weights *presence, id_list *children)
{
    tree_children(tree, node, children);
    size_t kept = 0;
    ARRAY_EACH (child, *children)
        if (tree_weight(tree, presence, *child).magnitude != 0)
            children->items[kept++] = *child;
    children->count = kept;

    struct sibling_order order = { tree, weights };
    if (kept > 1)
        qsort_r(children->items, kept, sizeof *children->items, compare_siblings, &order);
}

node_id tree_node_on_path(struct tree *tree, slot_id slot, node_id through,
                          const struct progress *progress)
{
    if (!tree->inverted)
        return through;

    const struct call_tree *shape = tree->shape;
    node_id node = ROOT_NODE;
    for (node_id step = shape->node_of_slot[slot];
         step != shape->parent[through] && !progress_is_cancelled(progress);
         step = shape->parent[step])
        node = tree_child(tree, node, shape->label[step]);
    return node;
}
