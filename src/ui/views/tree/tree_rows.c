/*
 * Rows indent only at forks, so an unbranched chain runs straight down:
 *
 *     ▾ main
 *     ├▾ serve
 *     │▾ handle       the only child of serve
 *     │├· parse
 *     │└· render
 *     └· load
 *
 * Where even the forks are too many, the indentation scrolls sideways with the selection.
 * Once an ancestor of the selection has scrolled off, the first line names the ancestors instead.
 */
#include "../shared_parts.h"

#include "../../explorer.h"
#include "analysis/accounts/meaning.h"
#include "analysis/objects/objects.h"
#include "analysis/tree/node_frame.h"
#include "model/leak_kinds.h"

enum {
    SCROLL_MARGIN = 2,
    LEAST_HEIGHT_FOR_TRAIL = 5,
};

struct tree_scroll *tree_scroll_of(struct explorer *explorer)
{
    return &((struct tree_rows *)component_state(explorer, &tree_view.component))->scroll;
}

void tree_rows_centre(struct explorer *explorer)
{
    struct tree_scroll *scroll = tree_scroll_of(explorer);
    scroll->cursor_line = scroll->page_height / 2;
}

static int margin_of(const struct tree_scroll *scroll)
{
    return MIN(SCROLL_MARGIN, (scroll->page_height - 1) / 2);
}

/* The first line is left to the ancestors. */
static int nearest_line(const struct tree_scroll *scroll, int line)
{
    return CLAMP(line, MIN(margin_of(scroll), 1), scroll->page_height - 1);
}

void tree_rows_show_below(struct explorer *explorer)
{
    struct tree_scroll *scroll = tree_scroll_of(explorer);
    scroll->cursor_line = MIN(scroll->cursor_line, scroll->page_height - 1 - margin_of(scroll));
}

/* A step scrolls only at the very edge, where the row that comes in is the one to be selected. */
static void step_selection(struct explorer *explorer, int steps, bool scrolls)
{
    struct tree_scroll *scroll = tree_scroll_of(explorer);
    row_id row = explorer->selected;
    for (int moved = 0; moved < abs(steps); moved++) {
        row_id next = steps > 0 ? outline_next(&explorer->outline, row)
                                : outline_previous(&explorer->outline, row);
        if (next == NO_ID)
            break;
        row = next;
        if (!scrolls)
            scroll->cursor_line = nearest_line(scroll, scroll->cursor_line + (steps > 0 ? 1 : -1));
    }
    explorer_select(explorer, row);
}

bool tree_rows_move(struct explorer *explorer, enum action action)
{
    if (explorer->selected == NO_ID)
        return false;

    /* Pages overlap by the line that the ancestors may cover. */
    int height = tree_scroll_of(explorer)->page_height;
    int page = height - (height >= LEAST_HEIGHT_FOR_TRAIL);
    if (action == ACTION_UP || action == ACTION_DOWN)
        step_selection(explorer, action == ACTION_UP ? -1 : 1, false);
    else if (action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN)
        step_selection(explorer, (action == ACTION_PAGE_UP ? -1 : 1) * page, true);
    else if (action == ACTION_SCROLL_UP || action == ACTION_SCROLL_DOWN)
        step_selection(explorer, action == ACTION_SCROLL_UP ? -WHEEL_ROWS : WHEEL_ROWS, true);
    else if (action == ACTION_FIRST)
        explorer_select(explorer, outline_first(&explorer->outline));
    else if (action == ACTION_LAST)
        explorer_select(explorer, outline_last(&explorer->outline));
    else
        return false;
    return true;
}

void tree_rows_point(struct explorer *explorer, row_id row)
{
    struct tree_rows *state = component_state(explorer, &tree_view.component);
    for (size_t line = 0; line < state->shown.count; line++)
        if (state->shown.items[line] == row)
            state->scroll.cursor_line = (int)line;
    explorer_select(explorer, row);
}

/* The selection keeps its line on screen, unless that would leave the screen part empty. */
static void list_rows(struct explorer *explorer, struct tree_rows *state, int height)
{
    struct outline *outline = &explorer->outline;
    int below = 0;
    for (row_id row = explorer->selected;
         below < height && (row = outline_next(outline, row)) != NO_ID;)
        below++;

    int margin = margin_of(&state->scroll);
    int line = state->scroll.cursor_line;
    if (line != nearest_line(&state->scroll, line))
        line = CLAMP(line, margin, height - 1 - margin);
    int wanted_line = MAX(line, height - 1 - below);
    row_id first = explorer->selected;
    state->scroll.cursor_line = 0;
    for (row_id above; state->scroll.cursor_line < wanted_line &&
                       (above = outline_previous(outline, first)) != NO_ID;) {
        first = above;
        state->scroll.cursor_line++;
    }

    for (row_id row = first; row != NO_ID && (int)state->shown.count < height;
         row = outline_next(outline, row)) {
        outline_child_count(outline, row); /* for its marker */
        ARRAY_PUSH(state->shown, row);
    }
}

