/* A track for each counter: a row of figures over a plot with a scale of its own. */
#include "timeline_view.h"

#include "analysis/time/counters.h"

#include <math.h>

enum {
    EIGHTHS = 8,
    LEAST_TRACK_ROWS = 2,
    RULER_ROWS = 2,
    WIDTH_FOR_EXTREMES = 60,
    FIGURE_COLUMNS = 10,
};

struct plot {
    const struct counter *counter;
    double *values; /* by column; NAN where there is nothing to draw */
    double low;     /* the scale always includes zero */
    double high;
};

static double value_of_column(const struct counter *counter, struct time_range column)
{
    struct counter_summary summary;
    bool is_known = counter->is_points ? counter_summarize_starts(counter, column, &summary)
                                       : counter_summarize(counter, column, &summary);
    return is_known ? counter_quantity(counter, counter_extreme(counter, &summary)) : NAN;
}

static struct plot plot_of(const struct counter *counter, const struct chart_axis *axis)
{
    struct plot plot = { .counter = counter, .values = NEW_ARRAY(double, (size_t)axis->columns) };
    for (int column = 0; column < axis->columns; column++) {
        instant from = axis->from + column * axis->step;
        double value = value_of_column(counter, (struct time_range){ from, from + axis->step });
        plot.values[column] = isfinite(value) ? value : NAN;
        plot.low = fmin(plot.low, plot.values[column]);
        plot.high = fmax(plot.high, plot.values[column]);
    }
    return plot;
}

/* In eighths of a row. Any value shows, so that a gap means that there was none. */
static int height_of(const struct plot *plot, int column, int rows)
{
    if (isnan(plot->values[column]))
        return 0;
    /* Halved, as the widest span of doubles would overflow. */
    double span = plot->high / 2 - plot->low / 2;
    double share = span > 0 ? (plot->values[column] / 2 - plot->low / 2) / span : 0;
    return MAX((int)ceil(share * rows * EIGHTHS), 1);
}

static void draw_scale(struct pen margin, const struct plot *plot, int row, int rows)
{
    bool has_label = row == 0 || row == rows - 1;
    pen_right(&margin, ROLE_FAINT,
              glyph(margin.canvas, has_label ? GLYPH_TICK_LEFT : GLYPH_VERTICAL));
    if (has_label)
        pen_right(&margin, ROLE_PLAIN,
                  counter_format_quantity(plot->counter, row == 0 ? plot->high : plot->low).text);
}

static void draw_plot(const struct counter *counter, const struct chart_axis *axis,
                      struct canvas *canvas, struct area area)
{
    struct plot plot = plot_of(counter, axis);
    for (int row = 0; row < area.height; row++) {
        struct pen pen = pen_at(canvas, area, row);
        draw_scale(pen_take_left(&pen, CHART_MARGIN), &plot, row, area.height);
        for (int cell = 0; cell < chart_width(axis); cell++) {
            int column = cell / axis->cells;
            int eighths = height_of(&plot, column, area.height) - (area.height - 1 - row) * EIGHTHS;
            enum role role = chart_is_marked(axis, column) ? ROLE_BAR : ROLE_FAINT;
            bool is_blank = eighths <= 0 || (counter->is_points && eighths > EIGHTHS);
            if (is_blank && chart_has_cursor(axis, cell))
                pen_glyph(&pen, ROLE_STRONG, GLYPH_VERTICAL);
            else if (is_blank)
                pen_skip(&pen, 1);
            else if (counter->is_points && area.height > 1)
                pen_glyph(&pen, role, GLYPH_POINT);
            else
                pen_write(&pen, role, glyph_level(canvas, MIN(eighths, EIGHTHS)));
        }
    }
    free(plot.values);
}

static void draw_figure(struct pen *pen, const char *label, enum role role, const char *figure)
{
    char *padded = string_format("%-*s", FIGURE_COLUMNS, figure);
    pen_right(pen, role, padded);
    pen_right_print(pen, ROLE_FAINT, " %s ", label);
    free(padded);
}

