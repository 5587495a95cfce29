#include "analysis/browsing/outline.h"

#include "analysis/tree/path.h"

enum {
    SHALLOW_DEPTH = 50
};

static uint32_t mark_at(const struct id_map *marks, uint64_t path_hash)
{
    uint32_t mark = id_map_get(marks, path_hash);
    return mark == NO_ID ? 0 : mark;
}

static void set_mark(struct outline *outline, struct id_map *marks, row_id row, bool is_open)
{
    id_map_set(marks, outline_get(outline, row)->path_hash, ++outline->marks.serial << 1 | is_open);
}

static void add_child_row(struct outline *outline, row_id parent_id, node_id node)
{
    const struct tree *tree = outline->result->tree;
    struct outline_row parent = *outline_get(outline, parent_id);
    struct outline_row row = {
        .node = node,
        .parent = parent_id,
        .first_child = NO_ID,
        .depth = parent.depth + 1,
        .forks = parent.forks + (parent.child_count > 1),
        .path_hash = path_hash_extend(tree, parent.path_hash, tree_label(tree, node)),
    };
    uint32_t subtree_mark = mark_at(&outline->marks.of_subtree, row.path_hash);
    uint32_t own_mark = mark_at(&outline->marks.of_row, row.path_hash);
    row.inherited = MAX(parent.inherited, subtree_mark);
    row.is_open = MAX(row.inherited, own_mark) & 1;
    ARRAY_PUSH(outline->rows, row);
}

uint32_t outline_child_count(struct outline *outline, row_id id)
{
    if (outline_get(outline, id)->first_child != NO_ID)
        return outline_get(outline, id)->child_count;

    const struct result *result = outline->result;
    struct outline_row *row = &outline->rows.items[id];
    id_list children = { 0 };
    tree_sorted_children(result->tree, row->node, result_weights(result, result->metric),
                         result_presence(result), &children);
    row->first_child = (row_id)outline->rows.count;
    row->child_count = (uint32_t)children.count;
    ARRAY_EACH (child, children)
        add_child_row(outline, id, *child);
    ARRAY_FREE(children);
    return outline_get(outline, id)->child_count;
}

/* The nodes from just under the root down to this one. */
static id_list steps_to(const struct tree *tree, node_id node)
{
    id_list steps = { 0 };
    for (; node != ROOT_NODE; node = tree_parent(tree, node))
        ARRAY_PUSH(steps, node);
    id_list_reverse(&steps);
    return steps;
}

void outline_reset(struct outline *outline, const struct result *result)
{
    outline->result = result;

    outline->rows.count = 0;
    struct outline_row root = {
        .node = ROOT_NODE,
        .parent = NO_ID,
        .first_child = NO_ID,
        .inherited = mark_at(&outline->marks.of_subtree, path_hash_of_root(result->tree)),
        .is_open = true,
        .path_hash = path_hash_of_root(result->tree),
    };
    ARRAY_PUSH(outline->rows, root);

    /* Above the top only the way to it has rows, and has them even if rules hide all it holds. */
    outline->top = ROOT_ROW;
    id_list steps = steps_to(result->tree, result->top);
    ARRAY_EACH (step, steps) {
        struct outline_row *above = &outline->rows.items[outline->top];
        above->first_child = outline->top + 1;
        above->child_count = 1;
        add_child_row(outline, outline->top++, *step);
    }
    ARRAY_FREE(steps);
}

void outline_free(struct outline *outline)
{
    ARRAY_FREE(outline->rows);
    outline_marks_free(&outline->marks);
}

static bool shows_children(struct outline *outline, row_id row)
{
    return outline_get(outline, row)->is_open && outline_child_count(outline, row) > 0;
}

bool outline_gives_up_at(const struct outline *outline, row_id id)
{
    const struct outline_row *row = outline_get(outline, id);
    return row->depth > SHALLOW_DEPTH && row->first_child == NO_ID &&
           outline->result->tree->inverted && progress_is_cancelled(outline->progress);
}

/* Giving up closes the row, so that it is the last one indeed. */
static row_id last_listed_under(struct outline *outline, row_id row)
{
    while (!outline_gives_up_at(outline, row) && shows_children(outline, row))
        row = outline_get(outline, row)->first_child + outline_get(outline, row)->child_count - 1;
    if (outline_gives_up_at(outline, row))
        outline_set_open(outline, row, false);
    return row;
}

row_id outline_first(struct outline *outline)
{
    return outline->top != ROOT_ROW ? outline->top : outline_next(outline, ROOT_ROW);
}

row_id outline_last(struct outline *outline)
{
    row_id last = last_listed_under(outline, outline->top);
    return last == ROOT_ROW ? NO_ID : last;
}

