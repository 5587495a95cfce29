/*
 * A call tree while it grows: nodes in the order of their making, a parent before its children.
 * New pages cost more than the work done on them, so the finished tree takes over the four columns.
 */
#pragma once

#include "analysis/tree/call_tree.h"

/* Siblings were mostly made close together, so a short list beats a hash table's cache misses. */
enum {
    MOST_LISTED_CHILDREN = 8
};

struct tree_draft {
    uint32_t count;
    size_t capacity;
    node_id *parent;
    label_id *label;
    node_id *first_child; /* these two end in NO_ID */
    node_id *next_sibling;
    struct id_table unlisted_children;
};

/* It grows past the expected count if it must. */
void draft_init(struct tree_draft *draft, size_t expected_count);
void draft_reserve(struct tree_draft *draft, size_t capacity);
node_id draft_unlisted_child(struct tree_draft *draft, node_id parent, label_id label);

static inline node_id draft_add_node(struct tree_draft *draft, node_id parent, label_id label,
                                     node_id next_sibling)
{
    if (draft->count == draft->capacity)
        draft_reserve(draft, 2 * draft->capacity);
    node_id node = draft->count++;
    draft->parent[node] = parent;
    draft->label[node] = label;
    draft->first_child[node] = NO_ID;
    draft->next_sibling[node] = next_sibling;
    return node;
}

/* The parent's child with this label, made if need be. A listed one moves to the front. */
static inline node_id draft_child(struct tree_draft *draft, node_id parent, label_id label)
{
    node_id first = draft->first_child[parent];
    unsigned listed = 0;
    for (node_id child = first, previous = NO_ID; child != NO_ID; listed++) {
        if (draft->label[child] == label) {
            if (previous != NO_ID) {
                draft->next_sibling[previous] = draft->next_sibling[child];
                draft->next_sibling[child] = first;
                draft->first_child[parent] = child;
            }
            return child;
        }
        previous = child;
        child = draft->next_sibling[child];
    }
    if (listed == MOST_LISTED_CHILDREN)
        return draft_unlisted_child(draft, parent, label);

    node_id child = draft_add_node(draft, parent, label, first);
    draft->first_child[parent] = child;
    return child;
}

/*
 * Consumes the draft and `node_of_site`, in which NO_ID drops a site. Sites at the root move to a
 * "(no stack)" node, and nodes that lead to no site are left out.
 */
struct call_tree *draft_finish(struct tree_draft *draft, node_id *node_of_site,
                               uint32_t site_count);
