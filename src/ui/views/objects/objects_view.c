/* Who keeps memory alive: from the types to their instances, and on along references. */
#include "objects_parts.h"

enum {
    PATH_ROWS_AT_FIRST = 9, /* so that a long path leaves the holders in sight */
};

static void free_state(void *argument)
{
    struct objects_state *state = argument;
    objects_close_pages(state, 0);
    ARRAY_FREE(state->pages);
    ARRAY_FREE(state->types);
    free(state->filter);
}

/* NULL until the dominators have been found. */
static struct objects_state *current_state(struct explorer *explorer)
{
    if (!retention_is_quick(explorer_result(explorer)))
        return NULL;

    struct objects_state *state = component_state(explorer, &objects_view.component);
    if (state->stamp != explorer_result(explorer)->stamp)
        objects_list_pages(state, explorer_result(explorer));
    if (state->stamp != explorer_result(explorer)->stamp ||
        !text_equals(state->filter, explorer_search(explorer)->pattern))
        objects_list_types(state, explorer_result(explorer), explorer_search(explorer));
    return state;
}

static void find_retention(struct explorer *explorer)
{
    retention_of(explorer_result(explorer), explorer_progress(explorer));
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    struct objects_state *state = current_state(explorer);
    int rows = area.height - (area.height >= 3);
    if (!state)
        explorer_request_idle_work(explorer, find_retention);
    else if (state->pages.count > 0)
        list_fit(&ARRAY_LAST(state->pages).list, ARRAY_LAST(state->pages).items.count, rows);
    else
        list_fit(&state->list, state->types.count, rows);
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    if (!retention_is_quick(explorer_result(explorer))) {
        canvas_wrap(canvas, area_inset(area), ROLE_FAINT, "Working out what each object retains");
        return;
    }
    const struct objects_state *state = component_updated(explorer, &objects_view.component);
    if (state->pages.count > 0)
        objects_draw_page(explorer, &ARRAY_LAST(state->pages), canvas, area);
    else
        objects_draw_types(explorer, state, canvas, area);
}

static void open_type(struct objects_state *state, struct explorer *explorer, label_id type)
{
    struct objects_page page = { .type = type };
    objects_list_page(&page, explorer_result(explorer));
    if (page.items.count > 0)
        ARRAY_PUSH(state->pages, page);
    else
        explorer_tell(explorer, ROLE_PLAIN, "Only the base has objects of this type");
}

static void open_object(struct objects_state *state, const struct result *result,
                        struct instance object)
{
    struct objects_page page = { .type = instance_type(result, object),
                                 .is_object = true,
                                 .object = object };
    objects_list_page(&page, result);
    page.list.selected = page.headings[SECTION_HOLDERS] - 1;
    page.list.first = page.list.selected - MIN(page.list.selected, PATH_ROWS_AT_FIRST);
    ARRAY_PUSH(state->pages, page);
}

/* Moves a selection that is on a heading to the next object that way, or else the other way. */
static void leave_heading(struct objects_page *page, bool is_upwards)
{
    const instance_list *items = &page->items;
    size_t above = page->list.selected;
    size_t below = page->list.selected;
    while (above > 0 && items->items[above].object == NO_ID)
        above--;
    while (below + 1 < items->count && items->items[below].object == NO_ID)
        below++;

    bool has_above = items->items[above].object != NO_ID;
    bool has_below = items->items[below].object != NO_ID;
    page->list.selected = has_above && (is_upwards || !has_below) ? above : below;
    if (page->list.selected == 1)
        page->list.first = 0;
}

static void select_next_section(struct objects_page *page)
{
    size_t before = page->list.selected;
    enum object_section next = (section_of_item(page, before) + 1) % SECTION_COUNT;
    page->list.selected = page->headings[next] + 1 < page->items.count ? page->headings[next] : 0;
    leave_heading(page, false);
}

static bool on_page_action(struct explorer *explorer, struct objects_state *state,
                           enum action action)
{
    struct objects_page *page = &ARRAY_LAST(state->pages);
    struct instance selected = page->items.items[page->list.selected];
    if (action == ACTION_BACK) {
        objects_close_pages(state, state->pages.count - 1);
    } else if (action == ACTION_CANCEL) {
        objects_close_pages(state, 0);
    } else if (action == ACTION_ACCEPT) {
        if (page->is_object && selected.object == page->object.object)
            explorer_tell(explorer, ROLE_PLAIN, "This is the object that is open");
        else if (selected.object != NO_ID)
            open_object(state, explorer_result(explorer), selected);
    } else if (action == ACTION_TOGGLE) {
        if (page->is_object)
            select_next_section(page);
    } else if (explorer_move_in_list(explorer, &page->list, action, page->items.count)) {
        leave_heading(page, action == ACTION_UP || action == ACTION_PAGE_UP ||
                                action == ACTION_SCROLL_UP);
    } else {
        return false;
    }
    return true;
}

