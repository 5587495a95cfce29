#include "tree_parts.h"

#include "../widgets/glyphs.h"
#include "analysis/meaning.h"
#include "analysis/series.h"

#include <ctype.h>
#include <string.h>

enum {
    AMOUNT_COLUMNS = 9,
    PERCENT_COLUMNS = 7,
    NAME_COLUMNS = 60, /* what a name keeps before other metrics get any room */
};

/* The chosen metric is skipped. */
static metric_id other_metric(const struct analysis *analysis, size_t index)
{
    return (metric_id)index + (index >= analysis->metric);
}

static int width_of(const struct analysis *analysis, metric_id metric)
{
    return CLAMP((int)strlen(meaning_of(analysis, metric).word) + 1, AMOUNT_COLUMNS, 14);
}

struct columns columns_for_width(const struct analysis *analysis, int width)
{
    struct columns columns = { .has_percent = width >= 44, .has_self = width >= 72 };
    if (width >= 56)
        columns.bar_width = width >= 120 ? 10 : 5;
    if (width >= 72 && series_heap_metric(analysis->trace) != NO_ID &&
        analysis->range.to > analysis->range.from) {
        columns.sparkline_width = width >= 120 ? 12 : 8;
        columns.has_self = width >= 100;
    }

    int room = width - width_of(analysis, analysis->metric) - PERCENT_COLUMNS - columns.bar_width -
               AMOUNT_COLUMNS - columns.sparkline_width - NAME_COLUMNS;
    for (; columns.other_metrics + 1 < analysis->trace->metrics.count; columns.other_metrics++) {
        room -= width_of(analysis, other_metric(analysis, columns.other_metrics));
        if (room < 0)
            break;
    }
    return columns;
}

static void draw_metric_title(struct pen *pen, const struct analysis *analysis, metric_id metric)
{
    char *title = string_copy(meaning_of(analysis, metric).word);
    for (char *cursor = title; *cursor; cursor++)
        *cursor = (char)toupper((unsigned char)*cursor);
    pen_skip(pen, 1);
    pen_column(pen, ROLE_HEADING, width_of(analysis, metric) - 1, title);
    free(title);
}

void columns_draw_titles(struct pen *pen, const struct analysis *analysis, struct columns columns)
{
    pen_clear(pen, ROLE_HEADING);
    draw_metric_title(pen, analysis, analysis->metric);
    if (columns.has_percent)
        pen_column(pen, ROLE_HEADING, PERCENT_COLUMNS, "%");
    if (columns.bar_width > 0)
        pen_skip(pen, 1 + columns.bar_width);
    if (columns.has_self)
        pen_column(pen, ROLE_HEADING, AMOUNT_COLUMNS, "SELF");
    for (size_t i = 0; i < columns.other_metrics; i++)
        draw_metric_title(pen, analysis, other_metric(analysis, i));
    pen_skip(pen, 2);
    if (columns.sparkline_width > 0) {
        struct pen title = pen_take_left(pen, columns.sparkline_width + 1);
        pen_text(&title, ROLE_HEADING, "HEAP");
    }
}

static void draw_amount(struct pen *pen, int width, const struct metric *metric, int64_t amount)
{
    pen_column(pen, amount != 0 ? ROLE_PLAIN : ROLE_FAINT, width,
               format_amount(&metric->unit, amount).text);
}

void columns_draw_amounts(struct pen *pen, struct analysis *analysis, struct columns columns,
                          node_id node)
{
    const struct tree *tree = analysis->tree;
    struct weights *weights = analysis_weights(analysis, analysis->metric);
    int64_t total = tree_weight(tree, weights, node).total;
    draw_amount(pen, width_of(analysis, analysis->metric), analysis_metric(analysis), total);
    if (columns.has_percent)
        pen_column(pen, ROLE_PLAIN, PERCENT_COLUMNS,
                   total != 0 ? format_percent(total, analysis_whole(analysis)).text : "");
    if (columns.bar_width > 0) {
        int64_t full = MAX(tree_weight(tree, weights, analysis->top).magnitude, 1);
        pen_skip(pen, 1);
        pen_bar(pen, ROLE_BAR, columns.bar_width, (double)amount_magnitude(total) / (double)full);
    }

    int64_t self = tree_self(tree, weights, node);
    if (columns.has_self)
        pen_column(pen, ROLE_PLAIN, AMOUNT_COLUMNS,
                   self != 0 ? format_amount(&analysis_metric(analysis)->unit, self).text : "");
    for (size_t i = 0; i < columns.other_metrics; i++) {
        metric_id other = other_metric(analysis, i);
        draw_amount(pen, width_of(analysis, other), &analysis->trace->metrics.items[other],
                    tree_weight(tree, analysis_weights(analysis, other), node).total);
    }
    pen_skip(pen, 2);
}
