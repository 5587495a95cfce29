/* The explorer's making and freeing, and its messages. */
#include "explorer.h"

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

bool explorer_renew(struct explorer *explorer, struct source *source, struct error *error)
{
    struct result *old = explorer->adopted;
    struct result *fresh = result_renew(old, source, explorer->progress, error);
    if (!fresh)
        return false;

    bookmark_translate(&explorer->selection, old->labels, fresh->labels);
    bookmark_translate(&explorer->other_direction.selection, old->labels, fresh->labels);
    view_states_free(explorer);
    explorer->idle_work = NULL;
    if (!view_is_offered(explorer->view, fresh->trace))
        explorer->view = view_at_start(fresh->trace);

    explorer_show(explorer, fresh);
    explorer->adopted = fresh;
    result_free(old);
    if (explorer->selected != NO_ID)
        bookmark_set(&explorer->selection, fresh, explorer_selected_row(explorer)->node);
    return true;
}

struct explorer *explorer_new(struct result *result, file_identifier *identify,
                              struct progress *progress)
{
    struct explorer *explorer = NEW(struct explorer);
    explorer->adopted = result;
    explorer->progress = progress;
    explorer->identify = identify;
    explorer->outline.progress = progress;
    explorer->view = view_at_start(result->trace);
    explorer->cursor_line = INT16_MAX;
    explorer->page_height = 1;
    explorer_show(explorer, result);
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
    query_stack_free(&explorer->undo);
    query_stack_free(&explorer->redo);
    if (explorer->result != explorer->adopted)
        result_free(explorer->result);
    result_free(explorer->adopted);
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
