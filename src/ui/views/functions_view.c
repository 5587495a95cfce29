/* The flat profile. A search filters it, and its selection is the tree's selected function. */
#include "shared_parts.h"

#include "analysis/accounts/meaning.h"
#include "analysis/reports/functions.h"

enum {
    AMOUNT_COLUMNS = 10,
    PERCENT_COLUMNS = 7,
    BAR_COLUMNS = 5,
    WIDE = 72, /* from here on there are bars and both percentages */
};

struct functions_state {
    enum function_order order;
    struct list list;

    /* The rows, and what they were made for. */
    function_rows rows;
    size_t costly_count; /* after those comes the selected function, if it costs nothing */
    stamp stamp;
    char *filter;
};

static void free_state(void *argument)
{
    struct functions_state *state = argument;
    ARRAY_FREE(state->rows);
    free(state->filter);
}

/* The cursor follows the selection, which names it. */
static void walk_place(void *argument, struct place_walk *walk)
{
    struct functions_state *state = argument;
    state->order = (enum function_order)place_number(walk, "order", state->order, 0, BY_NAME);
    list_walk(&state->list, walk);
    if (walk->errand != ERRAND_TAKE)
        state->stamp = 0;
}

static void make_rows(struct functions_state *state, struct explorer *explorer)
{
    const struct search *search = explorer_search(explorer);
    explorer_prepare_search(explorer);

    ARRAY_FREE(state->rows);
    state->rows =
        functions_list(explorer_result(explorer), state->order, explorer_progress(explorer));
    size_t kept = 0;
    ARRAY_EACH (row, state->rows)
        if (!search->regex || search_matches(search, row->label))
            state->rows.items[kept++] = *row;
    state->rows.count = state->costly_count = kept;
    state->stamp =
        progress_is_cancelled(explorer_progress(explorer)) ? 0 : explorer_result(explorer)->stamp;
    string_replace(&state->filter, string_copy(search->pattern));
}

static void select_function(struct explorer *explorer, const struct functions_state *state)
{
    if (state->rows.count == 0)
        return;
    label_id label = state->rows.items[state->list.selected].label;
    if (label != explorer_selected_label(explorer))
        explorer_select_function(explorer, label);
}

static void put_cursor_on(struct functions_state *state, label_id label)
{
    state->rows.count = state->costly_count;
    size_t row = 0;
    while (row < state->rows.count && state->rows.items[row].label != label)
        row++;
    if (row == state->rows.count && row > 0 && label != NO_ID && !state->filter)
        ARRAY_PUSH(state->rows, (struct function_row){ .label = label, .fate = FATE_KEPT });
    state->list.selected =
        row < state->rows.count ? row : MIN(state->list.selected, MAX(state->rows.count, 1) - 1);
}

/* With the list on the selected function. Merely passing this view must not move a chosen row. */
static struct functions_state *current_state(struct explorer *explorer)
{
    struct functions_state *state = component_state(explorer, &functions_view.component);
    if (state->stamp != explorer_result(explorer)->stamp ||
        !text_equals(state->filter, explorer_search(explorer)->pattern))
        make_rows(state, explorer);

    if (state->stamp == 0)
        return state;

    if (state->rows.count > 0 && !state->filter)
        explorer_offer_function(explorer, state->rows.items[0].label);
    put_cursor_on(state, explorer_selected_label(explorer));
    if (state->filter && !explorer_has_prompt(explorer))
        select_function(explorer, state);
    return state;
}

/* In a diff, the totals before and after take the place of the percentages and the bar. */
static bool shows_sides(const struct pen *pen, const struct result *result)
{
    return trace_base(result->trace) && pen_room(pen) >= WIDE;
}

static void draw_titles(struct pen pen, const struct functions_state *state,
                        const struct result *result)
{
    bool has_sides = shows_sides(&pen, result);
    bool is_wide = pen_room(&pen) >= WIDE && !has_sides;
    pen_clear(&pen, ROLE_HEADING);
    pen_sortable_title(&pen, AMOUNT_COLUMNS, "SELF", state->order == BY_SELF);
    pen_sortable_title(&pen, is_wide ? PERCENT_COLUMNS : 0, "%", false);
    pen_sortable_title(&pen, AMOUNT_COLUMNS, "TOTAL", state->order == BY_TOTAL);
    pen_sortable_title(&pen, is_wide ? PERCENT_COLUMNS : 0, "%", false);
    pen_sortable_title(&pen, has_sides ? AMOUNT_COLUMNS : 0, "BEFORE", false);
    pen_sortable_title(&pen, has_sides ? AMOUNT_COLUMNS : 0, "AFTER", false);
    pen_skip(&pen, is_wide ? BAR_COLUMNS + 2 : 1);
    pen_names_title(&pen, meaning_of_rows(result).heading, state->costly_count, state->filter,
                    state->order == BY_NAME);
}

