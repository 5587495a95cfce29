/*
 * Keys move only the viewport. The query catches up once no key is waiting, or before any other
 * command, so a held key costs one replay and leaves one step to undo.
 */
#include "timeline_view.h"

#include "analysis/accounts/account.h"
#include "analysis/time/time_range.h"

enum {
    LEAP_COLUMNS = 10,
    ASSUMED_WIDTH = 80 - CHART_MARGIN - 1, /* for keys that come before the first update */
};

static bool takes_range(const struct result *result)
{
    return time_range_effect(result->trace, result->metric) != RANGE_REFUSED;
}

/* A range that reached the run's end still does, and the chart stays where it is. */
static void follow_duration(struct timeline_state *state, const struct result *result)
{
    struct viewport *viewport = &state->viewport;
    instant duration = trace_duration(result->trace);
    bool is_open = viewport->duration > 0 && state->followed.to == viewport->duration &&
                   result->range.to == duration;
    instant *const ends[] = { &viewport->anchor, &viewport->cursor, &state->followed.to };
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        *ends[i] = is_open && *ends[i] == viewport->duration ? duration : MIN(*ends[i], duration);
    viewport->span = viewport->span < duration ? viewport->span : 0;
    viewport->duration = duration;
}

/* Takes up a range that was set elsewhere: in the prompt, or by undo. */
static struct timeline_state *state_of(struct explorer *explorer)
{
    struct timeline_state *state = component_state(explorer, &timeline_view.component);
    const struct result *result = explorer_result(explorer);
    follow_duration(state, result);
    if (state->viewport.width == 0)
        state->viewport.width = ASSUMED_WIDTH;
    if (!time_ranges_equal(state->followed, result->range)) {
        state->followed = result->range;
        state->has_moved = state->is_moving = false;
        viewport_set_range(&state->viewport, result->range);
    }
    if (state->is_detached && takes_range(result)) {
        state->is_detached = false;
        state->has_moved = true;
    }
    return state;
}

/* Stays due when cancelled. */
static void catch_up(struct explorer *explorer, struct timeline_state *state)
{
    const struct result *result = explorer_result(explorer);
    struct time_range range = viewport_range(&state->viewport);
    state->has_moved &= range.from < range.to && !time_ranges_equal(range, state->followed);
    if (state->has_moved && result->trace->counters.count > 0 && !takes_range(result)) {
        state->is_detached = true;
        state->has_moved = false;
    }
    if (!state->has_moved)
        return;

    struct query query = query_copy(explorer_query(explorer));
    struct error error;
    string_replace(&query.time, time_range_format(explorer_result(explorer)->trace, range));
    if (explorer_preview(explorer, &query, &error)) {
        explorer_adopt_preview(explorer, state->is_moving);
        state->followed = range;
        state->is_moving = true;
        state->has_moved = false;
    } else if (!progress_is_cancelled(explorer_progress(explorer))) {
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
        viewport_set_range(&state->viewport, state->followed);
        state->has_moved = false;
    }
}

static void jump_to(struct explorer *explorer, struct timeline_state *state,
                    struct time_range range)
{
    viewport_set_range(&state->viewport, range);
    state->has_moved = true;
    catch_up(explorer, state);
}

static void replay_what_is_due(struct explorer *explorer)
{
    struct timeline_state *state = state_of(explorer);
    if (state->has_moved)
        catch_up(explorer, state);
    else
        chart_data_replay(&state->data, explorer, chart_subject_of(explorer, state));
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    struct timeline_state *state = state_of(explorer);
    state->viewport.width = MAX(area.width - CHART_MARGIN - 1, 1);
    bool has_chart = !counters_fill_view(explorer_result(explorer), &state->counters);
    if (has_chart) {
        chart_pane_fit(explorer_result(explorer), state, canvas->height, &area);

        /* Until the first chart brings its legend the rows have more room, which must not scroll.
         */
        int cursor_line = tree_scroll_of(explorer)->cursor_line;
        tree_rows_update(explorer, area);
        if (state->data.names.count == 0 &&
            !chart_data_is_of(&state->data, chart_subject_of(explorer, state)))
            tree_scroll_of(explorer)->cursor_line = cursor_line;
    } else {
        counter_tracks_fit(explorer_result(explorer), &state->counters, area.height);
    }

    if (state->has_moved ||
        (has_chart && !chart_data_is_of(&state->data, chart_subject_of(explorer, state))))
        explorer_request_idle_work(explorer, replay_what_is_due);
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct timeline_state *state = component_updated(explorer, &timeline_view.component);
    struct chart_axis axis = viewport_axis(&state->viewport);
    axis.unit = time_axis(explorer_result(explorer)->trace);
    if (counters_fill_view(explorer_result(explorer), &state->counters)) {
        counter_tracks_fill(explorer_result(explorer), state, &axis, canvas, area);
    } else {
        chart_pane_draw(explorer_result(explorer), state, &axis, canvas);
        tree_rows_draw(explorer, canvas);
    }
}

