/*
 * Each node is appended to what its parent has become. If the stack then ends in the same block
 * twice, it falls back to the end of the first, and goes on from there:
 *
 *     read      a   b     a       b     c
 *     becomes   a   a;b   a;b;a   a;b   a;b;c
 */
#include "reshape.h"

#include "model/repeats.h"

#include <assert.h>

/* The squeezed stack at hand, by depth, so that blocks compare as plain arrays. */
struct squeezer {
    struct reshape reshape;
    id_list depth_of_image;
    id_list nodes;
    id_list labels;
};

/*
 * Loads the stack that ends at a node of the new tree, rewriting only the depths that differ.
 * The arrays have room, since they held that stack when the node was made.
 */
static void return_to(struct squeezer *squeezer, node_id image)
{
    size_t count = squeezer->depth_of_image.items[image] + 1;
    for (uint32_t depth = (uint32_t)count - 1;
         depth >= squeezer->nodes.count || squeezer->nodes.items[depth] != image; depth--) {
        squeezer->nodes.items[depth] = image;
        squeezer->labels.items[depth] = squeezer->reshape.draft.label[image];
        image = squeezer->reshape.draft.parent[image];
    }
    squeezer->nodes.count = count;
}

static node_id append(struct squeezer *squeezer, node_id above, label_id label)
{
    return_to(squeezer, above);
    assert(ARRAY_LAST(squeezer->nodes) == above);
    uint32_t depth = (uint32_t)squeezer->nodes.count;
    ARRAY_EXTEND(squeezer->labels, (size_t)depth + 1, label);
    squeezer->labels.items[depth] = label;

    uint32_t repeated = repeated_block(squeezer->labels.items + 1, depth);
    if (repeated > 0)
        return squeezer->nodes.items[depth - repeated];

    node_id image = draft_child(&squeezer->reshape.draft, above, label);
    ARRAY_EXTEND(squeezer->depth_of_image, (size_t)image + 1, depth);
    ARRAY_PUSH(squeezer->nodes, image);
    return image;
}

struct reshape squeeze_subtree(const struct call_tree *tree, node_id top,
                               const struct progress *progress)
{
    struct squeezer squeezer = { .reshape = reshape_start(tree) };
    ARRAY_PUSH(squeezer.depth_of_image, 0);
    ARRAY_PUSH(squeezer.nodes, ROOT_NODE);
    ARRAY_PUSH(squeezer.labels, LABEL_ROOT);

    node_id *image = squeezer.reshape.image;
    if (top != ROOT_NODE)
        image[tree->parent[top]] = ROOT_NODE;
    for (node_id node = MAX(top, ROOT_NODE + 1);
         node < tree->end[top] && !progress_is_cancelled(progress); node++)
        image[node] = append(&squeezer, image[tree->parent[node]], tree->label[node]);

    ARRAY_FREE(squeezer.depth_of_image);
    ARRAY_FREE(squeezer.nodes);
    ARRAY_FREE(squeezer.labels);
    return squeezer.reshape;
}

struct call_tree *reshape_squeeze(const struct call_tree *tree)
{
    struct reshape squeezed = squeeze_subtree(tree, ROOT_NODE, NULL);
    return reshape_finish(&squeezed);
}
