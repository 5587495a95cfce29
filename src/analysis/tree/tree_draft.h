/* A call tree while it grows: nodes in the order of their making, a parent before its children. */
#pragma once

#include "analysis/tree/call_tree.h"

struct draft_node {
    node_id parent;
    label_id label;
    union {
        node_id first_child; /* most nodes have no other, and so never reach the hash table */

        /* What draft_finish keeps here instead, one after the other. */
        uint32_t size; /* how many nodes of the subtree lead to a site */
        node_id new_id;
    };
};

struct tree_draft {
    ARRAY(struct draft_node) nodes;
    struct id_table later_children;
};

void draft_init(struct tree_draft *draft);
node_id draft_later_child(struct tree_draft *draft, node_id parent, label_id label);

static inline node_id draft_add_node(struct tree_draft *draft, node_id parent, label_id label)
{
    ARRAY_PUSH(draft->nodes, (struct draft_node){ parent, label, .first_child = NO_ID });
    return (node_id)draft->nodes.count - 1;
}

/* The parent's child with this label, made if need be. */
static inline node_id draft_child(struct tree_draft *draft, node_id parent, label_id label)
{
    node_id child = draft->nodes.items[parent].first_child;
    if (child == NO_ID) {
        child = draft_add_node(draft, parent, label);
        draft->nodes.items[parent].first_child = child;
        return child;
    }
    return draft->nodes.items[child].label == label ? child
                                                    : draft_later_child(draft, parent, label);
}

/*
 * Consumes the draft and `node_of_site`, in which NO_ID drops a site. Sites at the root move to a
 * "(no stack)" node, and nodes that lead to no site are left out.
 */
struct call_tree *draft_finish(struct tree_draft *draft, node_id *node_of_site,
                               uint32_t site_count);