/* Without leak rules, which do not change what was live. */
static int64_t unsuppressed(const struct result *result, metric_id metric, node_id node)
{
    struct metric_account account = account_of_metric(result, metric, node);
    return account.visible + account.suppressed;
}

/* No range ends inside a clock tick. Where the heap has fallen by then, the peak metric sees it. */
static void reveal_brief_peak(struct explorer *explorer, node_id node, int64_t height)
{
    const struct result *result = explorer_result(explorer);
    metric_id peak = trace_metric_of_kind(result->trace, METRIC_PEAK);
    if (result_metric(result)->kind != METRIC_LEAK || peak == NO_ID ||
        unsuppressed(result, result->metric, node) >= height - height / 10 ||
        account_of_metric(result, peak, node).visible != height)
        return;

    struct query query = query_copy(explorer_query(explorer));
    struct error error;
    string_replace(&query.metric, string_copy(result->trace->metrics.items[peak].name));
    if (explorer_preview(explorer, &query, &error)) {
        explorer_adopt_preview(explorer, state_of(explorer)->is_moving);
        explorer_tell(explorer, ROLE_PLAIN,
                      "The peak is over within one clock tick, so the metric is now '%s'",
                      result_metric(explorer_result(explorer))->name);
    }
}

/* A later time that is as round as the given one, so that it is easy to read and to type. */
static instant soon_after(const struct result *result, instant time)
{
    instant duration = trace_duration(result->trace);
    instant precision = 1;
    while (precision <= duration / 10000 && precision < NANOSECONDS_PER_MILLISECOND &&
           time % (precision * 10) == 0)
        precision *= 10;
    return MIN(time + precision, duration);
}

static void jump_to_peak(struct explorer *explorer, struct timeline_state *state)
{
    const struct result *result = explorer_result(explorer);
    node_id node = chart_subject_of(explorer, state).node;
    struct timeline_peak peak;
    if (!timeline_find_peak(result, node, (size_t)state->viewport.width, &peak,
                            explorer_progress(explorer)))
        return;

    if (timeline_is_level(result))
        peak.range = (struct time_range){ 0, soon_after(result, peak.range.from) };
    jump_to(explorer, state, peak.range);
    reveal_brief_peak(explorer, node, peak.value);
}

static void jump_to_counter_peak(struct explorer *explorer, struct timeline_state *state)
{
    instant peak = counters_find_peak(explorer_result(explorer), &state->counters);
    jump_to(explorer, state, (struct time_range){ 0, MIN(peak + 1, state->viewport.duration) });
}

static bool move_cursor(struct viewport *viewport, enum action action)
{
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        viewport_move_cursor(viewport, action == ACTION_LEFT ? -1 : 1);
    else if (action == ACTION_LEAP_LEFT || action == ACTION_LEAP_RIGHT)
        viewport_move_cursor(viewport, action == ACTION_LEAP_LEFT ? -LEAP_COLUMNS : LEAP_COLUMNS);
    else if (action == ACTION_RUN_START || action == ACTION_RUN_END)
        viewport_place_cursor(viewport, action == ACTION_RUN_START ? 0 : viewport->duration);
    else
        return false;
    return true;
}

void timeline_point(struct explorer *explorer, int x)
{
    struct timeline_state *state = state_of(explorer);
    state->viewport.cursor = viewport_cell_range(&state->viewport, x - CHART_MARGIN).to;
    state->viewport.anchor = 0;
    state->has_moved = true;
    state->is_moving = false;
}

