#include "reshape.h"

#include <string.h>

enum {
    LONGEST_BLOCK = 64
};

/* The squeezed stack at hand, by depth, so that blocks compare as plain arrays. */
struct squeezer {
    struct reshape reshape;
    id_list depth_of_image;
    id_list nodes;
    id_list labels;
};

/* Makes the stack at hand that of an image. It has been that deep before, so the arrays have room.
 */
static void return_to(struct squeezer *squeezer, node_id image)
{
    size_t count = squeezer->depth_of_image.items[image] + 1;
    for (uint32_t depth = (uint32_t)count - 1;
         depth >= squeezer->nodes.count || squeezer->nodes.items[depth] != image; depth--) {
        struct draft_node node = squeezer->reshape.draft.nodes.items[image];
        squeezer->nodes.items[depth] = image;
        squeezer->labels.items[depth] = node.label;
        image = node.parent;
    }
    squeezer->nodes.count = count;
}

/* The length of the shortest block that ends at this depth and repeats the one before it, or 0. */
static uint32_t repeated_block(const label_id *labels, uint32_t depth)
{
    const label_id *last = &labels[depth];
    for (uint32_t length = 1; length <= MIN(depth / 2, LONGEST_BLOCK); length++) {
        const label_id *earlier = last - length;
        if (*earlier == *last && (length == 1 || earlier[-1] == last[-1]) &&
            memcmp(earlier + 1 - length, earlier + 1, length * sizeof *labels) == 0)
            return length;
    }
    return 0;
}

static node_id append(struct squeezer *squeezer, node_id above, label_id label)
{
    return_to(squeezer, above);
    uint32_t depth = (uint32_t)squeezer->nodes.count;
    ARRAY_EXTEND(squeezer->labels, (size_t)depth + 1, label);
    squeezer->labels.items[depth] = label;

    uint32_t repeated = repeated_block(squeezer->labels.items, depth);
    if (repeated > 0)
        return squeezer->nodes.items[depth - repeated];

    node_id image = draft_child(&squeezer->reshape.draft, above, label);
    ARRAY_EXTEND(squeezer->depth_of_image, (size_t)image + 1, depth);
    ARRAY_PUSH(squeezer->nodes, image);
    return image;
}

struct reshape squeeze_subtree(const struct call_tree *tree, node_id top)
{
    struct squeezer squeezer = { .reshape = reshape_start(tree) };
    ARRAY_PUSH(squeezer.depth_of_image, 0);
    ARRAY_PUSH(squeezer.nodes, ROOT_NODE);
    ARRAY_PUSH(squeezer.labels, LABEL_ROOT);

    node_id *image = squeezer.reshape.image;
    if (top != ROOT_NODE)
        image[tree->parent[top]] = ROOT_NODE;
    for (node_id node = MAX(top, ROOT_NODE + 1); node < tree->end[top]; node++)
        image[node] = append(&squeezer, image[tree->parent[node]], tree->label[node]);

    ARRAY_FREE(squeezer.depth_of_image);
    ARRAY_FREE(squeezer.nodes);
    ARRAY_FREE(squeezer.labels);
    return squeezer.reshape;
}

struct call_tree *reshape_squeeze(const struct call_tree *tree)
{
    struct reshape squeezed = squeeze_subtree(tree, ROOT_NODE);
    return reshape_finish(&squeezed);
}
