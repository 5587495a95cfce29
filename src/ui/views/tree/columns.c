#include "../shared_parts.h"

#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"
#include "analysis/time/series.h"

#include <ctype.h>
#include <string.h>

enum {
    AMOUNT_COLUMNS = 9,
    PERCENT_COLUMNS = 7,
    NAME_COLUMNS = 60, /* what a name keeps before other metrics get any room */
};

/* The chosen metric is skipped. */
static metric_id other_metric(const struct result *result, size_t index)
{
    return (metric_id)index + (index >= result->metric);
}

int metric_column_width(const struct result *result, metric_id metric)
{
    int sign_columns = trace_base(result->trace) != NULL;
    return CLAMP((int)strlen(meaning_of(result, metric).word) + 1, AMOUNT_COLUMNS + sign_columns,
                 14);
}

struct columns columns_for_width(const struct result *result, int width)
{
    struct columns columns = { .has_percent = width >= 44, .has_self = width >= 72 };
    if (width >= 56)
        columns.bar_width = width >= 120 ? 10 : 5;
    if (width >= 72 && series_heap_metric(result->trace) != NO_ID &&
        result->range.to > result->range.from) {
        columns.sparkline_width = width >= 120 ? 12 : 8;
        columns.has_self = width >= 100;
    }
    if (trace_base(result->trace))
        columns = (struct columns){ .has_sides = width >= 56,
                                    .has_percent = width >= 72,
                                    .bar_width = width >= 100 ? columns.bar_width : 0,
                                    .sparkline_width = width >= 120 ? columns.sparkline_width : 0 };

    int room = width - metric_column_width(result, result->metric) - PERCENT_COLUMNS -
               columns.bar_width - AMOUNT_COLUMNS - columns.sparkline_width - NAME_COLUMNS;
    if (columns.has_sides)
        room -= AMOUNT_COLUMNS; /* two sides stand in for SELF */
    for (; columns.other_metrics + 1 < result->trace->metrics.count; columns.other_metrics++) {
        room -= metric_column_width(result, other_metric(result, columns.other_metrics));
        if (room < 0)
            break;
    }
    return columns;
}

void pen_metric_title(struct pen *pen, const struct result *result, metric_id metric)
{
    char *title = string_copy(meaning_of(result, metric).word);
    for (char *cursor = title; *cursor; cursor++)
        *cursor = (char)toupper((unsigned char)*cursor);
    pen_skip(pen, 1);
    pen_column(pen, ROLE_HEADING, metric_column_width(result, metric) - 1, title);
    free(title);
}

void columns_draw_titles(struct pen *pen, const struct result *result, struct columns columns)
{
    pen_clear(pen, ROLE_HEADING);
    if (columns.has_sides) {
        pen_column(pen, ROLE_HEADING, AMOUNT_COLUMNS, "BEFORE");
        pen_column(pen, ROLE_HEADING, AMOUNT_COLUMNS, "AFTER");
    }
    if (trace_base(result->trace))
        pen_column(pen, ROLE_HEADING, metric_column_width(result, result->metric), "CHANGE");
    else
        pen_metric_title(pen, result, result->metric);
    if (columns.has_percent)
        pen_column(pen, ROLE_HEADING, PERCENT_COLUMNS, "%");
    if (columns.bar_width > 0)
        pen_skip(pen, 1 + columns.bar_width);
    if (columns.has_self)
        pen_column(pen, ROLE_HEADING, AMOUNT_COLUMNS, "SELF");
    for (size_t i = 0; i < columns.other_metrics; i++)
        pen_metric_title(pen, result, other_metric(result, i));
    pen_skip(pen, 2);
    if (columns.sparkline_width > 0)
        pen_left_column(pen, ROLE_HEADING, columns.sparkline_width + 1, "HEAP");
}

enum role role_of_amount(const struct result *result, int64_t amount, enum role usual)
{
    if (amount == 0)
        return ROLE_FAINT;
    if (!trace_base(result->trace))
        return usual;
    return amount > 0 ? ROLE_GROWTH : ROLE_SHRINKAGE;
}

static void draw_amount(struct pen *pen, const struct result *result, metric_id metric,
                        int64_t amount)
{
    pen_column(pen, role_of_amount(result, amount, ROLE_PLAIN), metric_column_width(result, metric),
               comparison_format(result, metric, amount).text);
}

/* A side that never took this call path says "new" or "gone" in place of its zero. */
static void draw_side(struct pen *pen, const struct result *result, int64_t total,
                      enum fate absence)
{
    if (absence != FATE_KEPT)
        pen_column(pen, absence == FATE_NEW ? ROLE_GROWTH : ROLE_SHRINKAGE, AMOUNT_COLUMNS,
                   fate_name(absence));
    else
        pen_column(pen, total != 0 ? ROLE_PLAIN : ROLE_FAINT, AMOUNT_COLUMNS,
                   format_amount(&result_metric(result)->unit, total).text);
}

void columns_draw_amounts(struct pen *pen, const struct result *result, struct columns columns,
                          node_id node)
{
    const struct tree *tree = result->tree;
    struct weights *weights = result_weights(result, result->metric);
    int64_t total = tree_weight(tree, weights, node).total;
    if (columns.has_sides) {
        struct sides sides = comparison_sides(result, node);
        draw_side(pen, result, sides.before, sides.fate == FATE_NEW ? FATE_NEW : FATE_KEPT);
        draw_side(pen, result, sides.after, sides.fate == FATE_GONE ? FATE_GONE : FATE_KEPT);
    }
    draw_amount(pen, result, result->metric, total);
    if (columns.has_percent)
        pen_column(pen, ROLE_PLAIN, PERCENT_COLUMNS,
                   total != 0 ? format_percent(total, result_whole(result)).text : "");
    if (columns.bar_width > 0) {
        int64_t full = MAX(tree_weight(tree, weights, result->top).magnitude, 1);
        pen_skip(pen, 1);
        pen_bar(pen, role_of_amount(result, total, ROLE_BAR), columns.bar_width,
                (double)amount_magnitude(total) / (double)full);
    }

    int64_t self = tree_self(tree, weights, node);
    if (columns.has_self)
        pen_column(pen, ROLE_PLAIN, AMOUNT_COLUMNS,
                   self != 0 ? format_amount(&result_metric(result)->unit, self).text : "");
    for (size_t i = 0; i < columns.other_metrics; i++) {
        metric_id other = other_metric(result, i);
        draw_amount(pen, result, other,
                    tree_weight(tree, result_weights(result, other), node).total);
    }
    pen_skip(pen, 2);
}
