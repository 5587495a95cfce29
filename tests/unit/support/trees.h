/* Trees as text, and the naive answers that fast ones are compared with. */
#pragma once

#include "analysis/reports/listing.h"
#include "analysis/tree/path.h"
#include "folded.h"

/* The query's subtree, a "NAME TOTAL" line for each node, indented. The caller frees it. */
char *tree_as_text(const struct result *result);
char *listing_as_text(const struct result *result, const struct listing *listing);

/* The node of a path that must exist. */
node_id node_at(const struct result *result, const char *path);

/* The root and every other node, opened in random order. The caller frees the list. */
id_list all_nodes(struct tree *tree, struct random *random);

/* Applies a random direction, metric and cut, perhaps a rule, and perhaps a subtree. */
void apply_random_query(struct result *result, struct random *random);

/* A site's frames as the query cuts them, the innermost first. The caller frees the list. */
typedef ARRAY(struct frame) frame_list;
frame_list naive_frames(const struct result *result, site_id site);

/* A site's whole path in the query's direction. The caller frees it. */
label_path naive_path(const struct result *result, site_id site);

/* Whether the site's path starts with the node's. */
bool naive_is_under(const struct result *result, site_id site, node_id node);
