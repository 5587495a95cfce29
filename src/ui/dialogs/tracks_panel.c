/* Switching tracks on and off. Each change becomes patterns, so the query stays printable. */
#include "dialogs.h"

#include "analysis/accounts/comparison.h"
#include "analysis/tracks/tracks.h"

#include <string.h>

enum {
    AMOUNT_COLUMNS = 10,
    BAR_COLUMNS = 16,
    NARROW = 50, /* below this there is no bar */
};

struct tracks_state {
    struct list list;
    int64_t *costs; /* by track, whether it is kept or not */
    stamp stamp;
};

static void free_state(void *state)
{
    free(((struct tracks_state *)state)->costs);
}

static void walk_place(void *state, struct place_walk *walk)
{
    struct list *list = &((struct tracks_state *)state)->list;
    const struct trace *trace = walk->from->trace;
    char *chosen =
        list->selected < trace->tracks.count ? track_name(trace, (track_id)list->selected) : NULL;
    list_walk(list, walk);
    place_text(walk, "track", &chosen);
    for (size_t step = 0, count = walk->to->trace->tracks.count; chosen && step < count; step++) {
        track_id track = (track_id)((list->selected + step) % count);
        char *name = track_name(walk->to->trace, track);
        if (text_equals(name, chosen)) {
            list->selected = track;
            string_replace(&chosen, NULL);
        }
        free(name);
    }
    free(chosen);
}

void tracks_panel_toggle(struct explorer *explorer)
{
    if (trace_has(explorer->result->trace, HAS_TRACKS))
        explorer->panel = explorer->panel == &tracks_panel ? NULL : &tracks_panel;
    else
        explorer_tell(explorer, ROLE_PLAIN, "This trace has one track");
}

static struct tracks_state *current_state(struct explorer *explorer)
{
    const struct result *result = explorer->result;
    struct tracks_state *state = component_state(explorer, &tracks_panel.component);
    if (state->stamp != result->stamp) {
        free(state->costs);
        state->costs = tracks_weigh(result, result->top);
        state->stamp = result->stamp;
    }
    return state;
}

/* Consumes the filter. */
static struct query query_with(const struct explorer *explorer, struct track_filter filter)
{
    struct query query = query_copy(&explorer->adopted->query);
    track_filter_free(&query.tracks);
    query.tracks = filter;
    return query;
}

static void keep_exactly(struct explorer *explorer, const bool *is_kept)
{
    const struct result *result = explorer->result;
    size_t count = result->trace->tracks.count;
    if (!memchr(is_kept, true, count)) {
        explorer_tell(explorer, ROLE_WARNING, "That would leave no track");
    } else if (memcmp(is_kept, result->tracks.is_kept, count) == 0) {
        explorer_tell(explorer, ROLE_PLAIN, "Nothing to change");
    } else {
        struct query query = query_with(explorer, track_filter_of_set(result->trace, is_kept));
        explorer_change(explorer, &query);
    }
}

static bool is_kept_after(struct explorer *explorer, enum action action, track_id track)
{
    bool is_kept = explorer->result->tracks.is_kept[track];
    bool is_selected = track == current_state(explorer)->list.selected;
    switch (action) {
    case ACTION_TOGGLE:
        return is_kept != is_selected;
    case ACTION_ACCEPT:
        return is_selected;
    case ACTION_HIDE_EMPTY:
        return is_kept && current_state(explorer)->costs[track] != 0;
    default:
        return true;
    }
}

static void switch_tracks(struct explorer *explorer, enum action action)
{
    size_t count = explorer->result->trace->tracks.count;
    bool *is_kept = NEW_ARRAY(bool, count);
    for (track_id track = 0; track < count; track++)
        is_kept[track] = is_kept_after(explorer, action, track);
    keep_exactly(explorer, is_kept);
    free(is_kept);
}

/* The prompt's state tells whether it hides. A pattern to show replaces the whole filter. */
static bool preview_pattern(struct explorer *explorer, const char *typed)
{
    bool hides = *(const bool *)explorer->prompt.state;
    struct error error;
    struct query query =
        query_with(explorer, hides ? track_filter_copy(&explorer->adopted->query.tracks)
                                   : (struct track_filter){ 0 });
    if (span_trim(span_of(typed)).length > 0 &&
        !track_filter_add(hides ? &query.tracks.hidden : &query.tracks.shown, typed, &error)) {
        query_free(&query);
        explorer_end_preview(explorer);
        return prompt_refuse(explorer, &error);
    }
    prompt_note(&explorer->prompt, ROLE_STRONG,
                "PROCESS,THREAD, each N or MIN:MAX:STRIDE, as in 0:7,1; or /REGEX/");
    return prompt_preview(explorer, &query);
}

static void accept_pattern(struct explorer *explorer, const char *typed)
{
    (void)typed;
    struct query query = query_copy(&explorer->result->query);
    prompt_close(&explorer->prompt);
    explorer_change(explorer, &query);
}

