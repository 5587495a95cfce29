/* The tree, and under it one row a track: its share of the selected node, and its course. */
#include "threads_parts.h"

static struct threads_state *state_of(struct explorer *explorer)
{
    return component_state(explorer, &threads_view.component);
}

static void free_state(void *erased)
{
    struct threads_state *state = erased;
    spread_free(&state->spread);
    lane_chart_free(&state->chart);
    ARRAY_FREE(state->visible_tracks);
}

static void walk_place(void *erased, struct place_walk *walk)
{
    struct threads_state *state = erased;
    struct lanes *lanes = &state->chart.lanes;
    state->first = place_index(walk, "first", state->first);
    state->depth = (uint32_t)place_index(walk, "depth", state->depth);
    state->is_by_cost = place_flag(walk, "by-cost", state->is_by_cost);
    state->shows_bars = place_flag(walk, "bars", state->shows_bars);
    if (walk->errand != ERRAND_TAKE)
        state->stamp = 0;
    for (size_t i = 0; walk->errand == ERRAND_CARRY && i < lanes->legend_count; i++)
        lanes->legend[i] = place_label(walk, "shown", lanes->legend[i]);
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

static void replay_lanes(struct explorer *explorer)
{
    struct threads_state *state = state_of(explorer);
    lane_chart_replay(&state->chart, explorer_result(explorer), state->wanted,
                      explorer_progress(explorer));
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    struct threads_state *state = state_of(explorer);
    const struct outline_row *row = explorer_selected_row(explorer);
    if (!row) {
        tree_rows_update(explorer, area);
        return;
    }

    follow_selection(state, explorer_result(explorer), canvas, row->node);
    state->has_lanes = !state->shows_bars && lanes_metric(explorer_result(explorer)) != NO_ID;
    int lane_width = threads_pane_fit(state, &area);
    tree_rows_update(explorer, area);
    state->wanted = (struct lanes_request){ depth_shown(explorer), state->visible_tracks.items,
                                            state->visible_tracks.count, (size_t)lane_width };
    if (state->has_lanes && lane_width > 0 && state->visible_tracks.count > 0 &&
        !lane_chart_answers(&state->chart, explorer_result(explorer), state->wanted))
        explorer_request_idle_work(explorer, replay_lanes);
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    (void)area;
    tree_rows_draw(explorer, canvas);
    if (explorer_selected_row(explorer))
        threads_pane_draw(explorer, component_updated(explorer, &threads_view.component), canvas);
}

static void step_depth(struct explorer *explorer, bool goes_deeper)
{
    struct threads_state *state = state_of(explorer);
    uint32_t depth = depth_shown(explorer);
    bool is_at_bottom = state->chart.stamp == explorer_result(explorer)->stamp &&
                        depth >= state->chart.lanes.deepest;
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
        return tree_on_action(explorer, action);
    }
}

/* clang-format off */
static const struct keymap keys = { "In the threads view", .bindings = (const struct binding[]){
    { { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Open the row, or go to its first child" },
    { { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Close the row, or go to its parent" },
    { { 'J' }, ACTION_SPLIT, NULL, "Split a joined row into its frames, or join them" },
    { { 'e' }, ACTION_HOT_PATH, NULL, "Open the hot path from here" },
    { { PRESS_ENTER }, ACTION_ACCEPT, NULL, "Make this row the top" },
    { { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },
    { { PRESS_PAGE_DOWN }, ACTION_PAGE_DOWN, "more", "Show the next tracks" },
    { { PRESS_PAGE_UP }, ACTION_PAGE_UP, NULL, "Show the tracks before" },
    { { '+' }, ACTION_DEEPER, "deeper", "Colour by the functions one level deeper" },
    { { '-' }, ACTION_SHALLOWER, "up", "Colour by the functions one level up" },
    { { '.' }, ACTION_FOLLOW_DEPTH, NULL, "Let the depth follow the selected row again" },
    { { ' ' }, ACTION_TOGGLE, "sort", "List the tracks by cost, or in their order" },
    { { 'b' }, ACTION_BARS, "bars", "Show each track's share as a bar, or time again" },
    { { 'T' }, ACTION_TRACKS, "filter", "Choose the tracks" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view threads_view = {
    .component = { "Threads", sizeof(struct threads_state), free_state, walk_place },
    .keys = &keys,
    .sheet = &threads_sheet,
    .needs = HAS_SPREAD,
    .update = update,
    .draw = draw,
    .on_action = on_action,
};
