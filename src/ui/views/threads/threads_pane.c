#include "threads_parts.h"

#include "analysis/time/time_range.h"

#include <string.h>

enum {
    AMOUNT_COLUMNS = 9,
    SHARE_COLUMNS = 7,
    LEAST_NAME_COLUMNS = 18, /* for the title, which tells what part of the list shows */
    LEAST_SYSTEM_ID = 100,   /* a thread number below it counts within its process or rank */
    LEAST_TREE_ROWS = 4,
    LEGEND_ROWS = 2,
    TITLE_ROWS = 2,
    ROOMY_PANE = 7, /* from this height on, there is a legend */
};

static void draw_caption(const struct explorer *explorer, const struct threads_state *state,
                         struct pen pen)
{
    const struct spread *spread = &state->spread;
    const struct unit *unit = &result_metric(explorer_result(explorer))->unit;
    if (spread->minimum >= 0 && spread->total > 0)
        pen_right_print(&pen, ROLE_STRONG, "(%.1fx) ",
                        (double)spread->maximum * (double)spread->tracks.count /
                            (double)spread->total);
    pen_right_print(
        &pen, ROLE_PLAIN, " min %s  mean %s  max %s ", format_amount(unit, spread->minimum).text,
        format_amount(unit, spread->mean).text, format_amount(unit, spread->maximum).text);
    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_skip(&pen, 1);
    pen_function(&pen, explorer, ROLE_STRONG, explorer_selected_label(explorer), "");
    pen_skip(&pen, 1);
    pen_rule(&pen);
}

static int name_columns(const struct threads_state *state)
{
    return MIN(MAX(state->name_columns, LEAST_NAME_COLUMNS), state->rows.width / 3);
}

static void draw_axis(const struct explorer *explorer, const struct threads_state *state,
                      struct pen pen)
{
    const struct result *result = explorer_result(explorer);
    const struct unit *axis = time_axis(result->trace);
    const struct metric *metric = &result->trace->metrics.items[lanes_metric(result)];
    struct time_range range = result->range;
    pen_right(&pen, ROLE_HEADING, format_position(axis, range.to, range.to - range.from).text);
    pen_print(&pen, ROLE_HEADING, "%s   %s at depth %u",
              format_position(axis, range.from, range.to - range.from).text,
              metric->kind == METRIC_SUM ? metric->name : "live", state->wanted.depth);
}

static void draw_titles(const struct explorer *explorer, const struct threads_state *state,
                        struct pen pen)
{
    size_t count = state->spread.tracks.count;
    pen_clear(&pen, ROLE_HEADING);
    struct pen name = pen_take_left(&pen, name_columns(state));
    pen_text(&name, ROLE_HEADING, "TRACK");
    if (state->page < count)
        pen_print(&name, ROLE_HEADING, " %zu-%zu/%zu", state->first + 1, state->first + state->page,
                  count);
    pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "COST");
    pen_column(&pen, ROLE_HEADING, SHARE_COLUMNS, "SHARE");
    pen_skip(&pen, 1);
    if (state->has_lanes)
        draw_axis(explorer, state, pen);
}

/* Short of room, "41200.41207 worker" loses its process, as the system's thread ids are unique. */
static const char *name_to_fit(const struct threads_state *state, const struct track *track,
                               const char *name)
{
    bool is_cramped = state->name_columns > name_columns(state);
    return is_cramped && track->thread >= LEAST_SYSTEM_ID ? strchr(name, '.') : name;
}

static void draw_track(const struct explorer *explorer, const struct threads_state *state,
                       struct pen pen, struct track_cost row)
{
    const struct result *result = explorer_result(explorer);
    const struct spread *spread = &state->spread;
    enum role role = row.cost == 0                 ? ROLE_FAINT
                     : row.cost == spread->maximum ? ROLE_STRONG
                                                   : ROLE_PLAIN;
    char *name = track_name(result->trace, row.track);
    pen_left_column(&pen, role, name_columns(state),
                    name_to_fit(state, &result->trace->tracks.items[row.track], name));
    free(name);
    pen_column(&pen, role, AMOUNT_COLUMNS,
               format_amount(&result_metric(result)->unit, row.cost).text);
    pen_column(&pen, role, SHARE_COLUMNS, format_percent(row.cost, spread->magnitude).text);
    pen_skip(&pen, 1);

    int64_t largest = MAX(MAX(spread->maximum, -spread->minimum), 1);
    if (state->has_lanes)
        lane_chart_draw_track(&state->chart, pen, row.track);
    else
        pen_bar(&pen, ROLE_BAR, pen_room(&pen),
                (double)amount_magnitude(row.cost) / (double)largest);
}

int threads_pane_fit(struct threads_state *state, struct area *area)
{
    size_t count = state->spread.tracks.count;
    int wanted = MAX(TITLE_ROWS + (int)MIN(count, INT16_MAX) + LEGEND_ROWS, ROOMY_PANE);
    int spare = MAX(area->height - MAX(area->height / 4, LEAST_TREE_ROWS), 0);
    struct area pane = area_take_bottom(area, MIN(wanted, spare));
    bool has_legend = state->has_lanes && pane.height >= ROOMY_PANE;
    state->caption = area_take_top(&pane, 1);
    state->rows = area_inset(pane);
    state->titles = area_take_top(&state->rows, 1);
    state->legend = area_take_bottom(&state->rows, has_legend ? LEGEND_ROWS : 0);

    state->page = MIN((size_t)state->rows.height, count);
    int64_t first = (int64_t)state->first + state->pages_to_turn * (int64_t)state->page;
    state->first = (size_t)CLAMP(first, 0, (int64_t)(count - state->page));
    state->pages_to_turn = 0;
    state->visible_tracks.count = 0;
    for (size_t i = 0; i < state->page; i++)
        ARRAY_PUSH(state->visible_tracks, state->spread.tracks.items[state->first + i].track);
    return MAX(state->rows.width - name_columns(state) - AMOUNT_COLUMNS - SHARE_COLUMNS - 1, 0);
}

void threads_pane_draw(const struct explorer *explorer, const struct threads_state *state,
                       struct canvas *canvas)
{
    draw_caption(explorer, state, pen_at(canvas, state->caption, 0));
    draw_titles(explorer, state, pen_at(canvas, state->titles, 0));
    for (size_t i = 0; i < state->page; i++)
        draw_track(explorer, state, pen_at(canvas, state->rows, (int)i),
                   state->spread.tracks.items[state->first + i]);
    if (state->wanted.bucket_count > 0)
        lane_chart_draw_legend(&state->chart, explorer, canvas, state->legend);
}