/* The first line counts as out of sight, since the trail would cover it. */
static row_id hidden_ancestor(struct explorer *explorer, const struct tree_rows *state)
{
    struct outline *outline = &explorer->outline;
    if (state->scroll.page_height < LEAST_HEIGHT_FOR_TRAIL || state->scroll.cursor_line == 0 ||
        outline_previous(outline, state->shown.items[0]) == NO_ID)
        return NO_ID;

    row_id row = explorer->selected;
    for (int line = state->scroll.cursor_line; line > 0; line--)
        if (state->shown.items[line] == row)
            row = outline_get(outline, outline_start_of(outline, row))->parent;
    return outline_is_under_top(outline, row) ? row : NO_ID;
}

void tree_rows_update(struct explorer *explorer, struct area area)
{
    struct tree_rows *state = component_state(explorer, &tree_view.component);
    int height = area.height - (area.height >= 3);
    state->area = area;
    state->scroll.page_height = MAX(height, 1);
    state->shown.count = 0;
    if (explorer->selected != NO_ID && height > 0) {
        list_rows(explorer, state, height);
        state->ancestor = hidden_ancestor(explorer, state);
    }
    if (columns_for_width(explorer->result, area.width).sparkline_width > 0)
        sparklines_request(explorer);
}

/* The forks that have a column. */
struct indentation {
    uint32_t first;
    uint32_t budget;
};

/* Shows the deepest row, unless that would push the selection out on the left. */
static struct indentation scroll_sideways(const struct explorer *explorer, const id_list *rows,
                                          uint32_t budget)
{
    uint32_t deepest = 0;
    ARRAY_EACH (row, *rows)
        deepest = MAX(deepest, outline_get(&explorer->outline, *row)->forks);

    uint32_t selected = explorer_selected_row(explorer)->forks;
    uint32_t showing_deepest = deepest - MIN(deepest, budget);
    return (struct indentation){ MIN(showing_deepest, selected - MIN(selected, 1)), budget };
}

static bool has_later_sibling(const struct outline *outline, row_id row)
{
    row_id parent = outline_get(outline, row)->parent;
    return row + 1 <
           outline_get(outline, parent)->first_child + outline_listed_count(outline, parent);
}

/* Draws from right to left, one column for each fork between the row and the left edge. */
static void draw_guides(struct pen *pen, const struct explorer *explorer, row_id id,
                        struct indentation indentation)
{
    const struct outline *outline = &explorer->outline;
    uint32_t forks = outline_get(outline, id)->forks;
    uint32_t first = indentation.first;
    uint32_t budget = indentation.budget;
    if (first > 0)
        pen_write(pen, ROLE_FAINT, forks < first ? glyph(pen->canvas, GLYPH_SHIFTED) : " ");

    struct pen guides = pen_take_left(pen, (int)MIN(forks - MIN(forks, first), budget));
    if (forks > first + budget) {
        pen_right(&guides, ROLE_FAINT, glyph(pen->canvas, GLYPH_ELLIPSIS));
        return;
    }
    for (row_id row = id; pen_room(&guides) > 0; row = outline_get(outline, row)->parent) {
        if (outline_listed_count(outline, outline_get(outline, row)->parent) < 2)
            continue;
        bool continues = has_later_sibling(outline, row);
        if (row == outline_start_of(outline, id))
            pen_right(&guides, ROLE_FAINT,
                      glyph(pen->canvas, continues ? GLYPH_BRANCH : GLYPH_LAST_BRANCH));
        else
            pen_right(&guides, ROLE_FAINT, continues ? glyph(pen->canvas, GLYPH_VERTICAL) : " ");
    }
}

/* It leaves the type half of the room. */
static void draw_field(struct pen *pen, const char *field)
{
    if (!*field)
        return;
    struct pen name = pen_take_left(
        pen, MIN(canvas_measure(pen->canvas, field, pen_room(pen)), pen_room(pen) / 2));
    pen_text(&name, ROLE_SOURCE, field);
    pen_text(pen, ROLE_SOURCE, ": ");
}

/* A row that costs nothing is faint throughout, which is also cheaper to send. */
static enum role role_of_row(const struct explorer *explorer, row_id id)
{
    const struct result *result = explorer->result;
    node_id node = outline_get(&explorer->outline, id)->node;
    if (id == explorer->selected)
        return ROLE_STRONG;
    return tree_weight(result->tree, result_weights(result, result->metric), node).magnitude != 0
               ? ROLE_PLAIN
               : ROLE_FAINT;
}

static void draw_name(struct pen *pen, const struct explorer *explorer, row_id id,
                      const neighbour_list *neighbours)
{
    const struct outline_row *row = outline_get(&explorer->outline, id);
    const struct result *result = explorer->result;
    uint32_t others = outline_others_of(&explorer->outline, id);
    if (others > 0)
        pen_right_print(pen, ROLE_KEY, "  and %s more", format_count(others).text);

    char *note = others > 0
                     ? string_copy("")
                     : format_place_note(pen->canvas, node_source(result, row->node, row->depth));
    trail_draw_joined(pen, explorer, id, canvas_measure(pen->canvas, note, pen_room(pen)) + 1);
    draw_field(pen, node_field(result, row->node));
    pen_function_among(pen, explorer, role_of_row(explorer, id),
                       tree_label(result->tree, row->node), note, neighbours);
    free(note);
}

