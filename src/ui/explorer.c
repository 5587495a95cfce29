/* The explorer's state: the query with its history, and the selection that follows it. */
#include "explorer.h"

#include "analysis/meaning.h"

enum {
    HISTORY_LIMIT = 200
};

void explorer_tell(struct explorer *explorer, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_replace(&explorer->message, string_vformat(format, arguments));
    va_end(arguments);
    explorer->message_role = role;
}

void explorer_request_idle_work(struct explorer *explorer, idle_work *work)
{
    explorer->idle_work = work;
}

const struct outline_row *explorer_selected_row(const struct explorer *explorer)
{
    return explorer->selected == NO_ID ? NULL : outline_get(&explorer->outline, explorer->selected);
}

void explorer_select(struct explorer *explorer, row_id row)
{
    if (row == NO_ID || row == ROOT_ROW)
        return;
    outline_reveal(&explorer->outline, row);
    explorer->selected = row;
    bookmark_set(&explorer->selection, explorer->analysis,
                 outline_get(&explorer->outline, row)->node);
    bookmark_free(&explorer->other_direction.selection);
    explorer->passing.opened_nodes.count = 0;
}

label_id explorer_selected_label(const struct explorer *explorer)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    return row ? tree_label(explorer->analysis->tree, row->node) : NO_ID;
}

void explorer_select_in_passing(struct explorer *explorer, node_id node)
{
    struct outline *outline = &explorer->outline;
    struct passing_selection *passing = &explorer->passing;
    row_id row = node == NO_ID ? ROOT_ROW : outline_row_of(outline, node);
    if (!outline_is_under_top(outline, row))
        return;

    /* The opened nodes are ancestors of the selection, the innermost first. */
    size_t closed =
        passing->revision == explorer->analysis->revision ? 0 : passing->opened_nodes.count;
    for (row_id above = explorer->selected; above != NO_ID && closed < passing->opened_nodes.count;
         above = outline_get(outline, above)->parent) {
        if (outline_get(outline, above)->node == passing->opened_nodes.items[closed]) {
            outline_set_open(outline, above, false);
            closed++;
        }
    }

    id_list opened = { 0 };
    for (row_id above = row; (above = outline_get(outline, above)->parent) != NO_ID;)
        if (!outline_get(outline, above)->is_open)
            ARRAY_PUSH(opened, outline_get(outline, above)->node);
    explorer_select(explorer, row);
    explorer->cursor_line = explorer->page_height / 2;
    ARRAY_FREE(passing->opened_nodes);
    *passing = (struct passing_selection){ opened, explorer->analysis->revision };
}

void explorer_select_hot_path(struct explorer *explorer)
{
    row_id first = outline_first(&explorer->outline);
    if (first != NO_ID)
        explorer_select(explorer, outline_open_hot_path(&explorer->outline, first));
}

void explorer_restore_selection(struct explorer *explorer)
{
    struct outline *outline = &explorer->outline;
    outline_reset(outline, explorer->analysis);
    row_id row = outline_row_of(outline, bookmark_find(&explorer->selection, explorer->analysis));
    if (outline_is_under_top(outline, row))
        outline_reveal(outline, row);
    else
        row = outline_first(outline);
    explorer->selected = row;
}

static void follow_analysis(struct explorer *explorer)
{
    struct analysis *analysis = explorer->analysis;
    free(explorer->figures.rules);
    explorer->figures = (struct figures){
        .chosen = account_of_metric(analysis, analysis->metric, ROOT_NODE),
        .rules = account_of_rules(analysis, ROOT_NODE),
    };
    explorer_restore_selection(explorer);
}

void explorer_end_preview(struct explorer *explorer)
{
    /* This query has worked before, and without `progress` nothing can cancel it. */
    struct error unused;
    analysis_apply(explorer->analysis, &explorer->query, NULL, &unused);
    follow_analysis(explorer);
}

static bool show(struct explorer *explorer, const struct query *query, struct error *error)
{
    bool is_applied = analysis_apply(explorer->analysis, query, explorer->progress, error);
    if (is_applied)
        follow_analysis(explorer);
    else
        explorer_end_preview(explorer);
    return is_applied;
}

bool explorer_preview(struct explorer *explorer, struct query *query, struct error *error)
{
    bool is_shown = show(explorer, query, error);
    query_free(query);
    return is_shown;
}

static bool show_or_tell(struct explorer *explorer, const struct query *query)
{
    struct error error;
    bool is_shown = show(explorer, query, &error);
    if (!is_shown)
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
    return is_shown;
}

static void clear_stack(query_stack *stack)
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

void explorer_adopt_preview(struct explorer *explorer, bool joins_last_step)
{
    if (joins_last_step)
        query_free(&explorer->query);
    else
        remember(&explorer->undo, explorer->query);
    clear_stack(&explorer->redo);
    explorer->query = query_copy(&explorer->analysis->query);
}

bool explorer_change(struct explorer *explorer, struct query *query)
{
    if (!show_or_tell(explorer, query)) {
        query_free(query);
        return false;
    }
    remember(&explorer->undo, explorer->query);
    clear_stack(&explorer->redo);
    explorer->query = *query;
    return true;
}