static void ask_for_pattern(struct explorer *explorer, bool hides)
{
    static const struct prompt_kind kind = {
        .on_change = preview_pattern,
        .on_accept = accept_pattern,
        .on_cancel = prompt_abandon_preview,
        .free_state = free,
    };
    prompt_open(&explorer->prompt, &kind, memory_copy(&hides, 1, sizeof hides),
                hides ? "Hide tracks: " : "Show only tracks: ", "");
}

static bool on_action(struct explorer *explorer, enum action action)
{
    switch (action) {
    case ACTION_TOGGLE:
    case ACTION_ACCEPT:
    case ACTION_ALL_ON:
    case ACTION_HIDE_EMPTY:
        switch_tracks(explorer, action);
        return true;
    case ACTION_SHOW_TRACKS:
    case ACTION_HIDE_TRACKS:
        ask_for_pattern(explorer, action == ACTION_HIDE_TRACKS);
        return true;
    case ACTION_CANCEL:
        explorer->panel = NULL;
        return true;
    default:
        return explorer_move_in_list(explorer, &current_state(explorer)->list, action,
                                     explorer->result->trace->tracks.count);
    }
}

static size_t wanted_rows(const struct explorer *explorer)
{
    return explorer->result->trace->tracks.count;
}

static void update(struct explorer *explorer, int rows)
{
    list_fit(&current_state(explorer)->list, wanted_rows(explorer), rows);
}

static void draw_caption(const struct result *result, struct pen pen, size_t selected)
{
    struct text_stream stream;
    track_filter_write_options(&result->query.tracks, text_stream_open(&stream));
    char *options = text_stream_close(&stream);

    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_print(&pen, ROLE_STRONG, " Tracks %zu/%zu ", selected + 1, result->trace->tracks.count);
    if (*options) {
        pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
        pen_print(&pen, ROLE_SOURCE, "%s ", options);
    }
    pen_rule(&pen);
    free(options);
}

static int bar_columns(const struct pen *pen)
{
    return pen_room(pen) >= NARROW ? BAR_COLUMNS : 0;
}

static void draw_titles(struct pen pen)
{
    int bar = bar_columns(&pen);
    pen_clear(&pen, ROLE_HEADING);
    pen_text(&pen, ROLE_HEADING, " ON ");
    pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "COST");
    pen_skip(&pen, 1 + bar);
    pen_text(&pen, ROLE_HEADING, " PROCESS.THREAD");
}

static void draw_track(const struct result *result, struct pen pen, track_id track, int64_t cost,
                       int64_t largest)
{
    bool is_kept = result->tracks.is_kept[track];
    enum role role = is_kept ? ROLE_PLAIN : ROLE_FAINT;
    int bar = bar_columns(&pen);
    char *name = track_name(result->trace, track);

    pen_clear(&pen, ROLE_PLAIN);
    pen_target(&pen, sizeof " [x]", TARGET_SWITCH, track);
    pen_text(&pen, ROLE_PLAIN, is_kept ? " [x]" : " [ ]");
    pen_column(&pen, role, AMOUNT_COLUMNS, comparison_format(result, result->metric, cost).text);
    pen_skip(&pen, 1);
    pen_bar(&pen, is_kept ? ROLE_BAR : ROLE_FAINT, bar,
            (double)amount_magnitude(cost) / (double)largest);
    pen_skip(&pen, 1);
    pen_text(&pen, role, name);
    free(name);
}

static void draw(const struct explorer *explorer, struct pen caption, struct pen titles,
                 struct area area)
{
    const struct tracks_state *state = component_updated(explorer, &tracks_panel.component);
    const struct list *list = &state->list;
    draw_titles(titles);
    draw_caption(explorer->result, caption, list->selected);

    int64_t largest = 1;
    for (track_id track = 0; track < wanted_rows(explorer); track++)
        largest = MAX(largest, amount_magnitude(state->costs[track]));
    for (size_t i = list->first; i < list->end; i++)
        draw_track(explorer->result, list_pen(list, i, titles.canvas, area), (track_id)i,
                   state->costs[i], largest);
}

/* clang-format off */
static const struct keymap keys = { "In the tracks panel", .bindings = (const struct binding[]){
    { { ' ' }, ACTION_TOGGLE, "toggle", "Keep or hide the track" },
    { { PRESS_ENTER }, ACTION_ACCEPT, "only", "Keep this track alone" },
    { { '/', 'a' }, ACTION_SHOW_TRACKS, "pattern", "Keep only the tracks that match a pattern" },
    { { '-', 'd' }, ACTION_HIDE_TRACKS, "hide", "Hide the tracks that match a pattern" },
    { { 'e' }, ACTION_HIDE_EMPTY, "empty", "Hide the tracks that have no cost here" },
    { { '+' }, ACTION_ALL_ON, "all", "Keep all tracks" },
    { { PRESS_ESCAPE }, ACTION_CANCEL, "close", "Close the panel" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct panel tracks_panel = {
    .component = { "tracks", sizeof(struct tracks_state), free_state, .walk = walk_place },
    .keys = &keys,
    .on_action = on_action,
    .wanted_rows = wanted_rows,
    .update = update,
    .draw = draw,
};
