/*
 * The bottom-up tree, after the Firefox Profiler's. A node stands for all the slots whose paths end
 * in its functions. Sorted by their paths read from the leaf upwards, those slots are one range.
 * The sort is a radix sort that advances by one function, inside one range, when a node is opened.
 *
 *     position   path                   open the root   open alloc   open grow
 *     0          main;load;alloc        alloc [0,3)     load [0,1)
 *     1          main;grow;alloc                        grow [1,3)   main [1,2)
 *     2          main;load;grow;alloc                                load [2,3)
 */
#pragma once

#include "analysis/tree/call_tree.h"

/* The range and the set of slots in it never change; their order does. */
struct inverted_node {
    node_id parent;
    label_id label;
    uint32_t begin;
    uint32_t end;
    node_id first_child; /* NO_ID until opened; children are consecutive, in label order */
    uint32_t child_count;
};

struct inverted_tree {
    const struct call_tree *shape;
    ARRAY(struct inverted_node) nodes;
    slot_id *order;  /* by position */
    uint32_t *rank;  /* by slot: order[rank[slot]] == slot */
    node_id *cursor; /* by position: the top-down node whose label sorts that path next */

    /* Scratch for opening. The counts are all zero between calls. */
    uint32_t *count_of_label;
    struct inverted_entry *moved;
};

struct inverted_tree *inverted_tree_new(const struct call_tree *shape, size_t label_count);
void inverted_tree_free(struct inverted_tree *tree);

/* Makes a node's children if they do not exist yet. The result is valid until the next call. */
const struct inverted_node *inverted_tree_open(struct inverted_tree *tree, node_id id);
