#include "header.h"

#include "analysis/comparison.h"
#include "analysis/counters.h"
#include "analysis/meaning.h"
#include "analysis/series.h"
#include "analysis/time_range.h"
#include "analysis/tracks.h"
#include "widgets/glyphs.h"

#include <string.h>

enum {
    HEAP_CAPTION_COLUMNS = 28,
    KEY_COLUMNS = 2, /* before a metric's name */
    TAB_GAP = 2,
    SEPARATOR_COLUMNS = 3, /* between crumbs */
};

static void draw_title(struct explorer *explorer, struct pen pen)
{
    const struct trace *trace = explorer->analysis->trace;
    const struct recording *recording = trace_subject(trace);
    instant duration = trace_duration(trace);
    char *facts =
        string_format("  %s%s%s ", recording->format, duration > 0 ? "  " : "",
                      duration > 0 ? format_with_unit(&recording->axis, duration).text : "");

    pen_clear(&pen, ROLE_TITLE);
    pen_text(&pen, ROLE_TITLE, " stackdive  ");
    if (pen_room(&pen) > 2 * (int)strlen(facts))
        pen_right(&pen, ROLE_TITLE, facts);
    if (trace_merged_count(trace) > 1)
        pen_print(&pen, ROLE_TITLE, "%zu files: ", trace_merged_count(trace));
    pen_text(&pen, ROLE_TITLE, recording->command ? recording->command : recording->path);
    free(facts);
}

/* Where there is no room for all, the tabs start at the current one. */
static void draw_view_tabs(const struct explorer *explorer, struct pen pen)
{
    const struct trace *trace = explorer->analysis->trace;
    const struct view *const *view = views;
    int columns_to_current = (int)strlen(explorer->view->name);
    for (; *view != explorer->view; view++)
        columns_to_current += view_is_offered(*view, trace) ? (int)strlen((*view)->name) + 2 : 0;

    if (columns_to_current <= pen_room(&pen))
        view = views;
    for (; *view; view++) {
        if (!view_is_offered(*view, trace) ||
            (*view != explorer->view && (int)strlen((*view)->name) > pen_room(&pen)))
            continue;
        pen_text(&pen, *view == explorer->view ? ROLE_CHOSEN : ROLE_FAINT, (*view)->name);
        pen_skip(&pen, 2);
    }
    if (pen_room(&pen) >= (int)strlen("Tab"))
        pen_right(&pen, ROLE_KEY, "Tab");
}

static void replay_heap(struct explorer *explorer)
{
    struct heap_outline *heap = &explorer->heap;
    const struct trace *trace = explorer->analysis->trace;
    struct heap_outline fresh = { .revision = explorer->analysis->series_revision,
                                  .wanted_count = heap->wanted_count };
    ARRAY_EXTEND(fresh.values, heap->wanted_count, 0);
    if (series_of_whole(explorer->analysis, series_heap_metric(trace),
                        (struct time_range){ 0, trace_duration(trace) }, fresh.values.count,
                        fresh.values.items, explorer->progress)) {
        ARRAY_FREE(heap->values);
        *heap = fresh;
    } else {
        ARRAY_FREE(fresh.values);
    }
}

static void draw_heap(struct explorer *explorer, struct pen pen)
{
    struct heap_outline *heap = &explorer->heap;
    struct pen caption =
        pen_take_right(&pen, pen_room(&pen) > 2 * HEAP_CAPTION_COLUMNS ? HEAP_CAPTION_COLUMNS : 0);
    pen_text(&pen, ROLE_FAINT, "heap ");
    heap->wanted_count = (size_t)pen_room(&pen);
    bool is_stale = heap->revision != explorer->analysis->series_revision ||
                    heap->values.count != heap->wanted_count;
    if (is_stale && heap->wanted_count > 0)
        explorer_request_idle_work(explorer, replay_heap);
    pen_sparkline(&pen, ROLE_BAR, heap->values.items, heap->values.count);

    int64_t highest = 0;
    ARRAY_EACH (value, heap->values)
        highest = MAX(highest, *value);
    int64_t rss = tracks_peak_rss(explorer->analysis);
    if (rss > 0) {
        pen_right(&caption, ROLE_PLAIN, format_bytes(rss).text);
        pen_right(&caption, ROLE_FAINT, "  RSS ");
    }
    if (heap->values.count > 0) {
        pen_right(&caption, ROLE_PLAIN, format_bytes(highest).text);
        pen_right(&caption, ROLE_FAINT, "max ");
    }
}

