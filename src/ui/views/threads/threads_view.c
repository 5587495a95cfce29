/* The tree, and under it one row a track: its share of the selected node, and its course. */
#include "../../widgets/glyphs.h"
#include "../shared_parts.h"
#include "analysis/time/time_range.h"
#include "analysis/tracks/tracks.h"
#include "lane_chart.h"

enum {
    AMOUNT_COLUMNS = 9,
    SHARE_COLUMNS = 7,
    LEAST_NAME_COLUMNS = 18, /* for the title, which tells what part of the list shows */
    LEAST_TREE_ROWS = 4,
    LEGEND_ROWS = 2,
    TITLE_ROWS = 2,
    ROOMY_PANE = 7, /* from this height on, there is a legend */
};

struct threads_state {
    struct spread spread;
    stamp stamp; /* of the spread, with the node */
    node_id node;
    int name_columns; /* of the longest name */
    bool is_by_cost;

    size_t first; /* on screen */
    size_t page;
    int pages_to_turn; /* keys may come before a drawing has told the page's size */
    uint32_t depth;    /* 0 while it follows the selection */
    bool shows_bars;

    struct lane_chart chart;
    id_list visible_tracks;
    struct lanes_request wanted;
};

static struct threads_state *state_of(struct explorer *explorer)
{
    return view_state(explorer, &threads_view);
}

static void free_state(void *erased)
{
    struct threads_state *state = erased;
    spread_free(&state->spread);
    lane_chart_free(&state->chart);
    ARRAY_FREE(state->visible_tracks);
}

static int measure_names(const struct result *result, const struct canvas *canvas)
{
    int longest = (int)sizeof "TRACK";
    ARRAY_EACH (track, result->tracks.of_row) {
        char *name = track_name(result->trace, *track);
        int columns = canvas_measure(canvas, name, INT16_MAX);
        longest = MAX(longest, columns);
        free(name);
    }
    return longest;
}

static void follow_selection(struct threads_state *state, const struct result *result,
                             const struct canvas *canvas, node_id node)
{
    if (state->stamp == result->stamp && state->node == node)
        return;
    if (state->stamp != result->stamp)
        state->name_columns = measure_names(result, canvas);
    spread_free(&state->spread);
    state->spread = spread_of_node(result, node);
    if (state->is_by_cost)
        spread_sort_by_cost(&state->spread);
    state->stamp = result->stamp;
    state->node = node;
}

static uint32_t depth_shown(struct explorer *explorer)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    uint32_t chosen = state_of(explorer)->depth;
    return chosen > 0 ? chosen : row ? row->depth : 1;
}

static bool has_lanes(struct explorer *explorer)
{
    return !state_of(explorer)->shows_bars && lanes_metric(explorer->result) != NO_ID;
}

static void replay_lanes(struct explorer *explorer)
{
    struct threads_state *state = state_of(explorer);
    lane_chart_replay(&state->chart, explorer, state->wanted);
}

static void ask_for_lanes(struct explorer *explorer, int width)
{
    struct threads_state *state = state_of(explorer);
    state->wanted = (struct lanes_request){ depth_shown(explorer), state->visible_tracks.items,
                                            state->visible_tracks.count, (size_t)width };
    if (width > 0 && state->visible_tracks.count > 0 &&
        !lane_chart_answers(&state->chart, explorer->result, state->wanted))
        explorer_request_idle_work(explorer, replay_lanes);
}

static void draw_caption(struct explorer *explorer, struct pen pen)
{
    const struct threads_state *state = state_of(explorer);
    const struct spread *spread = &state->spread;
    const struct unit *unit = &result_metric(explorer->result)->unit;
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

static struct pen take_name_column(const struct threads_state *state, struct pen *pen)
{
    int wanted = MAX(state->name_columns, LEAST_NAME_COLUMNS);
    return pen_take_left(pen, MIN(wanted, pen_room(pen) / 4));
}

static void draw_axis(struct explorer *explorer, struct pen pen)
{
    const struct result *result = explorer->result;
    const struct unit *axis = time_axis(result->trace);
    const struct metric *metric = &result->trace->metrics.items[lanes_metric(result)];
    struct time_range range = result->range;
    pen_right(&pen, ROLE_HEADING, format_position(axis, range.to, range.to - range.from).text);
    pen_print(&pen, ROLE_HEADING, "%s   %s at depth %u",
              format_position(axis, range.from, range.to - range.from).text,
              metric->kind == METRIC_SUM ? metric->name : "live", depth_shown(explorer));
}

/* Returns the width that is left for a lane. */
static int draw_titles(struct explorer *explorer, struct pen pen)
{
    const struct threads_state *state = state_of(explorer);
    size_t count = state->spread.tracks.count;
    pen_clear(&pen, ROLE_HEADING);
    struct pen name = take_name_column(state, &pen);
    pen_text(&name, ROLE_HEADING, "TRACK");
    if (state->page < count)
        pen_print(&name, ROLE_HEADING, " %zu-%zu/%zu", state->first + 1, state->first + state->page,
                  count);
    pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "COST");
    pen_column(&pen, ROLE_HEADING, SHARE_COLUMNS, "SHARE");
    pen_skip(&pen, 1);
    if (has_lanes(explorer))
        draw_axis(explorer, pen);
    return pen_room(&pen);
}

