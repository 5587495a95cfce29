/*
 * Stacked columns over an axis. Charts that are drawn with the same axis line up, so any number of
 * tracks can stand above one ruler.
 */
#pragma once

#include "base/units.h"
#include "canvas.h"

enum {
    CHART_MARGIN = 13,    /* columns left of the plot, for the scale */
    CHART_STYLES = 6,     /* of bands; they differ in pattern as well as colour */
    CHART_STYLE_REST = 5, /* the quiet one */
};

/* Column i covers `step` units from `from + i * step`. */
struct chart_axis {
    const struct unit *unit;
    int64_t from;
    int64_t step;
    int columns;
    int cells; /* the width of each, above 1 where the run has few units, such as snapshots */

    /* Columns, which may lie out of sight. Those outside first to last are drawn faint. */
    int cursor;
    int first_marked;
    int last_marked;
};

struct chart {
    const char *name; /* up to three letters before the scale; optional */
    const struct unit *unit;
    const int64_t *values; /* [column * band_count + band], the lowest band first */
    size_t band_count;
    int styles[CHART_STYLES]; /* by band */
    bool favours_first_band;  /* its outline shows even where it fills little of a cell */
};

static inline int chart_width(const struct chart_axis *axis)
{
    return axis->columns * axis->cells;
}

/* The cursor stands in the last cell of its column. */
bool chart_has_cursor(const struct chart_axis *axis, int cell);

bool chart_is_marked(const struct chart_axis *axis, int column);

/* Scales the chart from zero to its highest column. */
void chart_draw(const struct chart *chart, const struct chart_axis *axis, struct canvas *canvas,
                struct area area);

/* A line with the cursor, the marked range and ticks, and in a second row the ticks' labels. */
void chart_draw_ruler(const struct chart_axis *axis, struct canvas *canvas, struct area area);

/* A sample of a band, for a legend. */
void pen_chart_style(struct pen *pen, int style);
