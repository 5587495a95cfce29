/* Switching tracks on and off. Each change becomes patterns, so the query stays printable. */
#include "dialogs.h"

#include "../widgets/glyphs.h"
#include "analysis/accounts/comparison.h"
#include "analysis/tracks/tracks.h"

#include <string.h>

enum {
    AMOUNT_COLUMNS = 10,
    BAR_COLUMNS = 16,
    NARROW = 50, /* below this there is no bar */
};

void tracks_panel_toggle(struct explorer *explorer)
{
    if (trace_has(explorer->result->trace, HAS_TRACKS))
        panel_toggle(explorer, PANEL_TRACKS);
    else
        explorer_tell(explorer, ROLE_PLAIN, "This trace has one track");
}

/* By track, whether it is kept or not. */
static const int64_t *costs_of_tracks(struct explorer *explorer)
{
    const struct result *result = explorer->result;
    struct panel *panel = &explorer->panel;
    if (panel->costs_stamp != result->stamp) {
        free(panel->track_costs);
        panel->track_costs = tracks_weigh(result, result->top);
        panel->costs_stamp = result->stamp;
    }
    return panel->track_costs;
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
    bool is_selected = track == explorer->panel.tracks.selected;
    switch (action) {
    case ACTION_TOGGLE:
        return is_kept != is_selected;
    case ACTION_ACCEPT:
        return is_selected;
    case ACTION_HIDE_EMPTY:
        return is_kept && costs_of_tracks(explorer)[track] != 0;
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
    bool is_good =
        span_trim(span_of(typed)).length == 0 ||
        track_filter_add(hides ? &query.tracks.hidden : &query.tracks.shown, typed, &error);
    if (is_good) {
        is_good = explorer_preview(explorer, &query, &error);
    } else {
        query_free(&query);
        explorer_end_preview(explorer);
    }

    if (is_good)
        prompt_note(&explorer->prompt, ROLE_STRONG,
                    "PROCESS,THREAD, each N or MIN:MAX:STRIDE, as in 0:7,1; or /REGEX/");
    else
        prompt_note(&explorer->prompt, ROLE_WARNING, "%s", error.message);
    return is_good;
}

static void change_pattern(struct explorer *explorer, const char *typed)
{
    preview_pattern(explorer, typed);
}

static void accept_pattern(struct explorer *explorer, const char *typed)
{
    if (!preview_pattern(explorer, typed))
        return;
    struct query query = query_copy(&explorer->result->query);
    prompt_close(&explorer->prompt);
    explorer_change(explorer, &query);
}

static void ask_for_pattern(struct explorer *explorer, bool hides)
{
    static const struct prompt_kind kind = {
        .on_change = change_pattern,
        .on_accept = accept_pattern,
        .on_cancel = prompt_abandon_preview,
        .free_state = free,
    };
    prompt_open(&explorer->prompt, &kind, memory_copy(&hides, 1, sizeof hides),
                hides ? "Hide tracks: " : "Show only tracks: ", "");
}

bool tracks_panel_on_action(struct explorer *explorer, enum action action)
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
        panel_toggle(explorer, PANEL_TRACKS);
        return true;
    default:
        return list_move(&explorer->panel.tracks, action, explorer->result->trace->tracks.count);
    }
}

int tracks_panel_wanted_height(const struct explorer *explorer)
{
    return (int)MIN(explorer->result->trace->tracks.count, INT16_MAX) + 2;
}

static void draw_caption(const struct explorer *explorer, struct pen pen)
{
    const struct result *result = explorer->result;
    struct text_stream stream;
    track_filter_write_options(&result->query.tracks, text_stream_open(&stream));
    char *options = text_stream_close(&stream);

    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_print(&pen, ROLE_STRONG, " Tracks %zu/%zu ", explorer->panel.tracks.selected + 1,
              result->trace->tracks.count);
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

static void draw_track(struct explorer *explorer, struct pen pen, track_id track, int64_t largest)
{
    const struct result *result = explorer->result;
    int64_t cost = costs_of_tracks(explorer)[track];
    bool is_kept = result->tracks.is_kept[track];
    enum role role = is_kept ? ROLE_PLAIN : ROLE_FAINT;
    int bar = bar_columns(&pen);
    char *name = track_name(result->trace, track);

    pen_clear(&pen, ROLE_PLAIN);
    pen_text(&pen, ROLE_PLAIN, is_kept ? " [x]" : " [ ]");
    pen_column(&pen, role, AMOUNT_COLUMNS, comparison_format(result, result->metric, cost).text);
    pen_skip(&pen, 1);
    if (bar > 0)
        pen_bar(&pen, is_kept ? ROLE_BAR : ROLE_FAINT, bar,
                (double)amount_magnitude(cost) / (double)largest);
    pen_skip(&pen, 1);
    pen_text(&pen, role, name);
    free(name);
}

void tracks_panel_draw(struct explorer *explorer, struct canvas *canvas, struct area area)
{
    struct list *list = &explorer->panel.tracks;
    size_t count = explorer->result->trace->tracks.count;
    struct pen caption = pen_at(canvas, area_take_top(&area, area.height > 2), 0);
    draw_titles(pen_at(canvas, area_take_top(&area, area.height > 1), 0));
    list_fit(list, count, area.height);
    draw_caption(explorer, caption);

    const int64_t *costs = costs_of_tracks(explorer);
    int64_t largest = 1;
    for (track_id track = 0; track < count; track++)
        largest = MAX(largest, amount_magnitude(costs[track]));
    for (size_t i = list->first; i < list->end; i++)
        draw_track(explorer, list_pen(list, i, canvas, area), (track_id)i, largest);
}
