/*
 * The ranking of leak suspects. Its cursor follows the shared selection where that is a suspect,
 * and moves it only when the user acts, so that passing through this view disturbs nothing.
 */
#include "shared_parts.h"

#include "../widgets/glyphs.h"
#include "analysis/suspects/suspects.h"
#include "analysis/time/time_range.h"

enum {
    SHAPE_COLUMNS = 9,
    RATE_COLUMNS = 12,
    AMOUNT_COLUMNS = 9,
    PANE_ROWS = 4,
};

struct suspects_state {
    stamp stamp;
    struct suspects suspects;
    struct list list;
    node_id followed; /* the selection that the cursor last agreed with */
};

static struct suspects_state *state_of(struct explorer *explorer)
{
    return view_state(explorer, &suspects_view);
}

static void rank(struct explorer *explorer)
{
    struct suspects_state *state = state_of(explorer);
    struct suspects fresh;
    if (suspects_rank(explorer->result, &fresh, explorer->progress) &&
        suspects_locate(explorer->result, &fresh, explorer->progress)) {
        suspects_free(&state->suspects);
        state->suspects = fresh;
        state->stamp = explorer->result->stamp;
        list_fit(&state->list, fresh.ranked.count, (int)state->list.page);
    } else {
        suspects_free(&fresh);
    }
}

static bool is_match(struct explorer *explorer, const struct suspect *suspect)
{
    struct span match;
    const char *name = label_get(explorer->result->labels, suspect->label)->name;
    return explorer->search.regex && regex_find(explorer->search.regex, name, &match);
}

static void follow_selection(struct explorer *explorer, struct suspects_state *state)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    if (!row || row->node == state->followed)
        return;

    /* The first visit shows the head of the ranking, wherever the tree happened to open. */
    bool is_first_visit = state->followed == ROOT_NODE && !explorer->search.regex;
    size_t count = is_first_visit ? state->suspects.growing_count : state->suspects.ranked.count;
    state->followed = row->node;
    label_id label = tree_label(explorer->result->tree, row->node);
    const struct suspect *ranked = state->suspects.ranked.items;
    for (size_t i = count, kept = state->list.selected; i-- > 0;) {
        bool is_selected = ranked[i].label == label;
        if (is_selected || is_match(explorer, &ranked[i]))
            state->list.selected = i;
        if (is_selected && i == kept)
            break;
    }
}

static void select_in_tree(struct explorer *explorer, struct suspects_state *state)
{
    const struct suspect *suspect = &state->suspects.ranked.items[state->list.selected];
    node_id node = suspect_node(explorer->result, suspect);
    row_id row = outline_row_of(&explorer->outline, node);
    if (!outline_is_under_top(&explorer->outline, row))
        row = outline_first(&explorer->outline);
    explorer->cursor_line = explorer->page_height / 2;
    explorer_select(explorer, row);
    if (explorer->selected != NO_ID)
        state->followed = explorer_selected_row(explorer)->node;
}

static int sparkline_width(int width)
{
    return width >= 120 ? 24 : width >= 72 ? 8 : 0;
}

static void draw_titles(struct pen pen, const struct trace *trace, int width)
{
    pen_clear(&pen, ROLE_HEADING);
    struct pen shape = pen_take_left(&pen, SHAPE_COLUMNS);
    pen_text(&shape, ROLE_HEADING, " SHAPE");
    pen_column(&pen, ROLE_HEADING, RATE_COLUMNS, "GROWTH");
    if (width >= 56)
        pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "SIZE");
    pen_skip(&pen, 2);
    if (sparkline_width(width) > 0) {
        struct pen live = pen_take_left(&pen, sparkline_width(width) + 2);
        pen_text(&live, ROLE_HEADING, "HEAP");
    }
    pen_text(&pen, ROLE_HEADING, trace_base(trace) ? "FUNCTION (newer trace)" : "FUNCTION");
}

static void draw_row(struct pen pen, struct explorer *explorer, const struct suspect *suspect,
                     int width)
{
    bool grows = suspect->trend.shape == TREND_GROWING;
    pen_clear(&pen, ROLE_PLAIN);
    pen_take_right(&pen, 1);
    struct pen shape = pen_take_left(&pen, SHAPE_COLUMNS);
    pen_print(&shape, grows ? ROLE_WARNING : ROLE_FAINT, " %s",
              trend_shape_name(suspect->trend.shape));
    pen_column(&pen, ROLE_STRONG, RATE_COLUMNS,
               suspect_format_rate(explorer->result->trace, suspect).text);
    if (width >= 56)
        pen_column(&pen, ROLE_PLAIN, AMOUNT_COLUMNS, format_bytes(suspect_size(suspect)).text);
    pen_skip(&pen, 2);
    if (sparkline_width(width) > 0) {
        pen_levels(&pen, ROLE_SOURCE, suspect->levels, TREND_BUCKETS, sparkline_width(width));
        pen_skip(&pen, 2);
    }

    char *place = source_place_format(suspect->source, false);
    pen_function(&pen, explorer, pen.is_selected ? ROLE_STRONG : ROLE_PLAIN, suspect->label, place);
    free(place);
}

static const char *meaning_of(struct trend trend)
{
    if (trend.shape == TREND_SPIKE)
        return "Rose briefly and fell again";
    if (trend.shape == TREND_START_UP)
        return "There from early on";
    static const char *const motions[] = {
        [MOTION_LEVELLED] = "Grew, then levelled off",
        [MOTION_ROSE_LATE] = "Jumped just before the end",
        [MOTION_SWINGS] = "Rises and falls",
        [MOTION_SHRANK] = "Has shrunk",
    };
    return motions[trend.motion];
}