/* The chosen metric's total stands on the next row, beside what is suppressed. */
static char *metric_tab(struct analysis *analysis, metric_id id, bool has_total)
{
    const char *word = meaning_of(analysis, id).word;
    if (!has_total || id == analysis->metric)
        return string_copy(word);
    int64_t total = weights_of_subtree(analysis_weights(analysis, id), ROOT_NODE).total;
    return string_format("%s %s", word, comparison_format(analysis, id, total).text);
}

/* What the tabs from `first` on take without their totals, counted no further than the pen's room.
 */
static int bare_tab_columns(const struct analysis *analysis, const struct pen *pen, metric_id first)
{
    int columns = 0;
    for (metric_id id = first; id < analysis->trace->metrics.count && columns <= pen_room(pen);
         id++)
        columns += KEY_COLUMNS + TAB_GAP +
                   canvas_measure(pen->canvas, meaning_of(analysis, id).word, pen_room(pen));
    return columns;
}

/*
 * Draws tabs from `first` on while they fit whole, and returns the first one that did not. A total
 * gives way to the names after it, or a metric would go unnoticed.
 */
static metric_id draw_metric_tabs(struct analysis *analysis, struct pen pen, metric_id first)
{
    pen_clear(&pen, ROLE_PLAIN);
    metric_id id = first;
    for (; id < analysis->trace->metrics.count; id++) {
        int room = pen_room(&pen) - KEY_COLUMNS;
        char *tab = metric_tab(analysis, id, true);
        if (canvas_measure(pen.canvas, tab, room) + bare_tab_columns(analysis, &pen, id + 1) > room)
            string_replace(&tab, metric_tab(analysis, id, false));

        bool fits = id == first || canvas_measure(pen.canvas, tab, room) <= room;
        if (fits) {
            pen_print(&pen, ROLE_KEY, "%c ", id < 9 ? (char)('1' + id) : ' ');
            pen_text(&pen, id == analysis->metric ? ROLE_CHOSEN : ROLE_PLAIN, tab);
            pen_skip(&pen, TAB_GAP);
        }
        free(tab);
        if (!fits) {
            pen_glyph(&pen, ROLE_FAINT, GLYPH_ELLIPSIS);
            break;
        }
    }
    return id;
}

static void draw_metrics(struct explorer *explorer, struct pen pen)
{
    metric_id first = 0;
    while (draw_metric_tabs(explorer->analysis, pen, first) <= explorer->analysis->metric)
        first++;
}

static void draw_account(struct explorer *explorer, struct pen *pen)
{
    const struct analysis *analysis = explorer->analysis;
    struct metric_account account = explorer->figures.chosen;
    size_t rule_count = 0;
    for (rule_id id = 0; id < analysis->query.rules.rules.count; id++)
        rule_count += explorer->figures.rules[id].metric == analysis->metric &&
                      explorer->figures.rules[id].effect.credited.amount != 0;

    pen_print(pen, ROLE_STRONG, "%s %s", meaning_of(analysis, analysis->metric).word,
              comparison_format(analysis, analysis->metric, account.visible).text);
    if (account.suppressed != 0 && !analysis->query.hidden_by)
        pen_print(pen, ROLE_PLAIN, ", %s suppressed",
                  comparison_format(analysis, analysis->metric, account.suppressed).text);
    if (rule_count > 0 && !analysis->query.hidden_by)
        pen_print(pen, ROLE_PLAIN, " (%zu)", rule_count);
    pen_skip(pen, 2);
}

/* What the query does besides choosing a metric and applying rules. */
static string_list list_crumbs(struct explorer *explorer)
{
    struct analysis *analysis = explorer->analysis;
    const struct query *query = &analysis->query;
    string_list crumbs = { 0 };
    if (query->time)
        ARRAY_PUSH(crumbs, meaning_with_range(analysis));
    if (!track_filter_is_empty(&query->tracks)) {
        char *kept = tracks_describe(analysis);
        ARRAY_PUSH(crumbs, string_format("%s tracks", kept));
        free(kept);
    }
    if (query->hidden_by)
        ARRAY_PUSH(crumbs, string_format("only what %s matches (Esc returns)", query->hidden_by));
    shaping_describe(&query->shaping, &crumbs);
    if (query->is_inverted)
        string_list_add(&crumbs, "inverted");

    label_path path = { 0 };
    path_of_node(analysis->tree, analysis->top, &path);
    ARRAY_EACH (label, path)
        string_list_add(&crumbs, analysis_name(analysis, *label));
    ARRAY_FREE(path);
    return crumbs;
}

