/* The explorer's making and freeing, its messages, and its components' states. */
#include "explorer.h"

#include "analysis/reports/modules.h"
#include "dialogs/panel.h"
#include "views/tree/tree_rows.h"

#include <assert.h>

const struct result *explorer_result(const struct explorer *explorer)
{
    return explorer->result;
}

const struct query *explorer_query(const struct explorer *explorer)
{
    return &explorer->adopted->query;
}

struct progress *explorer_progress(struct explorer *explorer)
{
    return explorer->progress;
}

const struct search *explorer_search(const struct explorer *explorer)
{
    return &explorer->search;
}

bool explorer_has_panel(const struct explorer *explorer)
{
    return explorer->panel != NULL;
}

bool explorer_has_prompt(const struct explorer *explorer)
{
    return explorer->prompt.kind != NULL;
}

bool explorer_prepare_search(struct explorer *explorer)
{
    struct error error;
    bool is_ready = search_prepare(&explorer->search, explorer->result, &error);
    if (!is_ready)
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
    return is_ready;
}

bool explorer_may_lack_names(const struct explorer *explorer)
{
    return explorer->live.state != LIVE_READING &&
           (!explorer->names.is_pending || explorer->result->source->unnamed);
}

string_list explorer_warnings(const struct explorer *explorer)
{
    string_list warnings = { 0 };
    if (explorer->live.state == LIVE_READING)
        return warnings; /* the rest of the file may answer any of them */
    if (explorer->live.fault)
        string_list_add(&warnings, explorer->live.fault);
    result_add_faults(explorer->result, &warnings);
    if (explorer_may_lack_names(explorer))
        modules_add_warnings(explorer->result, "in the modules panel: I, then a", &warnings);
    return warnings;
}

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

void explorer_request_chart(struct explorer *explorer, idle_work *work)
{
    if (!explorer->live.charts_rest && explorer->live.state != LIVE_READING)
        explorer_request_idle_work(explorer, work);
}

const struct keymap *explorer_keys(const struct explorer *explorer)
{
    return explorer->panel ? explorer->panel->keys : explorer->view->keys;
}

bool explorer_view_waits(const struct explorer *explorer)
{
    return explorer->view == &suspects_view && trace_is_early(explorer->result->trace);
}

static void *find_state(const struct explorer *explorer, const struct component *component)
{
    ARRAY_EACH (kept, explorer->states)
        if (kept->component == component)
            return kept->state;
    return NULL;
}

void *component_state(struct explorer *explorer, const struct component *component)
{
    if (!find_state(explorer, component))
        ARRAY_PUSH(explorer->states,
                   (struct kept_state){ component, memory_zeroed(component->state_size, 1) });
    return find_state(explorer, component);
}

const void *component_updated(const struct explorer *explorer, const struct component *component)
{
    const void *state = find_state(explorer, component);
    assert(state);
    return state;
}

void explorer_start_at_hot_path(struct explorer *explorer)
{
    *tree_scroll_of(explorer) = (struct tree_scroll){ .cursor_line = INT16_MAX, .page_height = 1 };
    explorer_select_hot_path(explorer);
    explorer->has_chosen_row = false;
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
    explorer_show(explorer, result);
    explorer_start_at_hot_path(explorer);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    if (!explorer)
        return;
    ARRAY_EACH (kept, explorer->states) {
        if (kept->component->free_state)
            kept->component->free_state(kept->state);
        free(kept->state);
    }
    ARRAY_FREE(explorer->states);
    prompt_close(&explorer->prompt);
    pager_close(&explorer->pager);
    name_search_reset(&explorer->names);
    live_free(&explorer->live);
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
    ARRAY_FREE(explorer->passing.opened_depths);
    string_list_free(&explorer->program);
    free(explorer->message);
    free(explorer->terminal_output);
    free(explorer);
}
