#include "analysis/browsing/search.h"

void search_free(struct search *search)
{
    free(search->pattern);
    regex_free(search->regex);
    free(search->label_matches);
    free(search->guide);
    *search = (struct search){ 0 };
}

bool search_set(struct search *search, const char *pattern, struct error *error)
{
    char *copy = string_copy(*pattern ? pattern : NULL);
    search_free(search);
    if (!copy)
        return true;

    search->regex = regex_compile(copy, REGEX_SMART_CASE, error);
    if (search->regex)
        search->pattern = copy;
    else
        free(copy);
    return search->regex != NULL;
}

bool search_matches(const struct search *search, label_id label)
{
    return search->label_matches && search->label_matches[label];
}

static bool is_hit(const struct search *search, const struct weights *presence, node_id node)
{
    return search->label_matches[presence->shape->label[node]] &&
           weights_of_subtree(presence, node).magnitude != 0;
}

/* Top-down: for each node and one more, how many hits come before it. */
static uint32_t *count_hits(const struct search *search, const struct weights *presence)
{
    uint32_t *hits_before = NEW_ARRAY(uint32_t, (size_t)presence->shape->node_count + 1);
    for (node_id node = 0; node < presence->shape->node_count; node++)
        hits_before[node + 1] = hits_before[node] + is_hit(search, presence, node);
    return hits_before;
}

/* Inverted: for each top-down node, the inverted depth of the outermost hit on its path, or 0. */
static uint32_t *measure_reach(const struct search *search, const struct weights *presence)
{
    const struct call_tree *shape = presence->shape;
    uint32_t *reach = NEW_ARRAY(uint32_t, shape->node_count);
    for (node_id node = ROOT_NODE + 1; node < shape->node_count; node++) {
        uint32_t above = reach[shape->parent[node]];
        reach[node] = above > 0 ? above + 1 : is_hit(search, presence, node);
    }
    return reach;
}

static void flag_labels_top_down(const struct weights *presence, node_id top, bool *has_row)
{
    const struct call_tree *shape = presence->shape;
    for (node_id node = top; node < shape->end[top]; node++)
        has_row[shape->label[node]] |= weights_of_subtree(presence, node).magnitude != 0;
}

/* The rows under an inverted top are the callers of its function, in the stacks that it holds. */
static void flag_labels_inverted(const struct tree *tree, const struct weights *presence,
                                 node_id top, bool *has_row)
{
    const struct call_tree *shape = presence->shape;
    uint32_t top_depth = tree_depth(tree, top);
    bool *is_visited = NEW_ARRAY(bool, shape->node_count);
    struct slot_range range = tree_slots(tree, top);
    for (uint32_t position = range.begin; position < range.end; position++) {
        slot_id slot = tree_slot_at(tree, position);
        if (weights_of_slot(presence, slot) == 0)
            continue;

        node_id node = shape->node_of_slot[slot];
        for (uint32_t depth = 0; depth < top_depth; depth++)
            node = shape->parent[node];
        for (; node != ROOT_NODE && !is_visited[node]; node = shape->parent[node])
            is_visited[node] = has_row[shape->label[node]] = true;
    }
    free(is_visited);
}

static size_t count_functions(const struct search *search, const struct result *result)
{
    const struct weights *presence = result_presence(result);
    bool *has_row = NEW_ARRAY(bool, result->labels->all.count);
    has_row[tree_label(result->tree, result->top)] = true;
    if (result->tree->inverted && result->top != ROOT_NODE)
        flag_labels_inverted(result->tree, presence, result->top, has_row);
    else
        flag_labels_top_down(presence, result->top, has_row);

    size_t count = 0;
    for (label_id label = 0; label < result->labels->all.count; label++)
        count += has_row[label] && search->label_matches[label];
    free(has_row);
    return count;
}

bool search_prepare(struct search *search, const struct result *result, struct error *error)
{
    if (!search->regex || search->stamp == result->stamp)
        return true;

    free(search->label_matches);
    search->label_matches = NEW_ARRAY(bool, result->labels->all.count);
    for (label_id label = LABEL_ROOT + 1; label < result->labels->all.count; label++)
        search->label_matches[label] = regex_matches(search->regex, result_name(result, label));
    if (!regex_check(search->regex, error)) {
        search_free(search);
        return false;
    }

    const struct weights *presence = result_presence(result);
    free(search->guide);
    search->guide =
        result->tree->inverted ? measure_reach(search, presence) : count_hits(search, presence);
    search->function_count = count_functions(search, result);
    search->stamp = result->stamp;
    return true;
}

