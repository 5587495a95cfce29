#include "analysis/bookmark.h"

#include "analysis/node_frame.h"

void bookmark_set(struct bookmark *bookmark, struct analysis *analysis, node_id node)
{
    path_of_node(analysis->tree, node, &bookmark->path);
    bookmark->is_inverted = analysis->query.is_inverted;
    struct node_witness witness = node_witness(analysis, node, (uint32_t)bookmark->path.count);
    bookmark->site = witness.site;
    bookmark->site_revision = analysis->site_revision;
    bookmark->frame = witness.frame;
}

struct bookmark bookmark_copy(const struct bookmark *bookmark)
{
    struct bookmark copy = { .is_inverted = bookmark->is_inverted,
                             .site = bookmark->site,
                             .site_revision = bookmark->site_revision,
                             .frame = bookmark->frame };
    ARRAY_EACH (label, bookmark->path)
        ARRAY_PUSH(copy.path, *label);
    return copy;
}

void bookmark_free(struct bookmark *bookmark)
{
    ARRAY_FREE(bookmark->path);
}

void bookmark_translate(struct bookmark *bookmark, const struct labels *from,
                        const struct labels *to)
{
    size_t kept = 0;
    for (; kept < bookmark->path.count; kept++) {
        label_id *label = &bookmark->path.items[kept];
        *label = labels_find(to, label_get(from, *label));
        if (*label == NO_ID)
            break;
    }
    bookmark->path.count = kept;
    bookmark->site = NO_ID;
    bookmark->frame = NULL;
}

/* The innermost node on the marked stack that has the label or stands for the marked frame. */
static node_id find_on_stack(struct analysis *analysis, const struct bookmark *bookmark,
                             label_id label)
{
    struct tree *tree = analysis->tree;
    const struct call_tree *shape = tree->shape;
    for (node_id node = call_tree_node_of_site(shape, bookmark->site); node != NO_ID;
         node = shape->parent[node])
        if (shape->label[node] == label ||
            (bookmark->frame && label_covers(tree->labels, shape->label[node], bookmark->frame)))
            return tree_node_on_path(tree, shape->slot_of_site[bookmark->site], node,
                                     analysis->descent);
    return NO_ID;
}

/* Bottom-up, a function that has costs of its own is at the top level. */
static node_id find_at_top_level(struct analysis *analysis, label_id label)
{
    node_id node = tree_child(analysis->tree, ROOT_NODE, label);
    struct weights *weights = analysis_weights(analysis, analysis->metric);
    return node != NO_ID && tree_weight(analysis->tree, weights, node).magnitude != 0 ? node
                                                                                      : NO_ID;
}

node_id bookmark_find(const struct bookmark *bookmark, struct analysis *analysis)
{
    struct tree *tree = analysis->tree;
    if (bookmark->path.count == 0)
        return ROOT_NODE;

    bool has_turned = bookmark->is_inverted != (tree->inverted != NULL);
    node_id nearest = has_turned ? ROOT_NODE : path_find(tree, &bookmark->path);
    if (tree_depth(tree, nearest) == bookmark->path.count)
        return nearest;

    label_id label = ARRAY_LAST(bookmark->path);
    node_id node = has_turned && tree->inverted ? find_at_top_level(analysis, label) : NO_ID;
    bool has_site = bookmark->site != NO_ID && bookmark->site_revision == analysis->site_revision;
    if (node == NO_ID && has_site)
        node = find_on_stack(analysis, bookmark, label);
    if (node != NO_ID || nearest != ROOT_NODE || !has_site)
        return node != NO_ID ? node : nearest;

    /* The function is gone, and so is the way to it: go to where its stack's cost went. */
    slot_id slot = tree->shape->slot_of_site[bookmark->site];
    return slot == NO_ID
               ? ROOT_NODE
               : tree_node_on_path(tree, slot, tree->shape->node_of_slot[slot], analysis->descent);
}
