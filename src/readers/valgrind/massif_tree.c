#include "massif_tree.h"

#include "../words.h"
#include "frame_label.h"
#include "model/names/names.h"

/* Valgrind's own limit is 500. */
enum {
    DEPTH_LIMIT = 2000
};

bool take_decimal(struct span *text, int64_t *value)
{
    /* A tree and its difference from a total must stay within the limit together. */
    int64_t number;
    if (!word_to_number(take_digits(text), &number) || number >= COST_LIMIT / 2)
        return false;
    *value = number;
    return true;
}

bool tree_line_parse(struct span text, struct tree_line *line)
{
    if (!span_take_prefix(&text, "n") || !take_decimal(&text, &line->child_count) ||
        !span_take_prefix(&text, ":"))
        return false;

    text = span_trim(text);
    bool has_bytes = take_decimal(&text, &line->bytes);
    line->label = span_trim(text);
    return has_bytes && (text.length == 0 || text.start[0] == ' ');
}

static location_id read_label(struct builder *builder, struct span label)
{
    static const char threshold[] = "below massif's threshold";
    bool is_summary = span_starts_with(label, "in ") && span_contains(label, threshold);
    return frame_label_read(builder, is_summary ? span_of(BELOW_THRESHOLD_NAME) : label);
}

static void close_node(struct massif_tree *tree, struct builder *builder)
{
    int64_t bytes = ARRAY_LAST(tree->path).own_bytes;
    if (bytes > 0) {
        stack_id stack = EMPTY_STACK;
        for (size_t depth = tree->path.count - 1; depth > 0; depth--)
            stack = builder_stack(builder, stack, tree->path.items[depth].location);
        site_id site = builder_site(builder, (struct site){ .stack = stack, .type = NO_ID });
        ARRAY_PUSH(tree->shares, (struct stack_share){ site, bytes });
    }
    tree->path.count--;
}

const char *massif_tree_add(struct massif_tree *tree, struct builder *builder,
                            struct tree_line line)
{
    struct open_node node = { .location = NO_ID,
                              .children_left = line.child_count,
                              .own_bytes = line.bytes };
    const char *problem = NULL;
    if (tree->path.count > 0) {
        while (tree->path.count > 1 && ARRAY_LAST(tree->path).children_left == 0)
            close_node(tree, builder);

        struct open_node *parent = &ARRAY_LAST(tree->path);
        if (parent->children_left == 0)
            return "more entries than the tree says it has";
        if (tree->path.count > DEPTH_LIMIT)
            return "a tree deeper than the limit of 2,000";
        if (node.own_bytes > parent->own_bytes)
            problem = "entries larger than the one above them";

        node.location = read_label(builder, line.label);
        node.own_bytes = MIN(node.own_bytes, parent->own_bytes);
        parent->own_bytes -= node.own_bytes;
        parent->children_left--;
    }
    ARRAY_PUSH(tree->path, node);
    return problem;
}

bool massif_tree_close(struct massif_tree *tree, struct builder *builder)
{
    bool is_whole = true;
    while (tree->path.count > 0) {
        is_whole &= ARRAY_LAST(tree->path).children_left == 0;
        close_node(tree, builder);
    }
    return is_whole;
}

void massif_tree_free(struct massif_tree *tree)
{
    ARRAY_FREE(tree->path);
    ARRAY_FREE(tree->shares);
}
