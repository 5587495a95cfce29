#include "../shared_parts.h"

#include "../../explorer.h"

static void free_state(void *argument)
{
    struct tree_rows *state = argument;
    ARRAY_FREE(state->shown);
    sparklines_free(&state->sparklines);
}

static void walk_place(void *state, struct place_walk *walk)
{
    int *line = &((struct tree_rows *)state)->scroll.cursor_line;
    *line = (int)place_number(walk, "line", *line, 0, INT16_MAX);
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    detail_pane_take(explorer, &area);
    tree_rows_update(explorer, area);
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    detail_pane_draw(explorer, canvas, &area);
    tree_rows_draw(explorer, canvas);
}

/* Selects a row without scrolling, if it is on screen. */
static void move_to(struct explorer *explorer, row_id target, bool is_below)
{
    struct outline *outline = &explorer->outline;
    struct tree_scroll *scroll = tree_scroll_of(explorer);
    row_id row = explorer->selected;
    for (int steps = 0; row != target && row != NO_ID && steps < scroll->page_height; steps++) {
        row = is_below ? outline_next(outline, row) : outline_previous(outline, row);
        scroll->cursor_line += is_below ? 1 : -1;
    }
    explorer_select(explorer, target);
}

static void open_or_descend(struct explorer *explorer)
{
    struct outline *outline = &explorer->outline;
    row_id row = explorer->selected;
    if (outline_others_of(outline, row) > 0)
        outline_list_others(outline, row);
    else if (outline_shows_children(outline, row))
        move_to(explorer, outline_next(outline, row), true);
    else if (outline_child_count(outline, row) > 0)
        outline_set_open(outline, row, true);
}

static void close_or_ascend(struct explorer *explorer)
{
    struct outline *outline = &explorer->outline;
    row_id parent = outline_get(outline, outline_start_of(outline, explorer->selected))->parent;
    if (outline_shows_children(outline, explorer->selected))
        outline_set_open(outline, explorer->selected, false);
    else if (outline_is_under_top(outline, parent))
        move_to(explorer, parent, false);
}

static void toggle(struct explorer *explorer)
{
    if (outline_others_of(&explorer->outline, explorer->selected) > 0)
        outline_list_others(&explorer->outline, explorer->selected);
    else
        outline_set_open(&explorer->outline, explorer->selected,
                         !explorer_selected_row(explorer)->is_open);
}

/* A chain unrolls downwards from the line that it had. */
static void split_or_join(struct explorer *explorer)
{
    struct outline *outline = &explorer->outline;
    row_id head = explorer_selected_row(explorer)->head;
    bool splits = !outline_get(outline, head)->is_split;
    if (!splits)
        move_to(explorer, head, false);
    if (outline_set_split(outline, head, splits))
        explorer_select(explorer, outline_end_of(outline, head));
    else
        explorer_tell(explorer, ROLE_PLAIN, "This row is in no chain of frames");
}

bool tree_on_action(struct explorer *explorer, enum action action)
{
    struct outline *outline = &explorer->outline;
    if (explorer->selected == NO_ID || tree_rows_move(explorer, action))
        return explorer->selected != NO_ID;

    /* A selection that rules have hidden lies below the selected row, and would open it again. */
    if (action == ACTION_LEFT || action == ACTION_TOGGLE || action == ACTION_ACCEPT)
        explorer_select(explorer, explorer->selected);

    if (action == ACTION_RIGHT || action == ACTION_TOGGLE || action == ACTION_SPLIT ||
        action == ACTION_OPEN_ALL)
        tree_rows_show_below(explorer);

    switch (action) {
    case ACTION_RIGHT:
        open_or_descend(explorer);
        return true;
    case ACTION_LEFT:
        close_or_ascend(explorer);
        return true;
    case ACTION_TOGGLE:
        toggle(explorer);
        return true;
    case ACTION_SPLIT:
        split_or_join(explorer);
        return true;
    case ACTION_HOT_PATH:
        move_to(explorer, outline_open_hot_path(outline, explorer->selected), true);
        return true;
    case ACTION_OPEN_ALL:
    case ACTION_CLOSE_ALL:
        explorer_select(explorer, outline_set_subtree_open(outline, explorer->selected,
                                                           action == ACTION_OPEN_ALL));
        return true;
    default:
        return zoom_on_action(explorer, action);
    }
}

/* clang-format off */
const struct keymap tree_keys = { "In the tree", .is_basic = true, .bindings = (const struct binding[]){
    { { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Open the row, or go to its first child" },
    { { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Close the row, or go to its parent" },
    { { ' ' }, ACTION_TOGGLE, NULL, "Open or close the row" },
    { { 'J' }, ACTION_SPLIT, NULL, "Split a joined row into its frames, or join them" },
    { { 'e' }, ACTION_HOT_PATH, NULL, "Open the hot path from here" },
    { { '*' }, ACTION_OPEN_ALL, NULL, "Open the whole subtree" },
    { { '-' }, ACTION_CLOSE_ALL, NULL, "Close the whole subtree" },
    { { PRESS_ENTER }, ACTION_ACCEPT, "focus", "Make this row the top" },
    { { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view tree_view = {
    .component = { "Tree", sizeof(struct tree_rows), free_state, walk_place },
    .keys = &tree_keys,
    .sheet = &tree_sheet,
    .update = update,
    .draw = draw,
    .on_action = tree_on_action,
};
