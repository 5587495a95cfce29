#include "../dialogs/panel.h"
#include "view.h"

#include "analysis/time/counters.h"

#define LIST_VIEW(name) &(name),
const struct view *const views[] = { VIEWS(LIST_VIEW) NULL };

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
    return view_beside(views[VIEW_TABS - 1], trace, true);
}

const struct view *view_beside(const struct view *view, const struct trace *trace, bool is_next)
{
    do
        view = views[(tab_of(view) + (is_next ? 1 : VIEW_TABS - 1)) % VIEW_TABS];
    while (!view_is_offered(view, trace));
    return view;
}

static void list_once(keymap_list *list, const struct keymap *keymap)
{
    ARRAY_EACH (listed, *list)
        if (*listed == keymap)
            return;
    ARRAY_PUSH(*list, keymap);
}

keymap_list keymaps_in_help_order(void)
{
    keymap_list list = { 0 };
    list_once(&list, &moving_keys);
    list_once(&list, &global_keys);
    for (size_t tab = 0; tab < VIEW_TABS; tab++)
        if (views[tab]->keys->is_basic)
            list_once(&list, views[tab]->keys);
    for (size_t tab = 0; tab < VIEW_TABS; tab++)
        list_once(&list, views[tab]->keys);
    list_once(&list, rules_panel.keys);
    list_once(&list, tracks_panel.keys);
    list_once(&list, modules_panel.keys);
    list_once(&list, &prompt_keys);
    return list;
}