static void draw_track(struct explorer *explorer, struct pen pen, struct track_cost row)
{
    const struct threads_state *state = state_of(explorer);
    const struct result *result = explorer->result;
    const struct spread *spread = &state->spread;
    enum role role = row.cost == 0                 ? ROLE_FAINT
                     : row.cost == spread->maximum ? ROLE_STRONG
                                                   : ROLE_PLAIN;
    char *name = track_name(result->trace, row.track);
    struct pen column = take_name_column(state, &pen);
    pen_text(&column, role, name);
    free(name);
    pen_column(&pen, role, AMOUNT_COLUMNS,
               format_amount(&result_metric(result)->unit, row.cost).text);
    pen_column(&pen, role, SHARE_COLUMNS, format_percent(row.cost, spread->magnitude).text);
    pen_skip(&pen, 1);

    int64_t largest = MAX(MAX(spread->maximum, -spread->minimum), 1);
    if (has_lanes(explorer))
        lane_chart_draw_track(&state->chart, pen, row.track);
    else
        pen_bar(&pen, ROLE_BAR, pen_room(&pen),
                (double)amount_magnitude(row.cost) / (double)largest);
}

static void draw_pane(struct explorer *explorer, struct canvas *canvas, struct area area)
{
    struct threads_state *state = state_of(explorer);
    size_t count = state->spread.tracks.count;
    bool has_legend = has_lanes(explorer) && area.height >= ROOMY_PANE;
    draw_caption(explorer, pen_at(canvas, area_take_top(&area, 1), 0));
    area = area_inset(area);
    struct area titles = area_take_top(&area, 1);
    struct area legend = area_take_bottom(&area, has_legend ? LEGEND_ROWS : 0);

    state->page = MIN((size_t)area.height, count);
    int64_t first = (int64_t)state->first + state->pages_to_turn * (int64_t)state->page;
    state->first = (size_t)CLAMP(first, 0, (int64_t)(count - state->page));
    state->pages_to_turn = 0;
    state->visible_tracks.count = 0;
    for (size_t i = 0; i < state->page; i++) {
        struct track_cost row = state->spread.tracks.items[state->first + i];
        ARRAY_PUSH(state->visible_tracks, row.track);
        draw_track(explorer, pen_at(canvas, area, (int)i), row);
    }
    int lane_width = draw_titles(explorer, pen_at(canvas, titles, 0));
    lane_chart_draw_legend(&state->chart, explorer, canvas, legend);
    if (has_lanes(explorer))
        ask_for_lanes(explorer, lane_width);
}

static void draw(struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    if (!row) {
        tree_rows_draw(explorer, canvas, area);
        return;
    }

    struct threads_state *state = state_of(explorer);
    follow_selection(state, explorer->result, canvas, row->node);
    int tracks = (int)MIN(state->spread.tracks.count, INT16_MAX);
    int wanted = MAX(TITLE_ROWS + tracks + LEGEND_ROWS, ROOMY_PANE);
    int spare = MAX(area.height - MAX(area.height / 4, LEAST_TREE_ROWS), 0);
    struct area pane = area_take_bottom(&area, MIN(wanted, spare));
    tree_rows_draw(explorer, canvas, area);
    draw_pane(explorer, canvas, pane);
}

static void step_depth(struct explorer *explorer, bool goes_deeper)
{
    struct threads_state *state = state_of(explorer);
    uint32_t depth = depth_shown(explorer);
    bool is_at_bottom =
        state->chart.stamp == explorer->result->stamp && depth >= state->chart.lanes.deepest;
    state->depth = goes_deeper ? depth + !is_at_bottom : MAX(depth - 1, 1);
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct threads_state *state = state_of(explorer);
    switch (action) {
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        state->pages_to_turn += action == ACTION_PAGE_DOWN ? 1 : -1;
        return true;
    case ACTION_DEEPER:
    case ACTION_SHALLOWER:
        step_depth(explorer, action == ACTION_DEEPER);
        return true;
    case ACTION_FOLLOW_DEPTH:
        state->depth = 0;
        return true;
    case ACTION_BARS:
        state->shows_bars = !state->shows_bars;
        return true;
    case ACTION_TOGGLE:
        state->is_by_cost = !state->is_by_cost;
        state->stamp = state->first = 0;
        return true;
    default:
        return tree_view.on_action(explorer, action);
    }
}

const struct view threads_view = {
    .name = "Threads",
    .scope = SCOPE_THREADS,
    .exported_as = VIEW_THREADS,
    .needs = HAS_SPREAD,
    .draw = draw,
    .on_action = on_action,
    .state_size = sizeof(struct threads_state),
    .free_state = free_state,
};