static void draw_figures(struct pen *pen, const struct counter *counter,
                         const struct viewport *viewport)
{
    struct counter_summary summary;
    if (pen_room(pen) >= WIDTH_FOR_EXTREMES &&
        counter_summarize(counter, viewport_range(viewport), &summary)) {
        draw_figure(pen, "max", ROLE_PLAIN, counter_format(counter, summary.highest).text);
        draw_figure(pen, "min", ROLE_PLAIN, counter_format(counter, summary.lowest).text);
    }

    instant time = viewport_cursor_time(viewport);
    bool is_known = counter_summarize(counter, (struct time_range){ time, time + 1 }, &summary);
    draw_figure(pen, glyph(pen->canvas, GLYPH_POINTER), ROLE_STRONG,
                is_known ? counter_format(counter, summary.last).text : "-");
}

/* Without a heading above the tracks, the first one says what that would. */
static void draw_remarks(struct pen pen, const struct result *result,
                         const struct counter_tracks *tracks)
{
    size_t count = result->trace->counters.count;
    if (result->query.counter_mode != COUNTERS_AS_RECORDED)
        pen_text(&pen, ROLE_SOURCE,
                 result->query.counter_mode == COUNTERS_AS_RATES ? "  rate" : "  change");
    if (tracks->shown < count) {
        pen_text(&pen, ROLE_KEY, "  C");
        pen_print(&pen, ROLE_FAINT, " %zu more", count - tracks->shown);
    }
}

void counter_tracks_fit(const struct result *result, struct counter_tracks *tracks, int rows)
{
    size_t count = result->trace->counters.count;
    bool fill_view = counters_fill_view(result, tracks);
    rows = MAX(rows - (fill_view ? 1 + RULER_ROWS : 0), 0);
    tracks->shown = MIN(count, (size_t)(rows / LEAST_TRACK_ROWS));
    tracks->first = MIN(tracks->first, count - MIN(MAX(tracks->shown, 1), count));
    tracks->rows_each = tracks->shown > 0 ? rows / (int)tracks->shown : 0;
    if (!fill_view)
        tracks->rows_each = MIN(tracks->rows_each, LEAST_TRACK_ROWS + (rows >= 8));
}

void counter_tracks_draw(const struct result *result, const struct timeline_state *state,
                         struct canvas *canvas, struct area *area)
{
    const struct counter_tracks *tracks = &state->counters;
    struct chart_axis axis = viewport_axis(&state->viewport);
    for (size_t i = 0; i < tracks->shown; i++) {
        const struct counter *counter = counters_get(result, tracks->first + i);
        struct pen pen = pen_at(canvas, area_inset(area_take_top(area, 1)), 0);
        draw_figures(&pen, counter, &state->viewport);
        pen_text(&pen, ROLE_STRONG, counter->name);
        if (i == 0 && !counters_fill_view(result, tracks))
            draw_remarks(pen, result, tracks);
        draw_plot(counter, &axis, canvas, area_take_top(area, tracks->rows_each - 1));
    }
}

static void draw_key(struct pen *pen, char key, const char *hint)
{
    pen_right_print(pen, ROLE_PLAIN, " %s", hint);
    pen_right_print(pen, ROLE_KEY, "  %c", key);
}

static void draw_heading(struct pen pen, const struct result *result,
                         const struct counter_tracks *tracks)
{
    size_t count = result->trace->counters.count;
    char *description = counters_describe(result);
    pen_text(&pen, ROLE_HEADING, description);
    free(description);
    if (tracks->shown > 0 && tracks->shown < count)
        pen_print(&pen, ROLE_FAINT, "  %zu-%zu of %zu", tracks->first + 1,
                  tracks->first + tracks->shown, count);

    draw_key(&pen, 'V', "rate");
    draw_key(&pen, 'D', "delta");
    if (!counters_stand_alone(result->trace))
        draw_key(&pen, 'C', "back");
}

void counter_tracks_fill(const struct result *result, const struct timeline_state *state,
                         const struct chart_axis *axis, struct canvas *canvas, struct area area)
{
    struct pen heading = pen_at(canvas, area_inset(area_take_top(&area, 1)), 0);
    draw_heading(heading, result, &state->counters);
    canvas_target(canvas, area, TARGET_CHART, 0);
    counter_tracks_draw(result, state, canvas, &area);
    chart_draw_ruler(axis, canvas, area_take_top(&area, RULER_ROWS));
}