static bool row_matches(const struct search *search, const struct outline *outline, row_id row)
{
    return search_matches(search,
                          tree_label(outline->result->tree, outline_get(outline, row)->node));
}

/* Whether the row or anything under it matches. */
static bool holds_match(const struct search *search, const struct outline *outline, row_id id)
{
    const struct tree *tree = outline->result->tree;
    const struct outline_row *row = outline_get(outline, id);
    if (!tree->inverted)
        return search->guide[tree->shape->end[row->node]] > search->guide[row->node];

    const struct weights *presence = result_presence(outline->result);
    struct slot_range range = tree_slots(tree, row->node);
    for (uint32_t position = range.begin; position < range.end; position++) {
        slot_id slot = tree_slot_at(tree, position);
        if (search->guide[tree->shape->node_of_slot[slot]] >= MAX(row->depth, 1) &&
            weights_of_slot(presence, slot) != 0)
            return true;
    }
    return false;
}

/* The first child of `parent` past `after` (NO_ID: from the start) that holds a match. */
static row_id child_holding_match(const struct search *search, struct outline *outline,
                                  row_id parent, row_id after, bool is_forward)
{
    uint32_t count = outline_child_count(outline, parent);
    row_id first = outline_get(outline, parent)->first_child;
    row_id child = is_forward ? first : first + count - 1;
    if (after != NO_ID)
        child = is_forward ? after + 1 : after - 1;

    for (; child >= first && child < first + count; child = is_forward ? child + 1 : child - 1)
        if (holds_match(search, outline, child))
            return child;
    return NO_ID;
}

/* The first or last match in a row's subtree, the row included. */
static row_id match_within(const struct search *search, struct outline *outline, row_id row,
                           bool is_forward)
{
    while (!is_forward || !row_matches(search, outline, row)) {
        if (outline_gives_up_at(outline, row))
            return NO_ID;
        row_id child = child_holding_match(search, outline, row, NO_ID, is_forward);
        if (child == NO_ID)
            break;
        row = child;
    }
    return row_matches(search, outline, row) ? row : NO_ID;
}

row_id search_step(const struct search *search, struct outline *outline, row_id from,
                   bool is_forward)
{
    if (!search->regex)
        return NO_ID;

    row_id next = is_forward ? child_holding_match(search, outline, from, NO_ID, true) : NO_ID;
    for (row_id row = from; next == NO_ID && row != outline->top;) {
        row_id parent = outline_get(outline, row)->parent;
        next = child_holding_match(search, outline, parent, row, is_forward);
        if (next == NO_ID && !is_forward && row_matches(search, outline, parent))
            return parent;
        row = parent;
    }
    return match_within(search, outline, next != NO_ID ? next : outline->top, is_forward);
}

static row_id heaviest_top_down(const struct search *search, struct outline *outline)
{
    const struct result *result = outline->result;
    const struct weights *weights = result_weights(result, result->metric);
    node_id best = NO_ID;
    int64_t best_magnitude = 0;
    for (node_id node = result->top; node < weights->shape->end[result->top]; node++) {
        if (search->guide[node + 1] == search->guide[node])
            continue;
        int64_t magnitude = weights_of_subtree(weights, node).magnitude;
        if (magnitude > best_magnitude) {
            best = node;
            best_magnitude = magnitude;
        }
    }
    return best == NO_ID ? NO_ID : outline_row_of(outline, best);
}

static row_id first_matching_child(const struct search *search, struct outline *outline,
                                   row_id parent)
{
    uint32_t count = outline_child_count(outline, parent);
    row_id first = outline_get(outline, parent)->first_child;
    for (row_id row = first; row < first + count; row++)
        if (row_matches(search, outline, row))
            return row;
    return NO_ID;
}

row_id search_best(const struct search *search, struct outline *outline)
{
    if (!search->regex)
        return NO_ID;

    row_id best = outline->result->tree->inverted
                      ? first_matching_child(search, outline, outline->top)
                      : heaviest_top_down(search, outline);
    return best != NO_ID ? best : match_within(search, outline, outline->top, true);
}
