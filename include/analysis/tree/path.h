/*
 * A node's identity is its path of labels from the root. Unlike a node id, a path outlives a
 * rebuild of the tree, so that is how a selection, an open branch and a focus are kept.
 */
#pragma once

#include "analysis/tree/tree.h"
#include "base/error.h"

typedef id_list label_path;

/* The hash of the empty path differs by direction, so that one table can serve both. */
static inline uint64_t path_hash_of_root(const struct tree *tree)
{
    return tree->inverted != NULL;
}

static inline uint64_t path_hash_extend(const struct tree *tree, uint64_t hash, label_id label)
{
    return hash_mix(hash, label_get(tree->labels, label)->hash);
}

/* Replaces the path's content. */
void path_of_node(const struct tree *tree, node_id node, label_path *path);

/*
 * The node of the path or, if the tree lacks it, of its longest prefix there. Starts from the
 * longest prefix in the tree's path cache, and caches each further step.
 */
node_id path_find(struct tree *tree, const label_path *path);

/*
 * Paths as text: names with `;` between them, `\;` for a semicolon and `\\` for a backslash.
 * A name may be full, shortened, or without its parameters; `NAME@MODULE` tells twins apart.
 */

/* The shortest of these forms that names the node alone; NULL for the root. The caller frees it. */
char *path_format(struct tree *tree, node_id node);

/*
 * Top-down, a path that does not lead from the root may start at any depth. NO_ID, with an error
 * that lists the choices, if there is no such node or more than one.
 */
node_id path_parse(struct tree *tree, const char *text, struct error *error);
