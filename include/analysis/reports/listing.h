/* The query's subtree as rows for an export: depth-first, heaviest first, without zeros. */
#pragma once

#include "analysis/engine/result.h"

/*
 * An inverted tree can have as many nodes as all its stacks have frames, and listing even a narrow
 * one visits those frames. For a recursion that allocates at each level, that is its depth squared.
 */
enum {
    INVERTED_LISTING_LIMIT = 5 * 1000 * 1000,
    INVERTED_FRAME_LIMIT = 200 * 1000 * 1000,
};

struct listing_limits {
    uint32_t levels;    /* 0 for all */
    double min_percent; /* of the subtree */
};

struct listing_row {
    node_id node;
    uint32_t depth; /* 0 at the top of the listing */
    uint32_t listed_children;
    uint32_t pruned_children;
    int64_t pruned;      /* their total */
    int64_t rest;        /* the node's total less that of its listed children */
    int64_t rest_before; /* in a diff, what the stacks of that rest cost in the base */
};

struct listing {
    struct listing_row root; /* stands above the rows of depth 0 */
    ARRAY(struct listing_row) rows;
    uint32_t top_depth; /* tree_depth of the rows of depth 0 */
    int64_t pruned;     /* in all */
    size_t pruned_branches;
};

/* The listing must be freed even after a failure. */
bool listing_make(struct listing *listing, const struct result *result,
                  struct listing_limits limits, struct progress *progress, struct error *error);
void listing_free(struct listing *listing);
