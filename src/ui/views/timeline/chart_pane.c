/* The chart with what stands around it: a caption, tracks with their own scales, and a legend. */
#include "timeline_view.h"

#include <string.h>

enum {
    LEGEND_ENTRY_COLUMNS = 26,
    HEIGHT_FOR_LEGEND = 15,
    HEIGHT_FOR_TRACKS = 12,
    HEIGHT_FOR_TALL_TRACKS = 32,
};

/* Data from before a zoom or a pan is looked up by time, so it moves at once and sharpens later. */
static const struct timeline_bucket *bucket_at(const struct timeline *timeline,
                                               const struct chart_axis *axis, int column)
{
    static const struct timeline_bucket nothing = { 0 };
    instant time = axis->from + column * axis->step;
    if (time < timeline->range.from || time >= timeline->range.to)
        return &nothing;
    return &timeline->buckets[bucket_of(timeline->range, timeline->bucket_count, time)];
}

static const struct timeline_bucket *bucket_under_cursor(const struct chart_data *data,
                                                         const struct chart_axis *axis)
{
    bool is_in_sight = axis->cursor >= 0 && axis->cursor < axis->columns;
    return is_in_sight ? bucket_at(&data->timeline, axis, axis->cursor) : NULL;
}

static int style_of(const struct chart_data *data, size_t band)
{
    return band + 1 == data->timeline.band_count ? CHART_STYLE_REST : (int)band;
}

static void draw_caption(struct pen pen, const struct chart_data *data,
                         const struct chart_axis *axis)
{
    if (!data->title) {
        pen_print(&pen, ROLE_FAINT, "replaying%s", glyph(pen.canvas, GLYPH_ELLIPSIS));
        return;
    }

    pen_text(&pen, ROLE_STRONG, data->title);
    if (!data->is_timed)
        return;

    const struct timeline_bucket *bucket = bucket_under_cursor(data, axis);
    if (bucket)
        pen_right_print(&pen, ROLE_PLAIN, "  %s %s", glyph(pen.canvas, GLYPH_POINTER),
                        format_amount(&data->unit, bucket->total).text);
    pen_print(&pen, ROLE_FAINT, "%s each %s", data->is_level ? ", highest in" : " in",
              format_with_unit(axis->unit, axis->step).text);
}

/* Draws the lowest `band_count` bands. */
static void draw_bands(const struct chart_data *data, size_t band_count, const char *name,
                       const struct chart_axis *axis, struct canvas *canvas, struct area area)
{
    int64_t *values = NEW_ARRAY(int64_t, (size_t)axis->columns * band_count);
    struct chart chart = {
        .name = name,
        .unit = &data->unit,
        .values = values,
        .band_count = band_count,
        .favours_first_band = data->subject.is_of_selection,
    };
    for (size_t band = 0; band < band_count; band++)
        chart.styles[band] = style_of(data, band);
    for (int column = 0; column < axis->columns; column++)
        memcpy(&values[(size_t)column * band_count],
               bucket_at(&data->timeline, axis, column)->bands, band_count * sizeof *values);
    chart_draw(&chart, axis, canvas, area);
    free(values);
}

/* A name that is too long loses its namespaces first, or the module before its offset. */
static const char *name_to_fit(const struct pen *pen, const char *name)
{
    const char *separator;
    while (canvas_measure(pen->canvas, name, pen_room(pen)) > pen_room(pen) &&
           (separator = strstr(name, "::")))
        name = separator + 2;

    const char *offset = strstr(name, "+0x");
    return offset && canvas_measure(pen->canvas, name, pen_room(pen)) > pen_room(pen) ? offset
                                                                                      : name;
}