void timeline_drag(struct explorer *explorer, int from_x, int to_x)
{
    struct timeline_state *state = state_of(explorer);
    struct time_range from = viewport_cell_range(&state->viewport, from_x - CHART_MARGIN);
    struct time_range to = viewport_cell_range(&state->viewport, to_x - CHART_MARGIN);
    state->viewport.anchor = to_x < from_x ? from.to : from.from;
    state->viewport.cursor = to_x < from_x ? to.from : to.to;
    state->has_moved = true;
}

static bool change_chart(struct timeline_state *state, enum action action)
{
    struct viewport *viewport = &state->viewport;
    int pan_columns = MAX(viewport->width / 4, 1);
    if (action == ACTION_ZOOM_IN)
        viewport_zoom_in(viewport);
    else if (action == ACTION_ZOOM_OUT)
        viewport_zoom_out(viewport);
    else if (action == ACTION_ZOOM_FIT)
        viewport_toggle_fit(viewport);
    else if (action == ACTION_PAN_LEFT || action == ACTION_PAN_RIGHT)
        viewport_pan(viewport, action == ACTION_PAN_LEFT ? -pan_columns : pan_columns);
    else if (action == ACTION_OTHER_END)
        viewport_swap_ends(viewport);
    else if (action == ACTION_CHART_MODE)
        state->shows_selection = !state->shows_selection;
    else
        return false;
    return true;
}

/* False leaves Esc to the search or the rule that is being shown. */
static bool clear_range(struct explorer *explorer, struct timeline_state *state)
{
    if (explorer_search(explorer)->regex || explorer_query(explorer)->hidden_by)
        return false;
    jump_to(explorer, state, time_whole_run(explorer_result(explorer)->trace));
    state->is_moving = false;
    return true;
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct timeline_state *state = state_of(explorer);
    if (change_chart(state, action))
        return true;
    if (move_cursor(&state->viewport, action)) {
        state->has_moved = true;
        return true;
    }

    catch_up(explorer, state);
    state->is_moving = false;
    if (counters_on_action(explorer, &state->counters, action))
        return true;
    if (action == ACTION_MARK) {
        state->viewport.anchor = state->viewport.cursor;
        explorer_tell(explorer, ROLE_PLAIN, "Move the cursor to the range's other end; Esc clears");
    } else if (action == ACTION_PEAK) {
        if (counters_fill_view(explorer_result(explorer), &state->counters))
            jump_to_counter_peak(explorer, state);
        else
            jump_to_peak(explorer, state);
        state->is_moving = false;
    } else {
        return action == ACTION_CANCEL ? clear_range(explorer, state)
                                       : tree_on_action(explorer, action);
    }
    return true;
}

static void free_state(void *state)
{
    chart_data_free(&((struct timeline_state *)state)->data);
}

static void walk_place(void *argument, struct place_walk *walk)
{
    struct timeline_state *state = argument;
    struct viewport *viewport = &state->viewport;
    viewport->duration = place_number(walk, "run", viewport->duration, 0, INT64_MAX);
    viewport->span = place_number(walk, "span", viewport->span, 0, viewport->duration);
    viewport->from = place_number(walk, "from", viewport->from, 0, viewport->duration);
    viewport->anchor = place_number(walk, "anchor", viewport->anchor, 0, viewport->duration);
    viewport->cursor = place_number(walk, "cursor", viewport->cursor, 0, viewport->duration);
    state->followed.from = place_number(walk, "start", state->followed.from, 0, viewport->duration);
    state->followed.to = place_number(walk, "end", state->followed.to, 0, viewport->duration);
    state->is_detached = place_flag(walk, "detached", state->is_detached);
    state->shows_selection = place_flag(walk, "row", state->shows_selection);
    state->counters.first = place_index(walk, "first", state->counters.first);
    state->counters.are_enlarged = place_flag(walk, "counters", state->counters.are_enlarged);
}

const struct view timeline_view = {
    .component = { "Timeline", sizeof(struct timeline_state), free_state, walk_place },
    .keys = &timeline_keys,
    .file_word = "timeline",
    .sheet = &timeline_sheet,
    .needs = HAS_TIMES | HAS_COUNTERS,
    .update = update,
    .draw = draw,
    .on_action = on_action,
};
