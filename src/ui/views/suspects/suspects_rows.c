#include "suspects_parts.h"

enum {
    SHAPE_COLUMNS = 9,
    RATE_COLUMNS = 12,
    AMOUNT_COLUMNS = 9,
    PANE_ROWS = 4,
};

static int sparkline_width(int width)
{
    return width >= 120 ? 24 : width >= 72 ? 8 : 0;
}

static void draw_titles(struct pen pen, const struct trace *trace, int width)
{
    pen_clear(&pen, ROLE_HEADING);
    pen_left_column(&pen, ROLE_HEADING, SHAPE_COLUMNS, " SHAPE");
    if (trace_base(trace))
        pen_column(&pen, ROLE_HEADING, RATE_COLUMNS, "BEFORE");
    width -= trace_base(trace) ? RATE_COLUMNS : 0;
    pen_column(&pen, ROLE_HEADING, RATE_COLUMNS, "GROWTH");
    if (width >= 56)
        pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "SIZE");
    pen_skip(&pen, 2);
    if (sparkline_width(width) > 0)
        pen_left_column(&pen, ROLE_HEADING, sparkline_width(width) + 2, "HEAP");
    pen_text(&pen, ROLE_HEADING, "FUNCTION");
}

/* Where one function has several rows, only their places tell them apart, so those come first. */
static void draw_name(struct pen pen, const struct explorer *explorer,
                      const struct suspect *suspect, const neighbour_list *neighbours)
{
    size_t rows = 0;
    ARRAY_EACH (neighbour, *neighbours)
        rows += neighbour->label == suspect->label;

    char *place = format_place_note(pen.canvas, suspect->source);
    if (rows > 1 && !*place && suspect->allocator != NO_ID)
        string_replace(&place, string_format("via %s", result_name(explorer_result(explorer),
                                                                   suspect->allocator)));
    if (rows > 1 && *place) {
        pen_right(&pen, ROLE_SOURCE, place);
        pen_take_right(&pen, 1);
    }
    pen_function_among(&pen, explorer, pen.is_selected ? ROLE_STRONG : ROLE_PLAIN, suspect->label,
                       rows > 1 ? "" : place, neighbours);
    free(place);
}

static void draw_row(struct pen pen, const struct explorer *explorer, const struct suspect *suspect,
                     int width, const neighbour_list *neighbours)
{
    const struct trace *trace = explorer_result(explorer)->trace;
    bool grows = suspect->trend.shape == TREND_GROWING;
    pen_clear(&pen, ROLE_PLAIN);
    pen_take_right(&pen, 1);
    struct pen shape = pen_take_left(&pen, SHAPE_COLUMNS);
    pen_print(&shape, grows ? ROLE_WARNING : ROLE_FAINT, " %s", suspect_shape_name(suspect));
    if (trace_base(trace))
        pen_column(&pen, ROLE_PLAIN, RATE_COLUMNS, suspect_format_rate_before(trace, suspect).text);
    width -= trace_base(trace) ? RATE_COLUMNS : 0;
    pen_column(&pen, ROLE_STRONG, RATE_COLUMNS, suspect_format_rate(trace, suspect).text);
    if (width >= 56)
        pen_column(&pen, ROLE_PLAIN, AMOUNT_COLUMNS,
                   suspect_is_gone(suspect) ? "" : format_bytes(suspect_size(suspect)).text);
    pen_skip(&pen, 2);
    if (sparkline_width(width) > 0) {
        pen_levels(&pen, ROLE_SOURCE, suspect->levels, TREND_BUCKETS, sparkline_width(width));
        pen_skip(&pen, 2);
    }
    draw_name(pen, explorer, suspect, neighbours);
}

static void draw_pane(const struct explorer *explorer, struct canvas *canvas, struct area area,
                      const struct suspect *suspect)
{
    struct pen pen = pen_at(canvas, area_take_top(&area, 1), 0);
    pen_rule(&pen);
    area = area_inset(area);
    pen = pen_at(canvas, area, 0);
    pen_text(&pen, ROLE_STRONG, label_get(explorer_result(explorer)->labels, suspect->label)->name);

    char *place = suspect_format_place(explorer_result(explorer), suspect, true);
    pen = pen_at(canvas, area, 1);
    if (canvas_measure(canvas, place, area.width) > area.width)
        string_replace(&place, suspect_format_place(explorer_result(explorer), suspect, false));
    pen_text(&pen, ROLE_SOURCE, place);
    free(place);

    char *verdict = suspect_format_verdict(explorer_result(explorer)->trace, suspect);
    pen = pen_at(canvas, area, 2);
    pen_text(&pen, ROLE_PLAIN, verdict);
    free(verdict);
}

static struct area take_pane(const struct explorer *explorer, struct area *area)
{
    return area_take_bottom(
        area, area->height >= 3 * PANE_ROWS && !explorer_has_panel(explorer) ? PANE_ROWS : 0);
}

void suspects_rows_fit(const struct explorer *explorer, struct suspects_state *state,
                       struct area area)
{
    area_take_top(&area, suspects_unplaced_growth(explorer_result(explorer)) != 0);
    area_take_top(&area, area.height >= 3);
    take_pane(explorer, &area);
    if (state->suspects.ranked.count > 0)
        list_fit(&state->list, state->suspects.ranked.count, area.height);
}

void suspects_rows_draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct suspects_state *state = component_updated(explorer, &suspects_view.component);
    char *unplaced = suspects_format_unplaced_growth(explorer_result(explorer));
    if (unplaced)
        canvas_wrap(canvas, area_inset(area_take_top(&area, 1)), ROLE_WARNING, unplaced);
    free(unplaced);

    draw_titles(pen_at(canvas, area_take_top(&area, area.height >= 3), 0),
                explorer_result(explorer)->trace, area.width);
    if (state->suspects.ranked.count == 0) {
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN,
                    !suspects_are_current(state, explorer_result(explorer))
                        ? "Ranking..."
                        : "Nothing here holds on to memory.");
        return;
    }

    struct area pane = take_pane(explorer, &area);
    neighbour_list neighbours = { 0 };
    for (size_t i = state->list.first; i < state->list.end; i++)
        neighbours_add(&neighbours, explorer_result(explorer),
                       state->suspects.ranked.items[i].label);
    for (size_t i = state->list.first; i < state->list.end; i++) {
        struct pen pen = list_pen(&state->list, i, canvas, area);
        pen.is_selected &= !explorer_has_panel(explorer);
        draw_row(pen, explorer, &state->suspects.ranked.items[i], area.width, &neighbours);
    }
    ARRAY_FREE(neighbours);
    draw_pane(explorer, canvas, pane, &state->suspects.ranked.items[state->list.selected]);
}
