#include "header.h"

#include "../widgets/glyphs.h"
#include "analysis/accounts/account.h"
#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"

#include <string.h>

enum {
    KEY_COLUMNS = 2, /* before a metric's name */
    TAB_GAP = 2,
};

static void draw_view_keys(const struct trace *trace, struct pen pen)
{
    key_code last = PRESS_F1;
    for (const struct view *const *view = views; *view; view++)
        last += view_is_offered(*view, trace);

    char *keys = string_format("F2-%s Tab", key_label(last).text);
    if (last > PRESS_F2 && pen_room(&pen) >= (int)strlen(keys))
        pen_right(&pen, ROLE_KEY, keys);
    else if (pen_room(&pen) >= (int)strlen("Tab"))
        pen_right(&pen, ROLE_KEY, "Tab");
    free(keys);
}

/* Where there is no room for all, the tabs start at the current one. */
void view_tabs_draw(const struct view *current, const struct trace *trace, struct pen pen)
{
    const struct view *const *view = views;
    int columns_to_current = (int)strlen(current->component.name);
    for (; *view != current; view++)
        columns_to_current +=
            view_is_offered(*view, trace) ? (int)strlen((*view)->component.name) + TAB_GAP : 0;

    if (columns_to_current <= pen_room(&pen))
        view = views;
    for (; *view; view++) {
        if (!view_is_offered(*view, trace) ||
            (*view != current && (int)strlen((*view)->component.name) > pen_room(&pen)))
            continue;
        pen_target(&pen, (int)strlen((*view)->component.name), TARGET_VIEW,
                   (uint32_t)(view - views));
        pen_text(&pen, *view == current ? ROLE_CHOSEN : ROLE_FAINT, (*view)->component.name);
        pen_skip(&pen, TAB_GAP);
    }
    draw_view_keys(trace, pen);
}

/* The chosen metric's total stands on the next row, beside what is suppressed. */
static char *metric_tab(const struct result *result, metric_id id, bool has_total)
{
    const char *word = meaning_of(result, id).word;
    if (!has_total || id == result->metric)
        return string_copy(word);
    int64_t total = account_of_metric(result, id, ROOT_NODE).visible;
    return string_format("%s %s", word, comparison_format(result, id, total).text);
}

/* What the tabs from `first` on take without totals, counted no further than the pen's room. */
static int bare_tab_columns(const struct result *result, const struct pen *pen, metric_id first)
{
    int columns = 0;
    for (metric_id id = first; id < result->trace->metrics.count && columns <= pen_room(pen); id++)
        columns += KEY_COLUMNS + TAB_GAP +
                   canvas_measure(pen->canvas, meaning_of(result, id).word, pen_room(pen));
    return columns;
}

/*
 * Draws tabs from `first` on while they fit whole, and returns the first one that did not. A total
 * gives way to the names after it, or a metric would go unnoticed.
 */
static metric_id draw_metric_tabs(const struct result *result, struct pen pen, metric_id first)
{
    pen_clear(&pen, ROLE_PLAIN);
    metric_id id = first;
    for (; id < result->trace->metrics.count; id++) {
        int room = pen_room(&pen) - KEY_COLUMNS;
        char *tab = metric_tab(result, id, true);
        if (canvas_measure(pen.canvas, tab, room) + bare_tab_columns(result, &pen, id + 1) > room)
            string_replace(&tab, metric_tab(result, id, false));

        bool fits = id == first || canvas_measure(pen.canvas, tab, room) <= room;
        if (fits) {
            pen_target(&pen, KEY_COLUMNS + canvas_measure(pen.canvas, tab, room), TARGET_METRIC,
                       id);
            pen_print(&pen, ROLE_KEY, "%c ", id < 9 ? (char)('1' + id) : ' ');
            pen_text(&pen, id == result->metric ? ROLE_CHOSEN : ROLE_PLAIN, tab);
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

void metric_tabs_draw(const struct result *result, struct pen pen)
{
    metric_id first = 0;
    while (draw_metric_tabs(result, pen, first) <= result->metric)
        first++;
}
