/* The stretch of the run that a chart shows, and the cursor on it. */
#pragma once

#include "../../widgets/chart.h"
#include "model/ids.h"

/*
 * Columns start at multiples of a round step, so the cursor stops at times that are easy to read
 * and to type. The range lies between the anchor and the cursor.
 */
struct viewport {
    instant duration;
    int width;    /* the columns that there is room for */
    instant span; /* how much should be in sight; 0 for the whole run */
    instant from;
    instant anchor;
    instant cursor;
};

/* The unit is left to the caller. */
struct chart_axis viewport_axis(const struct viewport *viewport);

/* Empty while the cursor is on the anchor. */
struct time_range viewport_range(const struct viewport *viewport);

/* The instant of the range that is nearest to the cursor. */
instant viewport_cursor_time(const struct viewport *viewport);

/* Of the nearest column that is in sight. */
struct time_range viewport_cell_range(const struct viewport *viewport, int cell);

/* These keep the cursor in sight. */
void viewport_set_range(struct viewport *viewport, struct time_range range);
void viewport_place_cursor(struct viewport *viewport, instant time);
void viewport_move_cursor(struct viewport *viewport, int columns);
void viewport_swap_ends(struct viewport *viewport);
void viewport_zoom_in(struct viewport *viewport);
void viewport_zoom_out(struct viewport *viewport);

/* Fills the chart with the range or, if it is zoomed already, with the whole run. */
void viewport_toggle_fit(struct viewport *viewport);
void viewport_pan(struct viewport *viewport, int columns);
