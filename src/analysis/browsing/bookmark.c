#include "analysis/browsing/bookmark.h"

#include "analysis/tree/node_frame.h"
#include "model/naming/call_site.h"

void bookmark_set(struct bookmark *bookmark, const struct result *result, node_id node)
{
    path_of_node(result->tree, node, &bookmark->path);
    bookmark->is_inverted = result->query.is_inverted;
    struct node_witness witness = node_witness(result, node, (uint32_t)bookmark->path.count);
    bookmark->site = witness.site;
    bookmark->sites = result_origin(result, FROM_SITES);
    bookmark->frame = witness.frame;
}

struct bookmark bookmark_copy(const struct bookmark *bookmark)
{
    struct bookmark copy = *bookmark;
    copy.path = (label_path){ 0 };
    ARRAY_EACH (label, bookmark->path)
        ARRAY_PUSH(copy.path, *label);
    return copy;
}

void bookmark_free(struct bookmark *bookmark)
{
    ARRAY_FREE(bookmark->path);
}

void bookmark_walk(struct bookmark *bookmark, struct place_walk *walk)
{
    label_path *path = &bookmark->path;
    bookmark->is_inverted = place_flag(walk, "inverted", bookmark->is_inverted);
    size_t depth = place_length(walk, "depth", path->count);
    ARRAY_EXTEND(*path, depth, NO_ID);
    for (path->count = 0; path->count < depth; path->count++) {
        label_id *step = &path->items[path->count];
        *step = place_label(walk, "step", *step);
        if (*step == NO_ID)
            break;
    }
    if (walk->errand != ERRAND_TAKE) {
        bookmark->site = NO_ID;
        bookmark->frame = NULL;
    }
}

/* The innermost node on the marked stack that has the label or stands for the marked frame. */
static node_id find_on_stack(const struct result *result, const struct bookmark *bookmark,
                             label_id label, const struct progress *progress)
{
    struct tree *tree = result->tree;
    const struct call_tree *shape = tree->shape;
    for (node_id node = call_tree_node_of_site(shape, bookmark->site); node != NO_ID;
         node = shape->parent[node])
        if (shape->label[node] == label ||
            (bookmark->frame && label_covers(tree->labels, shape->label[node], bookmark->frame)))
            return tree_node_on_path(tree, shape->slot_of_site[bookmark->site], node, progress);
    return NO_ID;
}

/* Bottom-up, a function that has costs of its own is at the top level. */
static node_id find_at_top_level(const struct result *result, label_id label)
{
    node_id node = tree_child(result->tree, ROOT_NODE, label);
    struct weights *weights = result_weights(result, result->metric);
    return node != NO_ID && tree_weight(result->tree, weights, node).magnitude != 0 ? node : NO_ID;
}

node_id bookmark_find(const struct bookmark *bookmark, const struct result *result,
                      const struct progress *progress)
{
    struct tree *tree = result->tree;
    if (bookmark->path.count == 0)
        return ROOT_NODE;

    bool has_turned = bookmark->is_inverted != (tree->inverted != NULL);
    node_id nearest = has_turned ? ROOT_NODE : path_find(tree, &bookmark->path);
    if (tree_depth(tree, nearest) == bookmark->path.count)
        return nearest;

    label_id label = ARRAY_LAST(bookmark->path);
    node_id node = has_turned && tree->inverted ? find_at_top_level(result, label) : NO_ID;
    bool has_site = bookmark->site != NO_ID && result_has_origin(result, &bookmark->sites);
    if (node == NO_ID && has_site)
        node = find_on_stack(result, bookmark, label, progress);
    if (node != NO_ID || nearest != ROOT_NODE || !has_site)
        return node != NO_ID ? node : nearest;

    /* The function is gone, and so is the way to it: go to where its stack's cost went. */
    slot_id slot = tree->shape->slot_of_site[bookmark->site];
    return slot == NO_ID ? ROOT_NODE
                         : tree_node_on_path(tree, slot, tree->shape->node_of_slot[slot], progress);
}

/* NO_ID unless the whole path is there, and means the same: rows without a name are all alike. */
static node_id find_by_names(const struct result *old, node_id node, const struct result *fresh)
{
    label_path path = { 0 };
    path_of_node(old->tree, node, &path);
    bool is_whole = true;
    ARRAY_EACH (step, path) {
        const struct label *label = label_get(old->labels, *step);
        *step = labels_find(fresh->labels, label);
        is_whole &=
            *step != NO_ID && (label->function == NO_ID ||
                               old->trace->functions.items[label->function].name != NO_STRING);
    }
    node_id found = is_whole ? path_find(fresh->tree, &path) : NO_ID;
    is_whole = is_whole && tree_depth(fresh->tree, found) == path.count;
    ARRAY_FREE(path);
    return is_whole ? found : NO_ID;
}

/* Of the frames that are now at a frame's address, the one of its name, or else the outermost. */
static const struct frame *renamed_frame(const struct result *old, struct node_witness witness,
                                         const struct result *fresh)
{
    uint64_t address = trace_location_of_frame(old->trace, witness.frame)->address;
    label_id name = labels_find(
        fresh->labels, label_get(old->labels, old->labels->of_function[witness.frame->function]));
    const struct frame *found = NULL;
    struct frame_walk walk = site_walk_frames(fresh->sites, witness.site);
    for (const struct frame *frame; (frame = frame_walk_next(&walk));) {
        if (trace_location_of_frame(fresh->trace, frame)->address != address)
            continue;
        found = frame;
        if (fresh->labels->of_function[frame->function] == name)
            break;
    }
    return found;
}

/* Pairs nodes with frames from the innermost outwards, as a name may come more than once. */
static node_id find_frame(const struct result *result, site_id site, const struct frame *wanted,
                          const struct progress *progress)
{
    const struct call_tree *shape = result->tree->shape;
    struct frame_walk walk = site_walk_frames(result->sites, site);
    for (node_id node = call_tree_node_of_site(shape, site); node != NO_ID && node != ROOT_NODE;
         node = shape->parent[node]) {
        struct frame_walk passed = walk;
        const struct frame *shown = frame_of_label(&walk, result->labels, shape->label[node]);

        /* A frame that has no node, having been folded or merged, went to the next that has. */
        for (const struct frame *frame = NULL; frame != shown;)
            if ((frame = frame_walk_next(&passed)) == wanted)
                return tree_node_on_path(result->tree, shape->slot_of_site[site], node, progress);
    }
    return NO_ID;
}

node_id node_after_renaming(const struct result *old, node_id node, const struct result *fresh,
                            const struct progress *progress)
{
    node_id found = find_by_names(old, node, fresh);
    if (found != NO_ID)
        return found;

    struct node_witness witness = node_witness(old, node, tree_depth(old->tree, node));
    const struct frame *frame = witness.frame && witness.site < fresh->sites->count
                                    ? renamed_frame(old, witness, fresh)
                                    : NULL;
    return frame ? find_frame(fresh, witness.site, frame, progress) : NO_ID;
}
