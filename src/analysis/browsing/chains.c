#include "analysis/browsing/chains.h"

#include "analysis/tree/node_frame.h"
#include "model/names/runtime.h"

enum {
    LEAST_GLUE_STEPS = 2,
    LEAST_STEPS = 4, /* a shorter run reads better with its source lines */
    MOST_STEPS = 99, /* bounds the work for one row */
    MOST_SIDE_NODES = 200,
    CRUMBS_PER_WHOLE = 100,
};

struct link {
    node_id node;
    uint32_t depth;
};

static int64_t magnitude_of(const struct result *result, node_id node)
{
    return tree_weight(result->tree, result_weights(result, result->metric), node).magnitude;
}

static const char *name_of(const struct result *result, node_id node)
{
    return label_get(result->labels, tree_label(result->tree, node))->name;
}

static bool is_type(const struct result *result, node_id node)
{
    return label_get(result->labels, tree_label(result->tree, node))->kind == LABELS_TYPE;
}

/* These start a program, a thread or a goroutine, in whichever module they were linked. */
static bool name_is_start_up(const char *name)
{
    static const char *const names[] = {
        "_start",          "clone",           "clone3",
        "__clone",         "__clone3",        "start_thread",
        "thread_start",    "_pthread_start",  "execute_native_thread_routine",
        "runtime.main",    "runtime.goexit",  "runtime.mstart",
        "runtime.mstart0", "runtime.mstart1", "runtime.rt0_go",
        "runtime.doInit",  "runtime.doInit1",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equals(name, names[i]))
            return true;
    return false;
}

/* rustc writes a `main` of its own, which starts the runtime. */
static bool is_rust_entry(const struct result *result, node_id node)
{
    const struct tree *tree = result->tree;
    node_id callee = tree->inverted ? tree_parent(tree, node) : node + 1;
    return text_equals(name_of(result, node), "main") &&
           (tree->inverted || callee < tree->shape->end[node]) &&
           text_starts_with(name_of(result, callee), "std::rt::lang_start");
}

static bool is_glue(const struct result *result, struct link link)
{
    if (is_type(result, link.node))
        return false;
    if (name_is_start_up(name_of(result, link.node)) || is_rust_entry(result, link.node))
        return true;
    const struct frame *frame = node_witness(result, link.node, link.depth).frame;
    return frame && function_is_runtime(result->trace, frame);
}

/* Top-down: whether none of the user's functions has a cost under a node, apart from one child. */
static bool has_only_glue_beside(const struct result *result, node_id node, node_id child)
{
    const struct call_tree *shape = result->tree->shape;
    int seen = 0;
    for (node_id side = node + 1; side < shape->end[node];) {
        if (side == child || magnitude_of(result, side) == 0)
            side = shape->end[side];
        else if (++seen > MOST_SIDE_NODES || !is_glue(result, (struct link){ .node = side++ }))
            return false;
    }
    return true;
}

/*
 * Moves on to the child that has all of the link's cost, if there is one. A runtime keeps a few
 * bytes for each thread, so a cost of its own is passed over while `least` remains.
 */
static bool follow(const struct result *result, struct link *link, int64_t least)
{
    id_list children = { 0 };
    tree_sorted_children(result->tree, link->node, result_weights(result, result->metric),
                         result_presence(result), &children);
    size_t count = children.count;
    node_id child = count > 0 ? children.items[0] : NO_ID;
    ARRAY_FREE(children);

    int64_t cost = magnitude_of(result, link->node);
    if (count == 0 || (cost == 0 && count > 1))
        return false;
    int64_t passed_on = magnitude_of(result, child);
    if (passed_on != cost && (passed_on < least || result->tree->inverted ||
                              !has_only_glue_beside(result, link->node, child)))
        return false;
    *link = (struct link){ child, link->depth + 1 };
    return true;
}

static uint32_t glue_length(const struct result *result, struct link head)
{
    const struct tree *tree = result->tree;
    int64_t cost = magnitude_of(result, head.node);
    struct link end = head;
    for (struct link next = head; end.depth - head.depth < MOST_STEPS && is_glue(result, end) &&
                                  follow(result, &next, cost - cost / CRUMBS_PER_WHOLE);) {
        if (tree->inverted && !is_glue(result, next))
            break;
        end = next;
    }

    uint32_t steps = end.depth - head.depth;
    if (head.depth == 1)
        return steps;
    /* Where the runtime's innermost frames are in the tree at all, they were asked for. */
    bool is_innermost =
        !tree->inverted && tree->shape->end[end.node] == end.node + 1 && is_glue(result, end);
    return steps >= LEAST_GLUE_STEPS && !is_innermost ? steps : 0;
}

/*
 * It ends at a function of the user's, as that is the one that the row names. It starts below a
 * branch's first function, which tells the branch from its siblings.
 */
static uint32_t run_length(const struct result *result, struct link head)
{
    int64_t cost = magnitude_of(result, head.node);
    if (head.depth == 1 || cost == 0 ||
        cost != magnitude_of(result, tree_parent(result->tree, head.node)))
        return 0;

    uint32_t steps = 0;
    for (struct link link = head;
         link.depth - head.depth < MOST_STEPS && follow(result, &link, INT64_MAX);)
        if (!is_glue(result, link))
            steps = link.depth - head.depth;
    return steps >= LEAST_STEPS ? steps : 0;
}

uint32_t chain_length(const struct result *result, node_id node, uint32_t depth)
{
    /* Bottom-up, the top level is the answer, and a run of callers is the stack to be read. */
    bool is_inverted = result->tree->inverted != NULL;
    if (result->query.shaping.has_full_stacks || (is_inverted && depth == 1))
        return 0;

    struct link head = { node, depth };
    if (is_glue(result, head))
        return glue_length(result, head);
    /* In a retention tree, the way to an object is what the user came for. */
    return is_inverted || is_type(result, node) ? 0 : run_length(result, head);
}

enum glue_kind chain_glue_kind(const struct result *result, node_id node)
{
    struct link link = { .node = node };
    if (!is_glue(result, link))
        return GLUE_NONE;
    int64_t cost = magnitude_of(result, node);
    return follow(result, &link, cost - cost / CRUMBS_PER_WHOLE) ? GLUE_PASSES : GLUE_ENDS;
}