static void draw_legend_entry(struct pen pen, const struct chart_data *data, size_t band,
                              const struct timeline_bucket *bucket)
{
    bool is_whole = data->subject.is_of_selection && band > 0;
    char *amount = NULL;
    pen_take_right(&pen, 1);
    pen_chart_style(&pen, style_of(data, band));
    pen_skip(&pen, 1);
    if (bucket)
        amount = string_format(
            " %s", format_amount(&data->unit, is_whole ? bucket->total : bucket->bands[band]).text);

    struct pen name = pen;
    pen_take_right(&name, amount ? (int)strlen(amount) : 0);
    pen_text(&name, ROLE_PLAIN, name_to_fit(&name, data->names.items[band]));
    pen.x = name.x;
    if (amount)
        pen_text(&pen, ROLE_FAINT, amount);
    free(amount);
}

static int legend_rows(const struct chart_data *data, int width)
{
    int most_in_row = MAX(width / LEGEND_ENTRY_COLUMNS, 1);
    return MIN(((int)data->names.count + most_in_row - 1) / most_in_row, 2);
}

static void draw_legend(const struct chart_data *data, const struct chart_axis *axis,
                        struct canvas *canvas, struct area legend)
{
    int count = (int)data->names.count;
    int rows = legend_rows(data, legend.width);
    int in_row = MAX(rows > 1 ? (count + 1) / 2 : count, 1);
    for (int band = 0; band < count; band++) {
        struct pen pen = pen_at(canvas, legend, band / in_row);
        pen_skip(&pen, band % in_row * (legend.width / in_row));
        draw_legend_entry(pen_take_left(&pen, legend.width / in_row), data, (size_t)band,
                          bucket_under_cursor(data, axis));
    }
}

void chart_pane_fit(const struct result *result, struct timeline_state *state, int screen_height,
                    struct area *area)
{
    struct chart_layout *layout = &state->layout;
    *layout = (struct chart_layout){ 0 };
    bool is_timed = result_metric(result)->is_timed;

    /* The plot goes by the screen's height, so it keeps its size when the header gains a row. */
    int height = area->height;
    int plot_rows = MIN((screen_height - 6) / 3, height / 3);
    int track_rows = (height >= HEIGHT_FOR_TRACKS) + (height >= HEIGHT_FOR_TALL_TRACKS);
    if (plot_rows < 1)
        return;

    /* Several counters borrow a row from the plot, or all its rows if it would be empty. */
    int borrowed_rows = !is_timed && result->trace->counters.count > 0
                            ? plot_rows
                            : result->trace->counters.count > 1 && plot_rows > 4;
    int counter_rows = (height >= HEIGHT_FOR_TRACKS ? MAX(height / 5, 2) : 0) + borrowed_rows;
    plot_rows -= borrowed_rows;

    counter_tracks_fit(result, &state->counters, counter_rows);
    layout->caption = area_inset(area_take_top(area, 1));
    layout->plot = area_take_top(area, plot_rows);
    if (state->data.subject.is_of_selection && is_timed)
        layout->row_track = area_take_top(area, track_rows);
    layout->counters = area_take_top(area, (int)state->counters.shown * state->counters.rows_each);
    layout->ruler = area_take_top(area, 2);
    if (height >= HEIGHT_FOR_LEGEND && is_timed)
        layout->legend =
            area_inset(area_take_top(area, legend_rows(&state->data, area_inset(*area).width)));
}

void chart_pane_draw(const struct result *result, const struct timeline_state *state,
                     const struct chart_axis *axis, struct canvas *canvas)
{
    const struct chart_data *data = &state->data;
    struct chart_layout layout = state->layout;
    if (layout.caption.height == 0)
        return;

    draw_caption(pen_at(canvas, layout.caption, 0), data, axis);
    draw_bands(data, data->timeline.band_count, NULL, axis, canvas, layout.plot);
    if (layout.row_track.height > 0)
        draw_bands(data, 1, "row", axis, canvas, layout.row_track);
    counter_tracks_draw(result, state, canvas, &layout.counters);
    chart_draw_ruler(axis, canvas, layout.ruler);
    struct area charts = layout.plot;
    charts.height = layout.ruler.y + layout.ruler.height - charts.y;
    canvas_target(canvas, charts, TARGET_CHART, 0);
    draw_legend(data, axis, canvas, layout.legend);
}
