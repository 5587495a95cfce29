#include "tree_draft.h"

#include <assert.h>
#include <string.h>

static uint32_t *resize_column(uint32_t *column, size_t count)
{
    return memory_resize(column, count, sizeof *column);
}

void draft_reserve(struct tree_draft *draft, size_t capacity)
{
    draft->capacity = capacity;
    draft->parent = resize_column(draft->parent, capacity);
    draft->label = resize_column(draft->label, capacity);
    draft->first_child = resize_column(draft->first_child, capacity);
    draft->next_sibling = resize_column(draft->next_sibling, capacity);
}

void draft_init(struct tree_draft *draft, size_t expected_count)
{
    *draft = (struct tree_draft){ 0 };
    draft_reserve(draft, expected_count + 1);
    draft_add_node(draft, NO_ID, LABEL_ROOT, NO_ID);
}

node_id draft_unlisted_child(struct tree_draft *draft, node_id parent, label_id label)
{
    uint64_t hash = hash_pair(parent, label);
    struct id_probe probe = id_table_probe(&draft->unlisted_children, hash);
    while (id_probe_next(&probe))
        if (draft->parent[probe.id] == parent && draft->label[probe.id] == label)
            return probe.id;

    node_id child = draft_add_node(draft, parent, label, NO_ID);
    id_table_insert(&draft->unlisted_children, hash, child);
    return child;
}

/* Counts the nodes that lead to a site: in each node's subtree, and in its later siblings'. */
static void measure_subtrees(const struct tree_draft *draft, const node_id *node_of_site,
                             uint32_t site_count, uint32_t *sizes, uint32_t *sizes_after)
{
    memset(sizes, 0, draft->count * sizeof *sizes);
    sizes[ROOT_NODE] = 1;
    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] != NO_ID)
            sizes[node_of_site[site]] = 1;

    for (node_id node = draft->count - 1; node > ROOT_NODE; node--) {
        uint32_t *above = &sizes[draft->parent[node]];
        uint32_t so_far = MAX(*above, 1);
        sizes_after[node] = so_far - 1;
        if (sizes[node] > 0)
            *above = so_far + sizes[node];
    }
}

/* Overwrites those counts with each node's id in depth-first order, or NO_ID, and with its end. */
static void number_nodes(const struct tree_draft *draft, uint32_t *sizes, uint32_t *sizes_after)
{
    node_id *new_ids = sizes;
    node_id *ends = sizes_after;
    ends[ROOT_NODE] = sizes[ROOT_NODE];
    new_ids[ROOT_NODE] = ROOT_NODE;
    for (node_id node = ROOT_NODE + 1, count = draft->count; node < count; node++) {
        ends[node] = ends[draft->parent[node]] - sizes_after[node];
        new_ids[node] = sizes[node] > 0 ? ends[node] - sizes[node] : NO_ID;
    }
}

static void reorder(const uint32_t *column, uint32_t count, const node_id *new_ids, uint32_t *moved)
{
    for (node_id node = ROOT_NODE; node < count; node++)
        if (new_ids[node] != NO_ID)
            moved[new_ids[node]] = column[node];
}

static void find_parents(struct call_tree *tree)
{
    tree->parent[ROOT_NODE] = NO_ID;
    for (node_id node = ROOT_NODE, count = tree->node_count; node < count; node++)
        for (node_id child = node + 1, end = tree->end[node]; child < end; child = tree->end[child])
            tree->parent[child] = node;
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
    id_table_free(&draft->unlisted_children);

    /* Each step writes to a column that the steps before it have done with. */
    struct call_tree *tree = NEW(struct call_tree);
    node_id *new_ids = draft->first_child;
    node_id *ends = draft->next_sibling;
    measure_subtrees(draft, node_of_site, site_count, new_ids, ends);
    number_nodes(draft, new_ids, ends);
    size_t count = tree->node_count = ends[ROOT_NODE];

    tree->label = resize_column(draft->parent, count);
    reorder(draft->label, draft->count, new_ids, tree->label);
    tree->end = resize_column(draft->label, count);
    reorder(ends, draft->count, new_ids, tree->end);
    tree->parent = resize_column(ends, count);
    find_parents(tree);

    for (site_id site = 0; site < site_count; site++)
        if (node_of_site[site] != NO_ID)
            node_of_site[site] = new_ids[node_of_site[site]];
    tree->first_slot = resize_column(new_ids, count + 1);
    memset(tree->first_slot, 0, (count + 1) * sizeof *tree->first_slot);
    *draft = (struct tree_draft){ 0 };
    tree->site_count = site_count;
    tree->slot_of_site = node_of_site;
    assign_slots(tree);
    return tree;
}