static bool on_types_action(struct explorer *explorer, struct objects_state *state,
                            enum action action)
{
    if (action == ACTION_TOGGLE) {
        state->order = state->order == TYPES_BY_NAME ? TYPES_BY_RETAINED : state->order + 1;
        objects_list_types(state, explorer_result(explorer), explorer_search(explorer));
        state->list = (struct list){ 0 };
    } else if (action == ACTION_ACCEPT && state->types.count > 0) {
        open_type(state, explorer, objects_selected_type(state));
    } else {
        return explorer_move_in_list(explorer, &state->list, action, state->types.count);
    }
    return true;
}

/* Selects in the tree the type of the selected row. False, with a message, if it is not there. */
static bool select_in_tree(struct explorer *explorer, const struct objects_state *state)
{
    label_id type = objects_selected_type(state);
    if (state->pages.count > 0) {
        const struct objects_page *page = &ARRAY_LAST(state->pages);
        struct instance selected = page->items.items[page->list.selected];
        type = selected.object == NO_ID ? page->type
                                        : instance_type(explorer_result(explorer), selected);
    }

    explorer_choose_metric(explorer, trace_held_metric(explorer_result(explorer)->trace));
    node_id node = type == NO_ID ? NO_ID
                                 : type_heaviest_node(explorer_result(explorer), type,
                                                      explorer_progress(explorer));
    if (node == NO_ID)
        explorer_tell(explorer, ROLE_PLAIN, "The tree does not show this type now");
    else
        explorer_select_in_passing(explorer, node);
    return node != NO_ID;
}

static bool takes_selected_row(enum action action)
{
    return action == ACTION_LEAK_RULE || action == ACTION_HIDE_RULE || action == ACTION_FOCUS ||
           action == ACTION_MERGE || action == ACTION_COLLAPSE || action == ACTION_DETAILS;
}

static bool on_action(struct explorer *explorer, enum action action)
{
    /* Keys that were typed ahead wait for the retention. */
    if (!action_leaves_view(action))
        find_retention(explorer);
    struct objects_state *state = current_state(explorer);
    if (!state)
        return false;

    if (action == ACTION_SHOW_IN_TREE) {
        if (select_in_tree(explorer, state))
            explorer_go_to_tree(explorer);
        return true;
    }
    if (takes_selected_row(action))
        return !select_in_tree(explorer, state);
    if (action == ACTION_SEARCH)
        objects_close_pages(state, 0);
    return state->pages.count > 0 ? on_page_action(explorer, state, action)
                                  : on_types_action(explorer, state, action);
}

/* The selected object or, in place of a pseudo-object, the open one. */
static label_id choose_item(struct explorer *explorer, struct export_options *options)
{
    const struct result *result = explorer_result(explorer);
    const struct objects_state *state = current_state(explorer);
    if (!state || state->pages.count == 0)
        return NO_ID;

    const struct objects_page *page = &ARRAY_LAST(state->pages);
    const struct instance choices[] = { page->items.items[page->list.selected], page->object };
    for (size_t i = 0; i < (page->is_object ? COUNT_OF(choices) : 1); i++) {
        if (choices[i].object == NO_ID || !*instance_format(result, choices[i]).text)
            continue;
        options->sheet = &object_sheet;
        snprintf(options->item, sizeof options->item, "%s",
                 instance_format(result, choices[i]).text);
        return instance_type(result, choices[i]);
    }
    return NO_ID;
}

/* clang-format off */
static const struct keymap keys = { "Among the objects", .bindings = (const struct binding[]){
    { { PRESS_ENTER, PRESS_RIGHT, 'l' }, ACTION_ACCEPT, "open", "Open the type or the object" },
    { { PRESS_BACKSPACE, PRESS_LEFT, 'h' }, ACTION_BACK, "back", "Go back" },
    { { PRESS_ESCAPE }, ACTION_CANCEL, NULL, "Return to the types" },
    { { ' ' }, ACTION_TOGGLE, NULL, "Sort the types; on an object, go to the next part" },
    { { 'e' }, ACTION_SHOW_IN_TREE, "tree", "Go to the type's heaviest place in the tree" },
    { { '/' }, ACTION_SEARCH, "filter", "List only the types that match" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view objects_view = {
    .component = { "Objects", sizeof(struct objects_state), free_state, objects_walk_place },
    .keys = &keys,
    .sheet = &objects_sheet,
    .exports_everything = true,
    .choose_item = choose_item,
    .needs = HAS_OBJECTS,
    .update = update,
    .draw = draw,
    .on_action = on_action,
};
