#include "viewport.h"

static instant divide_up(instant amount, instant divisor)
{
    return amount / divisor + (amount % divisor != 0);
}

static instant span_of_viewport(const struct viewport *viewport)
{
    return viewport->span > 0 ? viewport->span : viewport->duration;
}

/* Rounded up to two significant digits. */
static instant step_of(const struct viewport *viewport)
{
    instant step = divide_up(span_of_viewport(viewport), MAX(viewport->width, 1));
    instant precision = 1;
    while (step / precision >= 100)
        precision *= 10;
    return divide_up(step, precision) * precision;
}

struct time_range viewport_range(const struct viewport *viewport)
{
    return (struct time_range){ MIN(viewport->anchor, viewport->cursor),
                                MAX(viewport->anchor, viewport->cursor) };
}

instant viewport_cursor_time(const struct viewport *viewport)
{
    bool is_start = viewport->cursor < viewport->anchor;
    return is_start ? viewport->cursor : MAX(viewport->cursor - 1, 0);
}

/* Columns out of sight all count as the nearest one that is. */
static int column_of(const struct chart_axis *axis, instant time)
{
    return time < axis->from ? -1 : (int)MIN((time - axis->from) / axis->step, axis->columns);
}

struct chart_axis viewport_axis(const struct viewport *viewport)
{
    struct chart_axis axis = { .step = step_of(viewport) };
    instant all_columns = divide_up(viewport->duration, axis.step);
    axis.columns = (int)MIN(all_columns, MAX(viewport->width, 1));
    axis.cells = MAX(viewport->width / MAX(axis.columns, 1), 1);
    axis.from = CLAMP(viewport->from / axis.step, 0, all_columns - axis.columns) * axis.step;

    struct time_range range = viewport_range(viewport);
    axis.cursor = column_of(&axis, viewport_cursor_time(viewport));
    axis.first_marked = range.from < range.to ? column_of(&axis, range.from) : axis.cursor;
    axis.last_marked = range.from < range.to ? column_of(&axis, range.to - 1) : axis.cursor;
    return axis;
}

struct time_range viewport_cell_range(const struct viewport *viewport, int cell)
{
    struct chart_axis axis = viewport_axis(viewport);
    instant from = axis.from + CLAMP(cell / axis.cells, 0, axis.columns - 1) * axis.step;
    return (struct time_range){ from, from + MIN(axis.step, viewport->duration - from) };
}

static void put_cursor_in_column(struct viewport *viewport, int column)
{
    viewport->from = viewport_cursor_time(viewport) - column * step_of(viewport);
}

static void reveal_cursor(struct viewport *viewport)
{
    struct chart_axis axis = viewport_axis(viewport);
    if (axis.cursor < 0 || axis.cursor >= axis.columns)
        put_cursor_in_column(viewport, axis.columns / 2);
}

void viewport_set_range(struct viewport *viewport, struct time_range range)
{
    viewport->anchor = range.from;
    viewport->cursor = range.to;
    reveal_cursor(viewport);
}

/* The cursor does not rest on the anchor: it steps across, or stops short at an end of the run. */
void viewport_place_cursor(struct viewport *viewport, instant time)
{
    instant step = step_of(viewport);
    time = CLAMP(time, 0, viewport->duration);
    if (time == viewport->anchor) {
        bool goes_right = time == 0 || (time > viewport->cursor && time < viewport->duration);
        time = goes_right ? MIN((time / step + 1) * step, viewport->duration)
                          : (divide_up(time, step) - 1) * step;
    }
    viewport->cursor = time;
    reveal_cursor(viewport);
}

void viewport_move_cursor(struct viewport *viewport, int columns)
{
    instant step = step_of(viewport);
    instant column = columns > 0 ? viewport->cursor / step : divide_up(viewport->cursor, step);
    viewport_place_cursor(viewport,
                          MIN(column + columns, divide_up(viewport->duration, step)) * step);
}

void viewport_swap_ends(struct viewport *viewport)
{
    viewport_set_range(viewport, (struct time_range){ viewport->cursor, viewport->anchor });
}

static void zoom_around_cursor(struct viewport *viewport, instant span)
{
    viewport->span = span < viewport->duration ? span : 0;
    put_cursor_in_column(viewport, viewport->width / 2);
}

void viewport_zoom_in(struct viewport *viewport)
{
    zoom_around_cursor(viewport, MAX(span_of_viewport(viewport) / 2, viewport->width));
}

void viewport_zoom_out(struct viewport *viewport)
{
    instant span = span_of_viewport(viewport);
    zoom_around_cursor(viewport, span < viewport->duration / 2 ? 2 * span : viewport->duration);
}

void viewport_toggle_fit(struct viewport *viewport)
{
    /* The range may start in the middle of a column, so it needs one to spare. */
    struct time_range range = viewport_range(viewport);
    instant length = range.to - range.from;
    instant span = length + divide_up(length, MAX(viewport->width - 1, 1));
    viewport->span = viewport->span == 0 && span < viewport->duration ? span : 0;
    viewport->from = range.from;
}

void viewport_pan(struct viewport *viewport, int columns)
{
    struct chart_axis axis = viewport_axis(viewport);
    viewport->from = axis.from + columns * axis.step;
}