row_id outline_next(struct outline *outline, row_id row)
{
    if (shows_children(outline, row))
        return outline_get(outline, row)->first_child;

    for (; row != outline->top; row = outline_get(outline, row)->parent) {
        const struct outline_row *parent = outline_get(outline, outline_get(outline, row)->parent);
        if (row + 1 < parent->first_child + parent->child_count)
            return row + 1;
    }
    return NO_ID;
}

row_id outline_previous(struct outline *outline, row_id row)
{
    if (row == outline->top)
        return NO_ID;

    row_id parent = outline_get(outline, row)->parent;
    if (row != outline_get(outline, parent)->first_child)
        return last_listed_under(outline, row - 1);
    return parent == ROOT_ROW ? NO_ID : parent;
}

static row_id child_row_of(struct outline *outline, row_id parent, node_id node)
{
    uint32_t count = outline_child_count(outline, parent);
    row_id first = outline_get(outline, parent)->first_child;
    for (row_id row = first; row < first + count; row++)
        if (outline_get(outline, row)->node == node)
            return row;
    return NO_ID;
}

row_id outline_row_of(struct outline *outline, node_id node)
{
    id_list steps = steps_to(outline->result->tree, node);
    row_id row = ROOT_ROW;
    ARRAY_EACH (step, steps) {
        row_id child =
            outline_gives_up_at(outline, row) ? NO_ID : child_row_of(outline, row, *step);
        if (child == NO_ID)
            break;
        row = child;
    }
    ARRAY_FREE(steps);
    return row;
}

bool outline_is_under_top(const struct outline *outline, row_id row)
{
    return row != ROOT_ROW && row >= outline->top;
}

void outline_set_open(struct outline *outline, row_id row, bool is_open)
{
    if (row == ROOT_ROW || outline_get(outline, row)->is_open == is_open)
        return;
    outline->rows.items[row].is_open = is_open;
    set_mark(outline, &outline->marks.of_row, row, is_open);
}

row_id outline_set_subtree_open(struct outline *outline, row_id row, bool is_open)
{
    node_id node = outline_get(outline, row)->node;
    set_mark(outline, &outline->marks.of_subtree, row, is_open);
    outline_reset(outline, outline->result);
    return outline_row_of(outline, node);
}

void outline_reveal(struct outline *outline, row_id row)
{
    while ((row = outline_get(outline, row)->parent) != NO_ID)
        outline_set_open(outline, row, true);
}

row_id outline_open_hot_path(struct outline *outline, row_id row)
{
    const struct result *result = outline->result;
    const struct tree *tree = result->tree;
    struct weights *weights = result_weights(result, result->metric);
    int64_t lukewarm = tree_weight(tree, weights, outline_get(outline, row)->node).magnitude / 10;
    while (!outline_gives_up_at(outline, row) && outline_child_count(outline, row) > 0) {
        row_id child = outline_get(outline, row)->first_child;
        int64_t below = tree_weight(tree, weights, outline_get(outline, child)->node).magnitude;
        int64_t own =
            tree->inverted ? 0 : weights_of_self(weights, outline_get(outline, row)->node);
        if (below > 0)
            outline_set_open(outline, row, true);
        if (below <= MAX(amount_magnitude(own), lukewarm))
            break;
        row = child;
    }
    return row;
}

struct outline_marks outline_marks_copy(const struct outline_marks *marks)
{
    struct outline_marks copy = { .serial = marks->serial };
    ARRAY_EACH (entry, marks->of_row.entries)
        id_map_set(&copy.of_row, entry->key, entry->id);
    ARRAY_EACH (entry, marks->of_subtree.entries)
        id_map_set(&copy.of_subtree, entry->key, entry->id);
    return copy;
}

static void walk_marks(struct id_map *marks, const char *key, struct place_walk *walk)
{
    struct id_map walked = { 0 };
    size_t count = place_length(walk, key, marks->entries.count);
    for (size_t i = 0; i < count; i++) {
        struct id_map_entry entry =
            i < marks->entries.count ? marks->entries.items[i] : (struct id_map_entry){ 0 };
        uint64_t path_hash = place_bits(walk, "path", entry.key);
        id_map_set(&walked, path_hash, (uint32_t)place_index(walk, "mark", entry.id));
    }
    id_map_free(marks);
    *marks = walked;
}

void outline_marks_walk(struct outline_marks *marks, struct place_walk *walk)
{
    marks->serial = (uint32_t)place_number(walk, "marks", marks->serial, 0, INT32_MAX / 2);
    walk_marks(&marks->of_row, "rows", walk);
    walk_marks(&marks->of_subtree, "subtrees", walk);
}

void outline_marks_free(struct outline_marks *marks)
{
    id_map_free(&marks->of_row);
    id_map_free(&marks->of_subtree);
}
