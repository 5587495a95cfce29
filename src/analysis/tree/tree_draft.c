#include "tree_draft.h"

#include <assert.h>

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

/* For each node, how many nodes of its subtree lead to a site. */
static uint32_t *measure_subtrees(const struct tree_draft *draft, const node_id *node_of_site,
                                  uint32_t site_count)
{
    uint32_t *sizes = NEW_ARRAY(uint32_t, draft->nodes.count);
    sizes[ROOT_NODE] = 1;
    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] != NO_ID)
            sizes[node_of_site[site]] = 1;

    for (node_id node = (node_id)draft->nodes.count - 1; node > ROOT_NODE; node--) {
        uint32_t *parent_size = &sizes[draft->nodes.items[node].parent];
        if (sizes[node] > 0)
            *parent_size = MAX(*parent_size, 1) + sizes[node];
    }
    return sizes;
}

/*
 * Copies the nodes in depth-first order, and overwrites each size with its node's new id.
 * A parent's `end` starts just after it and grows by each child's size: it is the next child's id.
 */
static void order_nodes(struct call_tree *tree, const struct tree_draft *draft, uint32_t *sizes)
{
    tree->node_count = sizes[ROOT_NODE];
    tree->parent = memory_resize(NULL, tree->node_count, sizeof *tree->parent);
    tree->end = memory_resize(NULL, tree->node_count, sizeof *tree->end);
    tree->label = memory_resize(NULL, tree->node_count, sizeof *tree->label);
    tree->parent[ROOT_NODE] = NO_ID;
    tree->end[ROOT_NODE] = ROOT_NODE + 1;
    tree->label[ROOT_NODE] = LABEL_ROOT;

    node_id *new_ids = sizes;
    new_ids[ROOT_NODE] = ROOT_NODE;
    for (node_id node = ROOT_NODE + 1; node < draft->nodes.count; node++) {
        if (sizes[node] == 0)
            continue;
        assert(draft->nodes.items[node].parent < node);
        node_id parent = new_ids[draft->nodes.items[node].parent];
        node_id id = tree->end[parent];
        tree->end[parent] += sizes[node];
        tree->parent[id] = parent;
        tree->end[id] = id + 1;
        tree->label[id] = draft->nodes.items[node].label;
        new_ids[node] = id;
    }
    assert(tree->end[ROOT_NODE] == tree->node_count);
}

/* On entry slot_of_site holds each site's node. */
static void assign_slots(struct call_tree *tree)
{
    tree->first_slot = NEW_ARRAY(slot_id, (size_t)tree->node_count + 1);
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
    uint32_t *new_ids = measure_subtrees(draft, node_of_site, site_count);
    order_nodes(tree, draft, new_ids);
    ARRAY_FREE(draft->nodes);
    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] != NO_ID)
            node_of_site[site] = new_ids[node_of_site[site]];
    free(new_ids);

    tree->site_count = site_count;
    tree->slot_of_site = node_of_site;
    assign_slots(tree);
    return tree;
}