static void draw_verdict(struct pen pen, const struct trace *trace, const struct suspect *suspect)
{
    struct trend trend = suspect->trend;
    if (trend.shape == TREND_GROWING)
        pen_print(&pen, ROLE_PLAIN, "%s since %s",
                  trend.has_clean_up ? "Grew" : "Growing like a leak",
                  format_with_unit(time_axis(trace), suspect->since).text);
    else
        pen_text(&pen, ROLE_PLAIN, meaning_of(trend));
    pen_print(&pen, ROLE_PLAIN, trend.has_clean_up ? ": held %s until the exit" : ": holds %s",
              format_bytes(trend.held).text);
    pen_print(&pen, ROLE_PLAIN, ", at most %s", format_bytes(trend.highest).text);
}

static void draw_pane(struct explorer *explorer, struct canvas *canvas, struct area area,
                      const struct suspect *suspect)
{
    struct pen pen = pen_at(canvas, area_take_top(&area, 1), 0);
    pen_rule(&pen);
    area = area_inset(area);
    pen = pen_at(canvas, area, 0);
    pen_text(&pen, ROLE_STRONG, label_get(explorer->result->labels, suspect->label)->name);

    char *place = suspect_format_place(explorer->result, suspect, true);
    pen = pen_at(canvas, area, 1);
    if (canvas_measure(canvas, place, area.width) > area.width)
        string_replace(&place, suspect_format_place(explorer->result, suspect, false));
    pen_text(&pen, ROLE_SOURCE, place);
    free(place);

    draw_verdict(pen_at(canvas, area, 2), explorer->result->trace, suspect);
}

static void draw(struct explorer *explorer, struct canvas *canvas, struct area area)
{
    struct suspects_state *state = state_of(explorer);
    size_t count = state->suspects.ranked.count;
    bool is_stale = state->stamp != explorer->result->stamp;
    if (is_stale)
        explorer_request_idle_work(explorer, rank);
    else
        follow_selection(explorer, state);

    char *unplaced = suspects_format_unplaced_growth(explorer->result);
    if (unplaced)
        canvas_wrap(canvas, area_inset(area_take_top(&area, 1)), ROLE_WARNING, unplaced);
    free(unplaced);

    draw_titles(pen_at(canvas, area_take_top(&area, area.height >= 3), 0), explorer->result->trace,
                area.width);
    if (count == 0) {
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN,
                    is_stale ? "Ranking..." : "Nothing here holds on to memory.");
        return;
    }

    bool has_pane = area.height >= 3 * PANE_ROWS && !explorer->panel.is_open;
    struct area pane = area_take_bottom(&area, has_pane ? PANE_ROWS : 0);
    list_fit(&state->list, count, area.height);
    for (size_t i = state->list.first; i < state->list.end; i++) {
        struct pen pen = list_pen(&state->list, i, canvas, area);
        pen.is_selected &= !explorer->panel.is_open;
        draw_row(pen, explorer, &state->suspects.ranked.items[i], area.width);
    }
    draw_pane(explorer, canvas, pane, &state->suspects.ranked.items[state->list.selected]);
}

static void step_to_match(struct explorer *explorer, struct suspects_state *state, bool is_forward)
{
    size_t count = state->suspects.ranked.count;
    for (size_t step = 1; step <= count; step++) {
        size_t i = (state->list.selected + (is_forward ? step : count - step)) % count;
        if (is_match(explorer, &state->suspects.ranked.items[i])) {
            state->list.selected = i;
            select_in_tree(explorer, state);
            return;
        }
    }
    explorer_tell(explorer, ROLE_WARNING, "No suspect matches %s", explorer->search.pattern);
}

static bool concerns_row(enum action action)
{
    return action == ACTION_ACCEPT || action == ACTION_LEAK_RULE || action == ACTION_HIDE_RULE ||
           action == ACTION_DETAILS || action == ACTION_ALLOCATOR;
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct suspects_state *state = state_of(explorer);
    bool is_step =
        (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH) && explorer->search.regex;
    bool is_move = list_move(&(struct list){ 0 }, action, 0);
    if (!is_step && !is_move && !concerns_row(action))
        return false;

    /* Keys typed ahead must act on the ranking that the user is about to see. */
    if (state->stamp != explorer->result->stamp)
        rank(explorer);
    if (state->stamp != explorer->result->stamp || state->suspects.ranked.count == 0)
        return true;

    follow_selection(explorer, state);
    if (is_step) {
        step_to_match(explorer, state, action == ACTION_NEXT_MATCH);
        return true;
    }
    list_move(&state->list, action, state->suspects.ranked.count);
    select_in_tree(explorer, state);
    if (action == ACTION_ACCEPT)
        explorer->view = &tree_view;
    return is_move || action == ACTION_ACCEPT;
}

static void free_state(void *state)
{
    suspects_free(&((struct suspects_state *)state)->suspects);
}

const struct view suspects_view = {
    .name = "Suspects",
    .scope = SCOPE_SUSPECTS,
    .exported_as = VIEW_SUSPECTS,
    .exports_everything = true,
    .needs = HAS_LIVE_HEAP,
    .draw = draw,
    .on_action = on_action,
    .state_size = sizeof(struct suspects_state),
    .free_state = free_state,
};
