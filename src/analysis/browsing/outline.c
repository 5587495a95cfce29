#include "analysis/browsing/outline.h"

#include "analysis/browsing/chains.h"
#include "analysis/tree/path.h"

enum {
    SHALLOW_DEPTH = 50,
    LEAST_COSTLESS = 4, /* fewer siblings are listed one by one */
};

/* What a row's mark may be about, besides being open. It is mixed into the path's hash. */
enum aspect {
    ASPECT_SPLIT = 1,
    ASPECT_COSTLESS,
};

static uint32_t mark_at(const struct id_map *marks, uint64_t path_hash)
{
    uint32_t mark = id_map_get(marks, path_hash);
    return mark == NO_ID ? 0 : mark;
}

static void set_mark(struct outline *outline, struct id_map *marks, uint64_t key, bool is_open)
{
    id_map_set(marks, key, ++outline->marks.serial << 1 | is_open);
}

static void set_aspect(struct outline *outline, row_id row, enum aspect aspect, bool is_set)
{
    set_mark(outline, &outline->marks.of_row,
             hash_mix(outline_get(outline, row)->path_hash, aspect), is_set);
}

static bool has_aspect(const struct outline *outline, const struct outline_row *row,
                       enum aspect aspect)
{
    uint32_t own_mark = mark_at(&outline->marks.of_row, hash_mix(row->path_hash, aspect));
    return MAX(row->inherited, own_mark) & 1;
}

/* Whether a row, whose children are made, leaves its place in the list to the first of them. */
static bool is_joined(const struct outline *outline, row_id id)
{
    const struct outline_row *row = outline_get(outline, id);
    return row->steps > 0 && !outline_get(outline, row->head)->is_split;
}

uint32_t outline_listed_count(const struct outline *outline, row_id id)
{
    const struct outline_row *row = outline_get(outline, id);
    if (is_joined(outline, id))
        return 1;
    return row->lists_costless ? row->child_count : row->costly_count + 1;
}

static uint32_t forks_under(const struct outline *outline, row_id parent)
{
    return outline_get(outline, parent)->forks + (outline_listed_count(outline, parent) > 1);
}

/* Parents come before their children. */
static void recount_forks(struct outline *outline, row_id changed)
{
    for (row_id id = changed + 1; id < outline->rows.count; id++)
        outline->rows.items[id].forks = forks_under(outline, outline_get(outline, id)->parent);
}

static void add_child_row(struct outline *outline, row_id parent_id, node_id node)
{
    const struct tree *tree = outline->result->tree;
    struct outline_row parent = *outline_get(outline, parent_id);
    row_id id = (row_id)outline->rows.count;
    bool continues_chain = parent.steps > 0 && id == parent.first_child;
    struct outline_row row = {
        .node = node,
        .parent = parent_id,
        .first_child = NO_ID,
        .head = continues_chain ? parent.head : id,
        .steps = continues_chain ? parent.steps - 1 : NO_ID,
        .depth = parent.depth + 1,
        .forks = forks_under(outline, parent_id),
        .path_hash = path_hash_extend(tree, parent.path_hash, tree_label(tree, node)),
    };
    uint32_t subtree_mark = mark_at(&outline->marks.of_subtree, row.path_hash);
    uint32_t own_mark = mark_at(&outline->marks.of_row, row.path_hash);
    row.inherited = MAX(parent.inherited, subtree_mark);
    row.is_open = MAX(row.inherited, own_mark) & 1;
    row.is_split = has_aspect(outline, &row, ASPECT_SPLIT);
    ARRAY_PUSH(outline->rows, row);
}

uint32_t outline_child_count(struct outline *outline, row_id id)
{
    if (outline_get(outline, id)->first_child != NO_ID)
        return outline_get(outline, id)->child_count;

    const struct result *result = outline->result;
    struct outline_row *row = &outline->rows.items[id];
    if (row->steps == NO_ID)
        row->steps = id == outline->top ? 0 : chain_length(result, row->node, row->depth);

    struct weights *weights = result_weights(result, result->metric);
    id_list children = { 0 };
    tree_sorted_children(result->tree, row->node, weights, result_presence(result), &children);
    row->first_child = (row_id)outline->rows.count;
    row->child_count = (uint32_t)children.count;
    ARRAY_EACH (child, children)
        row->costly_count += tree_weight(result->tree, weights, *child).magnitude != 0;
    row->lists_costless = row->child_count - row->costly_count < LEAST_COSTLESS ||
                          tree_weight(result->tree, weights, row->node).magnitude == 0 ||
                          has_aspect(outline, row, ASPECT_COSTLESS);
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
        above->steps = 0;
        above->lists_costless = true;
        add_child_row(outline, outline->top++, *step);
    }
    ARRAY_FREE(steps);
}

