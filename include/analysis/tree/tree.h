/*
 * A call tree in one direction, top-down or inverted, behind one set of questions.
 * Asking may open inverted nodes, so their ids depend on the order of asking: keep paths instead.
 */
#pragma once

#include "analysis/tree/weights.h"
#include "base/progress.h"

struct tree {
    struct labels *labels;
    const struct call_tree *shape;
    struct inverted_tree *inverted; /* NULL for top-down */
    struct id_table path_cache;     /* path.h: from the hash of a path to its node */
};

struct tree *tree_new(struct labels *labels, const struct call_tree *shape, bool is_inverted);
void tree_free(struct tree *tree);

label_id tree_label(const struct tree *tree, node_id node);

/* NO_ID for the root. */
node_id tree_parent(const struct tree *tree, node_id node);

/* The number of steps up to the root. */
uint32_t tree_depth(const struct tree *tree, node_id node);

/* Replaces the list's content by all the node's children, in no useful order. */
void tree_children(struct tree *tree, node_id node, id_list *children);

/* NO_ID if there is none. */
node_id tree_child(struct tree *tree, node_id node, label_id label);

struct weight tree_weight(const struct tree *tree, struct weights *weights, node_id node);

/* The cost in the function itself. Inverted, only the top level has any. */
int64_t tree_self(const struct tree *tree, struct weights *weights, node_id node);

/* The children with a magnitude in `presence`, by falling absolute total in `weights`. */
void tree_sorted_children(struct tree *tree, node_id node, struct weights *weights,
                          struct weights *presence, id_list *children);

/* Whether a slot's costs count towards a node. Those of NO_ID never do. */
bool tree_holds_slot(const struct tree *tree, node_id node, slot_id slot);

/* The slots that count towards a node are tree_slot_at(begin) to tree_slot_at(end - 1). */
struct slot_range {
    uint32_t begin;
    uint32_t end;
};

struct slot_range tree_slots(const struct tree *tree, node_id node);
slot_id tree_slot_at(const struct tree *tree, uint32_t position);

/*
 * The node of this tree that shows `through`, a top-down node on the path to `slot`. If the search
 * is cancelled, an ancestor of it.
 */
node_id tree_node_on_path(struct tree *tree, slot_id slot, node_id through,
                          const struct progress *progress);
