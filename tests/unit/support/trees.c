#include "trees.h"

#include "test.h"

#include <inttypes.h>

char *listing_as_text(const struct result *result, const struct listing *listing)
{
    struct weights *weights = result_weights(result, result->metric);
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    ARRAY_EACH (row, listing->rows)
        fprintf(out, "%*s%s %" PRId64 "\n", (int)row->depth * 2, "",
                result_name(result, tree_label(result->tree, row->node)),
                tree_weight(result->tree, weights, row->node).total);
    return text_stream_close(&text);
}

char *tree_as_text(const struct result *result)
{
    struct listing listing;
    struct error error;
    assert_true(listing_make(&listing, result, (struct listing_limits){ 0 }, NULL, &error));
    char *text = listing_as_text(result, &listing);
    listing_free(&listing);
    return text;
}

node_id node_at(const struct result *result, const char *path)
{
    struct error error;
    node_id node = path_parse(result->tree, path, &error);
    if (node == NO_ID)
        fail_msg("%s", error.message);
    return node;
}

id_list all_nodes(struct tree *tree, struct random *random)
{
    id_list nodes = { 0 };
    id_list children = { 0 };
    ARRAY_PUSH(nodes, ROOT_NODE);
    for (size_t opened = 0; opened < nodes.count; opened++) {
        size_t chosen = opened + random_below(random, nodes.count - opened);
        node_id node = nodes.items[chosen];
        nodes.items[chosen] = nodes.items[opened];
        nodes.items[opened] = node;

        tree_children(tree, node, &children);
        ARRAY_EACH (child, children)
            ARRAY_PUSH(nodes, *child);
    }
    ARRAY_FREE(children);
    return nodes;
}

void apply_random_query(struct result *result, struct random *random)
{
    static const char *const rules[] = { "leak:grow", "hide:alloc", "keep:two.c", "leak:libb" };
    struct query *query = &result->query;
    query->is_inverted = random_one_in(random, 2);
    query->shaping.has_full_stacks = random_one_in(random, 4);
    string_replace(&query->metric, string_copy(random_one_in(random, 3) ? "allocations" : NULL));
    if (random_one_in(random, 2))
        rule_list_add(&query->rules, RANDOM_PICK(random, rules), RULE_FROM_KEYBOARD);
    apply_subtree(result, NULL);
    if (!random_one_in(random, 3))
        return;

    /* Only the way to the top is opened, so that the rest of an inverted tree stays lazy. */
    node_id top = ROOT_NODE;
    id_list children = { 0 };
    do {
        tree_children(result->tree, top, &children);
        if (children.count > 0)
            top = children.items[random_below(random, children.count)];
    } while (random_one_in(random, 2));
    ARRAY_FREE(children);
    string_replace(&query->subtree, path_format(result->tree, top));
    reapply(result);
}

frame_list naive_frames(const struct result *result, site_id site)
{
    const struct trace *trace = result->trace;
    frame_list frames = { 0 };
    struct frame_walk walk = trace_walk_frames(trace, trace->sites.items[site].stack);
    for (const struct frame *frame; (frame = frame_walk_next(&walk));) {
        ARRAY_PUSH(frames, *frame);
        if (!result->query.shaping.has_full_stacks &&
            trace->functions.items[frame->function].role == FUNCTION_ENTRY)
            break;
    }
    return frames;
}

label_path naive_path(const struct result *result, site_id site)
{
    label_path path = { 0 };
    frame_list frames = naive_frames(result, site);
    ARRAY_EACH (frame, frames)
        ARRAY_PUSH(path, result->labels->of_function[frame->function]);
    ARRAY_FREE(frames);

    if (path.count == 0)
        ARRAY_PUSH(path, LABEL_NO_STACK);
    if (!result->query.is_inverted)
        id_list_reverse(&path);
    return path;
}

bool naive_is_under(const struct result *result, site_id site, node_id node)
{
    label_path prefix = { 0 };
    path_of_node(result->tree, node, &prefix);
    label_path path = naive_path(result, site);
    path.count = MIN(path.count, prefix.count);
    bool is_under = id_list_equals(&path, &prefix);
    ARRAY_FREE(path);
    ARRAY_FREE(prefix);
    return is_under;
}