void outline_free(struct outline *outline)
{
    ARRAY_FREE(outline->rows);
    outline_marks_free(&outline->marks);
}

row_id outline_start_of(const struct outline *outline, row_id id)
{
    row_id head = outline_get(outline, id)->head;
    return outline_get(outline, head)->is_split ? id : head;
}

row_id outline_end_of(struct outline *outline, row_id id)
{
    while (!outline_gives_up_at(outline, id) && outline_child_count(outline, id) > 0 &&
           is_joined(outline, id))
        id = outline_get(outline, id)->first_child;
    return id;
}

uint32_t outline_others_of(const struct outline *outline, row_id id)
{
    row_id start = outline_start_of(outline, id);
    if (start == ROOT_ROW)
        return 0;
    const struct outline_row *parent = outline_get(outline, outline_get(outline, start)->parent);
    bool is_first = !parent->lists_costless && start == parent->first_child + parent->costly_count;
    return is_first ? parent->child_count - parent->costly_count - 1 : 0;
}

void outline_list_others(struct outline *outline, row_id id)
{
    row_id parent = outline_get(outline, outline_start_of(outline, id))->parent;
    outline->rows.items[parent].lists_costless = true;
    set_aspect(outline, parent, ASPECT_COSTLESS, true);
    recount_forks(outline, parent);
}

bool outline_set_split(struct outline *outline, row_id id, bool is_split)
{
    row_id head = outline_get(outline, id)->head;
    outline_child_count(outline, head);
    if (outline_get(outline, head)->steps == 0)
        return false;

    outline->rows.items[head].is_split = is_split;
    set_aspect(outline, head, ASPECT_SPLIT, is_split);
    recount_forks(outline, head);
    for (row_id row = head;
         is_split && outline_child_count(outline, row) > 0 && outline_get(outline, row)->steps > 0;
         row = outline_get(outline, row)->first_child)
        outline_set_open(outline, row, true);
    return true;
}

bool outline_shows_children(struct outline *outline, row_id row)
{
    return outline_get(outline, row)->is_open && outline_child_count(outline, row) > 0 &&
           outline_others_of(outline, row) == 0;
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
    row = outline_end_of(outline, row);
    while (!outline_gives_up_at(outline, row) && outline_shows_children(outline, row))
        row = outline_end_of(outline, outline_get(outline, row)->first_child +
                                          outline_listed_count(outline, row) - 1);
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
    if (outline_shows_children(outline, row))
        return outline_end_of(outline, outline_get(outline, row)->first_child);

    for (; row != outline->top; row = outline_get(outline, row)->parent) {
        row_id parent = outline_get(outline, row)->parent;
        if (row + 1 <
            outline_get(outline, parent)->first_child + outline_listed_count(outline, parent))
            return outline_end_of(outline, row + 1);
    }
    return NO_ID;
}

row_id outline_previous(struct outline *outline, row_id row)
{
    row = outline_start_of(outline, row);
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
    set_mark(outline, &outline->marks.of_row, outline_get(outline, row)->path_hash, is_open);
}

row_id outline_set_subtree_open(struct outline *outline, row_id row, bool is_open)
{
    node_id node = outline_get(outline, row)->node;
    set_mark(outline, &outline->marks.of_subtree, outline_get(outline, row)->path_hash, is_open);
    outline_reset(outline, outline->result);
    return outline_row_of(outline, node);
}

void outline_reveal(struct outline *outline, row_id row)
{
    if (outline_end_of(outline, row) != row)
        outline_set_split(outline, row, true);

    for (row_id step = row, parent; (parent = outline_get(outline, step)->parent) != NO_ID;
         step = parent) {
        uint32_t index = step - outline_get(outline, parent)->first_child;
        if (index > 0 && is_joined(outline, parent))
            outline_set_split(outline, parent, true);

        const struct outline_row *above = outline_get(outline, parent);
        bool is_listed_for_all =
            index == above->costly_count && step == outline_start_of(outline, row);
        if (!above->lists_costless && index >= above->costly_count && !is_listed_for_all)
            outline_list_others(outline, step);
        outline_set_open(outline, parent, true);
    }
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
    return outline_end_of(outline, row);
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
