#include "tree_draft.h"

#include <assert.h>
#include <string.h>

void draft_init(struct tree_draft *draft)
{
    *draft = (struct tree_draft){ 0 };
    draft_add_node(draft, NO_ID, LABEL_ROOT);
}

node_id draft_later_child(struct tree_draft *draft, node_id parent, label_id label)
{
    uint64_t hash = hash_pair(parent, label);
    struct id_probe probe = id_table_probe(&draft->later_children, hash);
    while (id_probe_next(&probe)) {
        const struct draft_node *node = &draft->nodes.items[probe.id];
        if (node->parent == parent && node->label == label)
            return probe.id;
    }

    node_id child = draft_add_node(draft, parent, label);
    id_table_insert(&draft->later_children, hash, child);
    return child;
}

static void measure_subtrees(struct tree_draft *draft, const node_id *node_of_site,
                             uint32_t site_count)
{
    struct draft_node *nodes = draft->nodes.items;
    ARRAY_EACH (node, draft->nodes)
        node->size = 0;
    nodes[ROOT_NODE].size = 1;
    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] != NO_ID)
            nodes[node_of_site[site]].size = 1;

    for (node_id node = (node_id)draft->nodes.count - 1; node > ROOT_NODE; node--) {
        struct draft_node *parent = &nodes[nodes[node].parent];
        if (nodes[node].size > 0)
            parent->size = MAX(parent->size, 1) + nodes[node].size;
    }
}

/*
 * Copies the nodes in depth-first order, and overwrites each size with its node's new id.
 * A parent's `end` starts just after it and grows by each child's size: it is the next child's id.
 */
static void order_nodes(struct call_tree *tree, struct tree_draft *draft)
{
    struct draft_node *nodes = draft->nodes.items;
    tree->node_count = nodes[ROOT_NODE].size;
    tree->parent = memory_resize(NULL, tree->node_count, sizeof *tree->parent);
    tree->end = memory_resize(NULL, tree->node_count, sizeof *tree->end);
    tree->label = memory_resize(NULL, tree->node_count, sizeof *tree->label);
    tree->parent[ROOT_NODE] = NO_ID;
    tree->end[ROOT_NODE] = ROOT_NODE + 1;
    tree->label[ROOT_NODE] = LABEL_ROOT;

    nodes[ROOT_NODE].new_id = ROOT_NODE;
    for (node_id node = ROOT_NODE + 1; node < draft->nodes.count; node++) {
        struct draft_node made = nodes[node];
        if (made.size == 0)
            continue;
        assert(made.parent < node);
        node_id parent = nodes[made.parent].new_id;
        node_id id = tree->end[parent];
        tree->end[parent] = id + made.size;
        tree->parent[id] = parent;
        tree->end[id] = id + 1;
        tree->label[id] = made.label;
        nodes[node].new_id = id;
    }
    assert(tree->end[ROOT_NODE] == tree->node_count);
}

/* On entry slot_of_site holds each site's node, and first_slot is zeroed. */
static void assign_slots(struct call_tree *tree)
{
    for (site_id site = 0; site < tree->site_count; site++)
        if (tree->slot_of_site[site] != NO_ID)
            tree->first_slot[tree->slot_of_site[site]] = 1;

    tree->node_of_slot = memory_resize(NULL, (size_t)MIN(tree->node_count, tree->site_count) + 1,
                                       sizeof *tree->node_of_slot);
    for (node_id node = 0; node <= tree->node_count; node++) {
        uint32_t has_slot = tree->first_slot[node];
        tree->first_slot[node] = tree->slot_count;
        tree->node_of_slot[tree->slot_count] = node;
        tree->slot_count += has_slot;
    }
    assert(tree->first_slot[ROOT_NODE + 1] == 0 && tree->slot_count <= tree->site_count);

    for (site_id site = 0; site < tree->site_count; site++)
        if (tree->slot_of_site[site] != NO_ID)
            tree->slot_of_site[site] = tree->first_slot[tree->slot_of_site[site]];
}

struct call_tree *draft_finish(struct tree_draft *draft, node_id *node_of_site, uint32_t site_count)
{
    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] == ROOT_NODE)
            node_of_site[site] = draft_child(draft, ROOT_NODE, LABEL_NO_STACK);
    id_table_free(&draft->later_children);

    struct call_tree *tree = NEW(struct call_tree);
    measure_subtrees(draft, node_of_site, site_count);
    order_nodes(tree, draft);
    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] != NO_ID)
            node_of_site[site] = draft->nodes.items[node_of_site[site]].new_id;

    /* Clearing the draft's pages takes a tenth of the time that new ones would. */
    size_t count = (size_t)tree->node_count + 1;
    tree->first_slot = memory_resize(draft->nodes.items, count, sizeof *tree->first_slot);
    memset(tree->first_slot, 0, count * sizeof *tree->first_slot);
    *draft = (struct tree_draft){ 0 };
    tree->site_count = site_count;
    tree->slot_of_site = node_of_site;
    assign_slots(tree);
    return tree;
}
