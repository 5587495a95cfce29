/* Changing the query: previews, steps that can be undone, and the place that follows them. */
#include "explorer.h"

#include "analysis/accounts/meaning.h"
#include "model/names/runtime.h"

enum {
    HISTORY_LIMIT = 200
};

void explorer_show(struct explorer *explorer, struct result *result)
{
    if (explorer->result != explorer->adopted)
        result_free(explorer->result);
    explorer->result = result;
    free(explorer->figures.rules);
    explorer->figures = (struct figures){
        .chosen = account_of_metric(result, result->metric, ROOT_NODE),
        .rules = account_of_rules(result, ROOT_NODE),
    };
    explorer_restore_selection(explorer);
}

void explorer_end_preview(struct explorer *explorer)
{
    if (explorer->result != explorer->adopted)
        explorer_show(explorer, explorer->adopted);
}

bool explorer_preview(struct explorer *explorer, struct query *query, struct error *error)
{
    struct result *result = result_vary(explorer->adopted, query, explorer->progress, error);
    if (result)
        explorer_show(explorer, result);
    else
        explorer_end_preview(explorer);
    query_free(query);
    return result != NULL;
}

static bool show_or_tell(struct explorer *explorer, const struct query *query)
{
    struct error error;
    struct query copy = query_copy(query);
    bool is_shown = explorer_preview(explorer, &copy, &error);
    if (!is_shown)
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
    return is_shown;
}

void query_stack_free(query_stack *stack)
{
    ARRAY_EACH (query, *stack)
        query_free(query);
    ARRAY_FREE(*stack);
}

static void remember(query_stack *stack, struct query query)
{
    if (stack->count == HISTORY_LIMIT) {
        query_free(&stack->items[0]);
        for (size_t i = 1; i < stack->count; i++)
            stack->items[i - 1] = stack->items[i];
        stack->count--;
    }
    ARRAY_PUSH(*stack, query);
}

/* The query that is left behind goes on a stack, if one is given. */
static void adopt(struct explorer *explorer, query_stack *left_behind)
{
    if (left_behind)
        remember(left_behind, query_copy(&explorer->adopted->query));
    if (explorer->adopted != explorer->result)
        result_free(explorer->adopted);
    explorer->adopted = explorer->result;
}

void explorer_adopt_preview(struct explorer *explorer, bool joins_last_step)
{
    adopt(explorer, joins_last_step ? NULL : &explorer->undo);
    query_stack_free(&explorer->redo);
}

void explorer_amend(struct explorer *explorer, const struct query *query)
{
    struct error error;
    struct result *result = result_vary(explorer->adopted, query, NULL, &error);
    if (!result) {
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
        return;
    }
    explorer_show(explorer, result);
    adopt(explorer, NULL);
}

bool explorer_change(struct explorer *explorer, struct query *query)
{
    bool is_shown = show_or_tell(explorer, query);
    if (is_shown)
        explorer_adopt_preview(explorer, false);
    query_free(query);
    return is_shown;
}

void explorer_choose_metric(struct explorer *explorer, metric_id metric)
{
    const struct result *result = explorer->result;
    if (metric == result->metric)
        return;

    bool was_of_objects = result_metric(result)->is_held;
    const struct metric *chosen = &result->trace->metrics.items[metric];
    struct query query = query_copy(&explorer->adopted->query);
    string_replace(&query.metric, string_copy(chosen->name));
    bool reshapes = query.shaping.folding_follows_metric &&
                    metric_is_of_memory(chosen) != metric_is_of_memory(result_metric(result));
    bool has_changed =
        reshapes ? explorer_reshape(explorer, &query) : explorer_change(explorer, &query);

    /* A heap dump shares no path with the call stacks, so the old place would be all zeros. */
    if (has_changed && explorer->has_chosen_row &&
        result_metric(explorer->result)->is_held != was_of_objects)
        explorer_select_hot_path(explorer);
    if (has_changed)
        explorer_follow_hot_path(explorer);
}

