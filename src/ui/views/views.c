#include "../explorer.h"

#include "analysis/time/counters.h"

const struct view *const views[] = {
    &tree_view,     &functions_view, &graph_view,   &flame_view,   &timeline_view,
    &suspects_view, &sizes_view,     &threads_view, &objects_view, NULL,
};

enum {
    VIEW_TABS = COUNT_OF(views) - 1
};

static size_t tab_of(const struct view *view)
{
    size_t tab = 0;
    while (tab + 1 < VIEW_TABS && views[tab] != view)
        tab++;
    return tab;
}

bool view_is_offered(const struct view *view, const struct trace *trace)
{
    if (counters_stand_alone(trace))
        return view == &timeline_view;
    return !view->needs || trace_has(trace, view->needs);
}

const struct view *view_at_start(const struct trace *trace)
{
    const struct view *const *view = views;
    while (!view_is_offered(*view, trace))
        view++;
    return *view;
}

void *view_state(struct explorer *explorer, const struct view *view)
{
    ARRAY_EXTEND(explorer->view_states, VIEW_TABS, NULL);
    void **state = &explorer->view_states.items[tab_of(view)];
    if (!*state)
        *state = memory_zeroed(view->state_size, 1);
    return *state;
}

void view_states_free(struct explorer *explorer)
{
    for (size_t tab = 0; tab < explorer->view_states.count; tab++) {
        void *state = explorer->view_states.items[tab];
        if (state && views[tab]->free_state)
            views[tab]->free_state(state);
        free(state);
    }
    ARRAY_FREE(explorer->view_states);
}

static void step_view(struct explorer *explorer, size_t step)
{
    do
        explorer->view = views[(tab_of(explorer->view) + step) % VIEW_TABS];
    while (!view_is_offered(explorer->view, explorer->result->trace));
}

void view_next(struct explorer *explorer)
{
    step_view(explorer, 1);
}

void view_previous(struct explorer *explorer)
{
    step_view(explorer, VIEW_TABS - 1);
}
