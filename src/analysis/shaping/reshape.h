/*
 * Transforms as functions from a call tree to a new one. What a stack becomes follows from what its
 * parent became, so each is one pass over the nodes.
 */
#pragma once

#include "../tree/tree_draft.h"
#include "base/progress.h"
#include "query/shaping.h"

/* A new tree, and for each node of the old one its image there: NO_ID drops the node's sites. */
struct reshape {
    const struct call_tree *old;
    struct tree_draft draft;
    node_id *image;
};

struct reshape reshape_start(const struct call_tree *old);
struct call_tree *reshape_finish(struct reshape *reshape);

/* By label, whether a transform's pattern is aimed at it; NULL on failure. */
bool *match_labels(struct labels *labels, const struct transform *transform, struct error *error);

/* `matches` says for each label whether the transform is aimed at it. */
struct call_tree *reshape_focus(const struct call_tree *tree, const bool *matches);
struct call_tree *reshape_merge(const struct call_tree *tree, const bool *matches);
struct call_tree *reshape_collapse(const struct call_tree *tree, const bool *matches);

/* Gives each label the one in `groups`, or leaves it for NO_ID. Runs of one group merge. */
struct call_tree *reshape_group(const struct call_tree *tree, const label_id *groups);

/* Drops a block of up to 64 frames that repeats the block before it: A B A B C becomes A B C. */
struct call_tree *reshape_squeeze(const struct call_tree *tree);

/* The same, unfinished, from `top` on. Only the nodes under it get an image, unless cancelled. */
struct reshape squeeze_subtree(const struct call_tree *tree, node_id top,
                               const struct progress *progress);

/* `tails` gives each label's class or module, or is NULL for the filter alone. */
struct call_tree *reshape_interest(const struct call_tree *tree, const struct labels *labels,
                                   const struct interest *interest, const label_id *tails);

/* Puts each stack under the value that its track has for a key. NULL if no track has the key. */
struct call_tree *reshape_under_tag(const struct call_tree *tree, const struct site_table *sites,
                                    struct labels *labels, const char *name, struct error *error);

/*
 * The tree for a shaping; NULL on failure. `earlier`, the tree for `earlier_shaping` or NULL, saves
 * work when the shaping only adds transforms to that one.
 */
struct call_tree *shape_tree(const struct site_table *sites, struct labels *labels,
                             const struct shaping *shaping, const struct call_tree *earlier,
                             const struct shaping *earlier_shaping, struct progress *progress,
                             struct error *error);