static void draw_row(struct pen pen, const struct explorer *explorer, struct columns columns,
                     row_id id, struct indentation indentation, const neighbour_list *neighbours)
{
    const struct tree_rows *state = component_updated(explorer, &tree_view.component);
    const struct outline_row *row = outline_get(&explorer->outline, id);
    bool has_others = outline_others_of(&explorer->outline, id) > 0;
    bool has_children = row->child_count > 0 || has_others;
    enum glyph marker = row->is_open && !has_others ? GLYPH_OPEN : GLYPH_CLOSED;

    pen.is_selected = id == explorer->selected && !explorer->panel;
    pen_clear(&pen, ROLE_PLAIN);
    pen_target(&pen, pen_room(&pen), TARGET_ROW, id);
    pen_take_right(&pen, pen_room(&pen) > 20);
    if (pen_room(&pen) > 20)
        columns_draw_amounts(&pen, explorer->result, columns, row->node);
    if (columns.sparkline_width > 0) {
        sparklines_draw(&pen, &state->sparklines, row, columns.sparkline_width);
        pen_skip(&pen, 1);
    }
    draw_guides(&pen, explorer, id, indentation);
    pen_target(&pen, has_children ? 2 : 0, TARGET_ARROW, id);
    bool stands_out = has_children && role_of_row(explorer, id) != ROLE_FAINT;
    pen_glyph(&pen, stands_out ? ROLE_KEY : ROLE_FAINT, has_children ? marker : GLYPH_LEAF);
    pen_skip(&pen, 1);
    draw_name(&pen, explorer, id, neighbours);
}

const char *tree_explain_emptiness(const struct explorer *explorer)
{
    if (explorer->result->query.hidden_by)
        return live_is_growing(&explorer->live)
                   ? "This rule hides nothing so far. Esc returns to the whole tree."
                   : "This rule hides nothing. Esc returns to the whole tree.";
    const struct interest *interest = &explorer->result->query.shaping.interest;
    if (interest_sifts_objects(interest))
        return "Nothing passes the filter. It takes the start of a name; @ changes it.";
    if (interest->functions)
        return "Nothing passes the filter. It takes the start of a name, as in ns::Class; & "
               "changes it.";
    if (trace_base(explorer->result->trace))
        return "No difference: every visible stack costs the same in both traces.";
    if (explorer->figures.chosen.suppressed != 0)
        return "Everything is suppressed. s shows the rules.";

    const struct metric *metric = result_metric(explorer->result);
    bool has_cost = false;
    ARRAY_EACH (cost, metric->costs)
        has_cost |= *cost != 0;
    if (trace_has_leak_kinds(explorer->result->trace))
        return has_cost ? "None of this memory is in what is selected."
                        : "The leak check ran, and found no such memory.";
    return live_is_growing(&explorer->live) ? "Nothing so far." : "Nothing was recorded.";
}

void tree_rows_draw(const struct explorer *explorer, struct canvas *canvas)
{
    const struct tree_rows *state = component_updated(explorer, &tree_view.component);
    struct area area = state->area;
    struct columns columns = columns_for_width(explorer->result, area.width);
    struct pen titles = pen_at(canvas, area_take_top(&area, area.height >= 3), 0);
    columns_draw_titles(&titles, explorer->result, columns);
    uint32_t budget = (uint32_t)MAX(pen_room(&titles) / 4, 2);
    struct row_words words = meaning_of_rows(explorer->result);
    pen_text(&titles, ROLE_HEADING, words.heading);
    if (explorer->result->query.is_inverted)
        pen_print(&titles, ROLE_HEADING, ", then its %ss", words.caller);

    if (state->shown.count == 0) {
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN, tree_explain_emptiness(explorer));
        return;
    }

    struct indentation indentation = scroll_sideways(explorer, &state->shown, budget);
    neighbour_list neighbours = { 0 };
    ARRAY_EACH (row, state->shown)
        neighbours_add(
            &neighbours, explorer->result,
            tree_label(explorer->result->tree, outline_get(&explorer->outline, *row)->node));
    bool has_trail = state->ancestor != NO_ID;
    if (has_trail) {
        struct pen trail = pen_at(canvas, area, 0);
        pen_target(&trail, area.width, TARGET_ROW, state->ancestor);
        trail_draw_ancestors(trail, explorer, state->ancestor);
    }
    for (size_t i = has_trail; i < state->shown.count; i++)
        draw_row(pen_at(canvas, area, (int)i), explorer, columns, state->shown.items[i],
                 indentation, &neighbours);
    ARRAY_FREE(neighbours);
}
