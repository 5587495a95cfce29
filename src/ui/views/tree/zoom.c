/* Changing the top, which all views share. */
#include "../shared_parts.h"

#include "../../explorer.h"

static void set_top(struct explorer *explorer, char *subtree)
{
    struct query query = query_copy(&explorer->adopted->query);
    string_replace(&query.subtree, subtree);
    explorer_change(explorer, &query);
}

static void zoom_to_selection(struct explorer *explorer)
{
    outline_set_open(&explorer->outline, explorer->selected, true);
    if (explorer->selected != explorer->outline.top)
        set_top(explorer,
                path_format(explorer->result->tree, explorer_selected_row(explorer)->node));
}

/* The latest top in the history that lies above this one; failing that, the whole tree. */
static void zoom_out(struct explorer *explorer)
{
    const char *current = explorer->adopted->query.subtree;
    const char *earlier = NULL;
    if (!current)
        return;

    ARRAY_EACH (query, explorer->undo) {
        struct span above = span_of(query->subtree ? query->subtree : "");
        bool is_above = text_starts_with(current, above.start) &&
                        (above.length == 0 || current[above.length] == ';');
        if (is_above && query->is_inverted == explorer->adopted->query.is_inverted)
            earlier = query->subtree;
    }
    set_top(explorer, string_copy(earlier));
}

bool zoom_on_action(struct explorer *explorer, enum action action)
{
    if (action == ACTION_ACCEPT)
        zoom_to_selection(explorer);
    else if (action == ACTION_BACK)
        zoom_out(explorer);
    return action == ACTION_ACCEPT || action == ACTION_BACK;
}
