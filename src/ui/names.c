/* What the explorer does about names that arrive after it has opened. */
#include "explorer.h"

void names_seek(struct explorer *explorer, struct source *source)
{
    name_search_start(&explorer->names, source, explorer_query(explorer));
}

/* A prompt is about the row that it was opened on. */
bool names_are_due(const struct explorer *explorer)
{
    return explorer->names.is_pending && name_search_wait(&explorer->names, 0) &&
           !explorer_has_prompt(explorer);
}

bool names_show(struct explorer *explorer, enum live_state state)
{
    struct name_search *search = &explorer->names;
    struct source *source = name_search_outcome(search);
    if (search->is_pending && !search->named && !search->is_declined)
        explorer_tell(explorer, ROLE_WARNING, "No names: %s", search->error.message);

    /* A search that came to nothing takes away no names. */
    if (source == explorer->adopted->source->unnamed)
        source = explorer->adopted->source;
    bool is_shown = live_advance(explorer, source, state);
    search->is_pending &= !is_shown;
    return is_shown;
}

/* Undo changes the question, not where names come from. */
static void share_with(query_stack *stack, const struct query *query)
{
    ARRAY_EACH (other, *stack) {
        other->symbolizing = query->symbolizing;
        string_list_free(&other->symbols.folders);
        other->symbols.folders = string_list_copy(&query->symbols.folders);
    }
}

void names_update_history(struct explorer *explorer)
{
    share_with(&explorer->undo, explorer_query(explorer));
    share_with(&explorer->redo, explorer_query(explorer));
}

void names_add_folder(struct explorer *explorer, const char *folder)
{
    struct query query = query_copy(explorer_query(explorer));
    query.symbolizing = SYMBOLIZING_ON;
    if (!string_list_has(&query.symbols.folders, folder))
        string_list_add(&query.symbols.folders, folder);
    explorer_amend(explorer, &query);
    query_free(&query);
    names_update_history(explorer);

    struct source *newest =
        shared_hold(explorer->names.read ? explorer->names.read : explorer->adopted->source);
    name_search_reset(&explorer->names);
    names_seek(explorer, newest);
    shared_release(newest);
}

void names_cancel(struct explorer *explorer)
{
    name_search_decline(&explorer->names);
    explorer_tell(explorer, ROLE_PLAIN, "Stopped looking for names; %s",
                  live_is_growing(&explorer->live) ? "I, then a, takes it up again"
                                                   : "R takes it up again");
}
