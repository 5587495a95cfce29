/*
 * A place in the tree that can be found again under another query. The path finds it while the
 * tree keeps its direction and shape; otherwise one of its stacks shows what became of it.
 */
#pragma once

#include "analysis/browsing/place.h"
#include "analysis/engine/result.h"
#include "analysis/tree/path.h"

/* A zeroed bookmark marks the root. */
struct bookmark {
    label_path path;
    bool is_inverted;
    site_id site;              /* the heaviest under the node; NO_ID when unknown */
    struct origin sites;       /* among which it was chosen */
    const struct frame *frame; /* the node's on that stack; may be NULL */
};

void bookmark_set(struct bookmark *bookmark, const struct result *result, node_id node);
struct bookmark bookmark_copy(const struct bookmark *bookmark);
void bookmark_free(struct bookmark *bookmark);

/* It comes back as far as the source has its functions. */
void bookmark_walk(struct bookmark *bookmark, struct place_walk *walk);

/* The marked node, else one of the same function, else the nearest ancestor that is left. */
node_id bookmark_find(const struct bookmark *bookmark, const struct result *result,
                      const struct progress *progress);

/*
 * What a node has become in a result whose trace has the same sites under other names. NO_ID if
 * its code is no longer shown, as when it turns out to lie above main.
 */
node_id node_after_renaming(const struct result *old, node_id node, const struct result *fresh,
                            const struct progress *progress);