static void draw_amount(struct pen *pen, const struct result *result, int64_t amount,
                        bool has_percent)
{
    pen_column(pen, role_of_amount(result, amount, ROLE_PLAIN), AMOUNT_COLUMNS,
               comparison_format(result, result->metric, amount).text);
    if (has_percent)
        pen_column(pen, ROLE_PLAIN, PERCENT_COLUMNS,
                   amount != 0 ? format_percent(amount, result_whole(result)).text : "");
}

static void draw_row(struct pen pen, const struct explorer *explorer, enum function_order order,
                     struct function_row row, bool is_costly, const neighbour_list *neighbours)
{
    const struct result *result = explorer_result(explorer);
    bool has_sides = shows_sides(&pen, result);
    bool is_wide = pen_room(&pen) >= WIDE && !has_sides;
    pen_clear(&pen, ROLE_PLAIN);
    pen_take_right(&pen, 1);
    draw_amount(&pen, result, row.self, is_wide);
    draw_amount(&pen, result, row.total, is_wide);
    if (has_sides && !is_costly) {
        pen_skip(&pen, 2 * AMOUNT_COLUMNS); /* they are equal, but not known */
    } else if (has_sides) {
        const struct unit *unit = &result_metric(result)->unit;
        pen_column(&pen, ROLE_PLAIN, AMOUNT_COLUMNS, format_amount(unit, row.before).text);
        pen_column(&pen, ROLE_PLAIN, AMOUNT_COLUMNS,
                   format_amount(unit, row.before + row.total).text);
    } else if (is_wide) {
        int64_t full =
            tree_weight(result->tree, result_weights(result, result->metric), result->top)
                .magnitude;
        pen_skip(&pen, 1);
        pen_bar(&pen, ROLE_BAR, BAR_COLUMNS,
                (double)amount_magnitude(order == BY_SELF ? row.self : row.total) /
                    (double)MAX(full, 1));
    }
    pen_skip(&pen, 2);
    if (row.fate != FATE_KEPT)
        pen_print(&pen, row.fate == FATE_NEW ? ROLE_GROWTH : ROLE_SHRINKAGE, "%s ",
                  fate_name(row.fate));
    pen_function_among(&pen, explorer, ROLE_PLAIN, row.label,
                       text_base_name(label_get(result->labels, row.label)->module), neighbours);
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    struct functions_state *state = current_state(explorer);
    detail_pane_take(explorer, &area);
    if (state->stamp != 0)
        list_fit(&state->list, state->rows.count, area.height - (area.height >= 3));
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct functions_state *state = component_updated(explorer, &functions_view.component);
    if (state->rows.count > 0)
        detail_pane_draw(explorer, canvas, &area);
    draw_titles(pen_at(canvas, area_take_top(&area, area.height >= 3), 0), state,
                explorer_result(explorer));

    neighbour_list neighbours = { 0 };
    for (size_t i = state->list.first; i < state->list.end; i++)
        neighbours_add(&neighbours, explorer_result(explorer), state->rows.items[i].label);
    for (size_t i = state->list.first; i < state->list.end; i++) {
        struct pen pen = list_pen(&state->list, i, canvas, area);
        pen.is_selected = state->rows.items[i].label == explorer_selected_label(explorer) &&
                          !explorer_has_panel(explorer);
        draw_row(pen, explorer, state->order, state->rows.items[i], i < state->costly_count,
                 &neighbours);
    }
    ARRAY_FREE(neighbours);
    if (state->rows.count == 0 && state->stamp != 0)
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN,
                    state->filter ? "No function with a cost matches. Esc ends the filter."
                                  : "No function has a cost in this metric.");
}

static bool on_action(struct explorer *explorer, enum action action)
{
    if (action_leaves_view(action))
        return false;

    struct functions_state *state = current_state(explorer);
    if (action == ACTION_TOGGLE) {
        state->order = state->order == BY_NAME ? BY_SELF : state->order + 1;
        state->list = (struct list){ 0 };
        make_rows(state, explorer);
    } else if (action == ACTION_ACCEPT && state->rows.count > 0) {
        explorer_select_function(explorer, state->rows.items[state->list.selected].label);
        explorer_go_to_tree(explorer);
    } else if (!explorer_move_in_list(explorer, &state->list, action, state->rows.count)) {
        return false;
    }
    select_function(explorer, state);
    return true;
}

/* clang-format off */
static const struct keymap keys = { "In the list of functions", .bindings = (const struct binding[]){
    { { PRESS_ENTER }, ACTION_ACCEPT, "tree", "Go to the function's heaviest place in the tree" },
    { { ' ' }, ACTION_TOGGLE, "sort", "Sort by self, by total or by name" },
    { { '/' }, ACTION_SEARCH, "filter", "List only the functions that match" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view functions_view = {
    .component = { "Functions", sizeof(struct functions_state), free_state, walk_place },
    .keys = &keys,
    .sheet = &functions_sheet,
    .exports_everything = true,
    .update = update,
    .draw = draw,
    .on_action = on_action,
};
