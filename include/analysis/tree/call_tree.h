/*
 * The shape of the top-down tree: stacks merged by label, without any weights.
 *
 * Nodes are in depth-first order, so parent[n] < n and n's subtree is the range [n, end[n]).
 * A node at which sites end has a slot. Slots are in the same order, so a subtree's slots are the
 * range [first_slot[n], first_slot[end[n]]), and its total is a difference of two prefix sums.
 * Every node but the root has a slot in its subtree. For main;load, main;save and main;load;grow:
 *
 *     node         0 root   1 main   2 load   3 grow   4 save   5
 *     end          5        5        4        4        5
 *     first_slot   0        0        0        1        2        3
 */
#pragma once

#include "analysis/shaping/code_kinds.h"
#include "model/site_table.h"

typedef uint32_t node_id;
typedef uint32_t slot_id;

/* Stands above the outermost frames, and has no slot. */
#define ROOT_NODE ((node_id)0)

struct call_tree {
    uint32_t node_count;
    node_id *parent;
    node_id *end;
    label_id *label;
    slot_id *first_slot; /* one more than there are nodes */

    uint32_t slot_count;
    node_id *node_of_slot;

    uint32_t site_count;
    slot_id *slot_of_site; /* NO_ID for a site that a filter has dropped */

    bool has_folded_runtime; /* whether that cut any stack short */
};

struct call_tree_options {
    bool has_full_stacks; /* otherwise each stack starts at its innermost entry */
    bool folds_runtime;   /* a stack ends at its innermost frame of the user's own, if it has one */
    bool has_lines;       /* nodes are lines rather than functions */

    /* By label, lines included; NULL if nothing folds. Named allocators always do. */
    const enum code_kind *kinds;
};

/* Expands inlined frames. */
struct call_tree *call_tree_build(const struct site_table *sites, struct labels *labels,
                                  struct call_tree_options options);
void call_tree_free(struct call_tree *tree);

/* NO_ID for a dropped site. */
static inline node_id call_tree_node_of_site(const struct call_tree *tree, site_id site)
{
    slot_id slot = tree->slot_of_site[site];
    return slot == NO_ID ? NO_ID : tree->node_of_slot[slot];
}