void explorer_choose_metric(struct explorer *explorer, metric_id metric)
{
    const struct analysis *analysis = explorer->analysis;
    if (metric == analysis->metric)
        return;

    bool was_of_objects = meaning_of_rows(analysis).is_of_objects;
    struct query query = query_copy(&explorer->query);
    string_replace(&query.metric, string_copy(analysis->trace->metrics.items[metric].name));

    /* A heap dump shares no path with the call stacks, so the old place would be all zeros. */
    if (explorer_change(explorer, &query) &&
        meaning_of_rows(analysis).is_of_objects != was_of_objects)
        explorer_select_hot_path(explorer);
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

static void travel(struct explorer *explorer, query_stack *from, query_stack *to, const char *verb)
{
    if (from->count == 0) {
        explorer_tell(explorer, ROLE_PLAIN, "Nothing to %s", verb);
        return;
    }
    if (ARRAY_LAST(*from).is_inverted != explorer->query.is_inverted)
        turn_selection(explorer);
    if (show_or_tell(explorer, &ARRAY_LAST(*from))) {
        remember(to, explorer->query);
        explorer->query = from->items[--from->count];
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
    struct analysis *analysis = explorer->analysis;
    string_replace(&explorer->other_direction.subtree, NULL);
    if (!query->subtree)
        return explorer_change(explorer, query);

    struct bookmark top = { 0 };
    bookmark_set(&top, analysis, analysis->top);
    string_replace(&query->subtree, NULL);
    bool is_shown = show_or_tell(explorer, query);
    if (is_shown)
        query->subtree = path_format(analysis->tree, bookmark_find(&top, analysis));
    else
        query_free(query);
    bookmark_free(&top);
    return is_shown && explorer_change(explorer, query);
}

/* The focus that was left behind in this direction, if the selection lies inside it. */
static char *focus_to_return_to(struct explorer *explorer, const char *subtree)
{
    struct tree *tree = explorer->analysis->tree;
    struct error ignored;
    node_id top = subtree ? path_parse(tree, subtree, &ignored) : NO_ID;
    node_id node = bookmark_find(&explorer->selection, explorer->analysis);
    while (node != top && node != NO_ID)
        node = tree_parent(tree, node);
    return node != NO_ID ? string_copy(subtree) : NULL;
}

void explorer_invert(struct explorer *explorer)
{
    char *earlier_focus = explorer->other_direction.subtree;
    explorer->other_direction.subtree = string_copy(explorer->query.subtree);
    turn_selection(explorer);

    struct query query = query_copy(&explorer->query);
    query.is_inverted = !query.is_inverted;
    string_replace(&query.subtree, NULL);
    if (show_or_tell(explorer, &query)) {
        query.subtree = focus_to_return_to(explorer, earlier_focus);
        explorer_change(explorer, &query);
    } else {
        query_free(&query);
    }
    if (explorer->selected != NO_ID)
        bookmark_set(&explorer->selection, explorer->analysis,
                     explorer_selected_row(explorer)->node);
    free(earlier_focus);
}

void explorer_replace_analysis(struct explorer *explorer, struct analysis *fresh)
{
    struct analysis *old = explorer->analysis;
    bookmark_translate(&explorer->selection, &old->labels, &fresh->labels);
    bookmark_translate(&explorer->other_direction.selection, &old->labels, &fresh->labels);
    view_states_free(explorer);
    explorer->idle_work = NULL;
    if (!view_is_offered(explorer->view, fresh->trace))
        explorer->view = view_at_start(fresh->trace);

    explorer->analysis = fresh;
    query_free(&explorer->query);
    explorer->query = query_copy(&fresh->query);
    follow_analysis(explorer);
    if (explorer->selected != NO_ID)
        bookmark_set(&explorer->selection, fresh, explorer_selected_row(explorer)->node);
    analysis_free(old);
}

struct explorer *explorer_new(struct analysis *analysis, struct progress *progress)
{
    struct explorer *explorer = NEW(struct explorer);
    explorer->analysis = analysis;
    explorer->progress = progress;
    analysis->descent = progress;
    explorer->query = query_copy(&analysis->query);
    explorer->view = view_at_start(analysis->trace);
    explorer->cursor_line = INT16_MAX;
    explorer->page_height = 1;
    follow_analysis(explorer);
    explorer_select_hot_path(explorer);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    if (!explorer)
        return;
    view_states_free(explorer);
    prompt_close(&explorer->prompt);
    pager_close(&explorer->pager);
    search_free(&explorer->search);
    outline_free(&explorer->outline);
    bookmark_free(&explorer->selection);
    bookmark_free(&explorer->other_direction.selection);
    free(explorer->other_direction.subtree);
    clear_stack(&explorer->undo);
    clear_stack(&explorer->redo);
    query_free(&explorer->query);
    analysis_free(explorer->analysis);
    free(explorer->figures.rules);
    ARRAY_FREE(explorer->heap.values);
    sparklines_free(&explorer->sparklines);
    free(explorer->panel.track_costs);
    ARRAY_FREE(explorer->passing.opened_nodes);
    source_file_free(&explorer->source.file);
    line_costs_free(&explorer->source.costs);
    string_list_free(&explorer->program);
    free(explorer->message);
    free(explorer->terminal_output);
    free(explorer);
}