static int measure_crumbs(const struct canvas *canvas, const string_list *crumbs)
{
    int columns = 0;
    for (size_t i = 0; i < crumbs->count && columns <= canvas->width; i++)
        columns += canvas_measure(canvas, crumbs->items[i], canvas->width) +
                   (i > 0 ? SEPARATOR_COLUMNS : 0);
    return columns;
}

/* The last crumbs matter most, so the first ones give way. */
static void draw_crumbs(struct pen pen, const string_list *crumbs)
{
    size_t first = measure_crumbs(pen.canvas, crumbs) <= pen_room(&pen) ? 0 : crumbs->count - 1;
    int room = pen_room(&pen) - SEPARATOR_COLUMNS - 1 -
               canvas_measure(pen.canvas, crumbs->items[first], pen_room(&pen));
    for (; first > 0; first--) {
        room -= canvas_measure(pen.canvas, crumbs->items[first - 1], pen_room(&pen)) +
                SEPARATOR_COLUMNS;
        if (room < 0)
            break;
    }

    if (first > 0)
        pen_glyph(&pen, ROLE_FAINT, GLYPH_ELLIPSIS);
    for (size_t i = first; i < crumbs->count; i++) {
        if (i > 0)
            pen_print(&pen, ROLE_FAINT, " %s ", glyph(pen.canvas, GLYPH_CRUMB));
        pen_text(&pen, ROLE_SOURCE, crumbs->items[i]);
    }
}

static void draw_base(struct analysis *analysis, struct pen pen)
{
    const struct recording *base = trace_base(analysis->trace);
    const char *name = recording_name(base);
    pen_right(&pen, ROLE_PLAIN,
              format_amount(&analysis_metric(analysis)->unit, analysis_whole(analysis)).text);
    pen_right(&pen, ROLE_FAINT, "  % of its ");
    pen_text(&pen, ROLE_FAINT, "change since ");
    bool fits = canvas_measure(pen.canvas, name, pen_room(&pen)) < pen_room(&pen);
    pen_text(&pen, ROLE_SOURCE, fits ? name : text_base_name(name));
}

static void draw_warnings(struct pen pen, const string_list *warnings)
{
    if (warnings->count > 1 ||
        canvas_measure(pen.canvas, warnings->items[0], pen_room(&pen)) + 9 > pen_room(&pen))
        pen_right(&pen, ROLE_KEY, " ! more");
    pen_print(&pen, ROLE_WARNING, "warning: %s", warnings->items[0]);
}

/* A pen that writes nothing unless the row is wanted. */
static struct pen next_row(struct canvas *canvas, struct area *area, bool is_wanted)
{
    return pen_at(canvas, area_inset(area_take_top(area, is_wanted)), 0);
}

/* The breadcrumb stands beside the account if it fits there, and otherwise below. */
static void draw_status(struct explorer *explorer, struct canvas *canvas, struct area *area,
                        int height)
{
    struct pen pen = next_row(canvas, area, height >= 4);
    if (counters_stand_alone(explorer->analysis->trace)) {
        char *range = time_range_describe(explorer->analysis->trace, explorer->analysis->range);
        pen_text(&pen, ROLE_SOURCE, range);
        free(range);
        return;
    }
    draw_account(explorer, &pen);

    string_list crumbs = list_crumbs(explorer);
    int columns = measure_crumbs(canvas, &crumbs);
    if (crumbs.count > 0)
        draw_crumbs(columns <= pen_room(&pen) ? pen_take_right(&pen, columns)
                                              : next_row(canvas, area, height >= 7),
                    &crumbs);
    string_list_free(&crumbs);
}

void header_draw(struct explorer *explorer, struct canvas *canvas, struct area *area)
{
    const struct trace *trace = explorer->analysis->trace;
    int height = area->height;
    bool has_heap = series_heap_metric(trace) != NO_ID && trace_duration(trace) > 0;
    draw_title(explorer, pen_at(canvas, area_take_top(area, height >= 8), 0));
    draw_heap(explorer, next_row(canvas, area, has_heap && height >= 16));
    if (trace->metrics.count > 1 && height >= 12)
        draw_metrics(explorer, next_row(canvas, area, true));
    draw_status(explorer, canvas, area, height);
    if (trace_base(trace))
        draw_base(explorer->analysis, next_row(canvas, area, height >= 10));

    string_list warnings = analysis_warnings(explorer->analysis);
    if (warnings.count > 0)
        draw_warnings(next_row(canvas, area, height >= 2), &warnings);
    string_list_free(&warnings);
    draw_view_tabs(explorer, next_row(canvas, area, height >= 10 && !counters_stand_alone(trace)));
}