/* Before the tree turns over: returns to where the user was, if they have not moved since. */
static void turn_selection(struct explorer *explorer)
{
    struct bookmark leaving = explorer->selection;
    struct bookmark *other = &explorer->other_direction.selection;
    explorer->selection = bookmark_copy(other->path.count > 0 ? other : &leaving);
    bookmark_free(other);
    *other = leaving;
}

/* Names that have arrived since may have left a step's top without its path. */
static bool show_step(struct explorer *explorer, struct query *step)
{
    if (show_or_tell(explorer, step))
        return true;
    if (!step->subtree || !explorer->adopted->source->unnamed ||
        progress_is_cancelled(explorer->progress))
        return false;
    string_replace(&step->subtree, NULL);
    explorer_tell(explorer, ROLE_PLAIN, "That zoom was on a row that has since been renamed");
    return show_or_tell(explorer, step);
}

static void travel(struct explorer *explorer, query_stack *from, query_stack *to, const char *verb)
{
    if (from->count == 0) {
        explorer_tell(explorer, ROLE_PLAIN, "Nothing to %s", verb);
        return;
    }
    if (ARRAY_LAST(*from).is_inverted != explorer->adopted->query.is_inverted)
        turn_selection(explorer);
    metric_id metric = explorer->adopted->metric;
    if (show_step(explorer, &ARRAY_LAST(*from))) {
        adopt(explorer, to);
        if (explorer->adopted->metric != metric)
            explorer_follow_hot_path(explorer);
        query_free(&from->items[--from->count]);
    }
}

void explorer_undo(struct explorer *explorer)
{
    travel(explorer, &explorer->undo, &explorer->redo, "undo");
}

void explorer_redo(struct explorer *explorer)
{
    travel(explorer, &explorer->redo, &explorer->undo, "redo");
}

bool explorer_reshape(struct explorer *explorer, struct query *query)
{
    string_replace(&explorer->other_direction.subtree, NULL);
    if (!query->subtree)
        return explorer_change(explorer, query);

    struct bookmark top = { 0 };
    bookmark_set(&top, explorer->result, explorer->result->top);
    string_replace(&query->subtree, NULL);
    bool is_shown = show_or_tell(explorer, query);
    if (is_shown)
        query->subtree = path_format(explorer->result->tree,
                                     bookmark_find(&top, explorer->result, explorer->progress));
    else
        query_free(query);
    bookmark_free(&top);
    return is_shown && explorer_change(explorer, query);
}

/* The focus that was left behind in this direction, if the selection lies inside it. */
static char *focus_to_return_to(struct explorer *explorer, const char *subtree)
{
    struct tree *tree = explorer->result->tree;
    struct error ignored;
    node_id top = subtree ? path_parse(tree, subtree, &ignored) : NO_ID;
    node_id node = bookmark_find(&explorer->selection, explorer->result, explorer->progress);
    while (node != top && node != NO_ID)
        node = tree_parent(tree, node);
    return node != NO_ID ? string_copy(subtree) : NULL;
}

void explorer_invert(struct explorer *explorer)
{
    char *earlier_focus = explorer->other_direction.subtree;
    explorer->other_direction.subtree = string_copy(explorer->adopted->query.subtree);
    turn_selection(explorer);

    struct query query = query_copy(&explorer->adopted->query);
    query.is_inverted = !query.is_inverted;
    string_replace(&query.subtree, NULL);
    if (show_or_tell(explorer, &query)) {
        query.subtree = focus_to_return_to(explorer, earlier_focus);
        explorer_change(explorer, &query);
    } else {
        query_free(&query);
    }
    if (explorer->selected != NO_ID)
        bookmark_set(&explorer->selection, explorer->result, explorer_selected_row(explorer)->node);
    free(earlier_focus);
}
