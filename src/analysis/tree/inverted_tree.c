#include "inverted_tree.h"

#include <assert.h>

struct inverted_entry {
    slot_id slot;
    node_id cursor;
};

struct inverted_tree *inverted_tree_new(const struct call_tree *shape, size_t label_count)
{
    struct inverted_tree *tree = NEW(struct inverted_tree);
    tree->shape = shape;
    tree->order = NEW_ARRAY(slot_id, shape->slot_count);
    tree->rank = NEW_ARRAY(uint32_t, shape->slot_count);
    tree->cursor = memory_copy(shape->node_of_slot, shape->slot_count, sizeof *tree->cursor);
    tree->count_of_label = NEW_ARRAY(uint32_t, label_count);
    tree->moved = NEW_ARRAY(struct inverted_entry, shape->slot_count);
    for (slot_id slot = 0; slot < shape->slot_count; slot++)
        tree->order[slot] = tree->rank[slot] = slot;

    struct inverted_node root = {
        .parent = NO_ID,
        .label = LABEL_ROOT,
        .end = shape->slot_count,
        .first_child = NO_ID,
    };
    ARRAY_PUSH(tree->nodes, root);
    return tree;
}

void inverted_tree_free(struct inverted_tree *tree)
{
    if (!tree)
        return;
    ARRAY_FREE(tree->nodes);
    free(tree->order);
    free(tree->rank);
    free(tree->cursor);
    free(tree->count_of_label);
    free(tree->moved);
    free(tree);
}

static int compare_labels(const void *left, const void *right)
{
    return COMPARE(((const struct inverted_node *)left)->label,
                   ((const struct inverted_node *)right)->label);
}

/* Appends a child for each label that comes next, and returns how many paths end here instead. */
static uint32_t count_children(struct inverted_tree *tree, node_id id)
{
    struct inverted_node node = tree->nodes.items[id];
    uint32_t ended = 0;
    for (uint32_t position = node.begin; position < node.end; position++) {
        node_id cursor = tree->cursor[position];
        tree->moved[position] = (struct inverted_entry){ tree->order[position], cursor };
        label_id label = tree->shape->label[cursor];
        if (cursor == ROOT_NODE)
            ended++;
        else if (tree->count_of_label[label]++ == 0)
            ARRAY_PUSH(tree->nodes, (struct inverted_node){
                                        .parent = id, .label = label, .first_child = NO_ID });
    }
    return ended;
}

const struct inverted_node *inverted_tree_open(struct inverted_tree *tree, node_id id)
{
    if (tree->nodes.items[id].first_child != NO_ID)
        return &tree->nodes.items[id];

    node_id first_child = (node_id)tree->nodes.count;
    uint32_t ended = count_children(tree, id);
    struct inverted_node *node = &tree->nodes.items[id];
    struct inverted_node *children = &tree->nodes.items[first_child];
    node->first_child = first_child;
    node->child_count = (uint32_t)tree->nodes.count - first_child;
    qsort(children, node->child_count, sizeof *children, compare_labels);

    /* Paths that end here come first. Each count becomes the next free position of its run. */
    uint32_t *next_of_label = tree->count_of_label;
    uint32_t next_ended = node->begin;
    for (uint32_t i = 0, begin = node->begin + ended; i < node->child_count; i++) {
        children[i].begin = begin;
        children[i].end = begin += next_of_label[children[i].label];
        next_of_label[children[i].label] = children[i].begin;
    }

    for (uint32_t old = node->begin; old < node->end; old++) {
        struct inverted_entry entry = tree->moved[old];
        bool has_ended = entry.cursor == ROOT_NODE;
        uint32_t position =
            has_ended ? next_ended++ : next_of_label[tree->shape->label[entry.cursor]]++;
        tree->order[position] = entry.slot;
        tree->rank[entry.slot] = position;
        tree->cursor[position] = has_ended ? ROOT_NODE : tree->shape->parent[entry.cursor];
    }

    assert(next_ended == node->begin + ended);
    for (uint32_t i = 0; i < node->child_count; i++) {
        assert(next_of_label[children[i].label] == children[i].end);
        next_of_label[children[i].label] = 0;
    }
    return node;
}
