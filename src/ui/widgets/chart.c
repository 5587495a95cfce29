#include "chart.h"

#include "glyphs.h"

#include <math.h>
#include <string.h>

enum {
    EIGHTHS = 8,
    TICK_COLUMNS = 12, /* the least distance between ticks */
};

static const struct style {
    enum role role;
    enum glyph fill;
} styles[CHART_STYLES] = {
    { ROLE_SERIES_1, GLYPH_FILL_SOLID },   { ROLE_SERIES_2, GLYPH_FILL_MEDIUM },
    { ROLE_SERIES_3, GLYPH_FILL_DARK },    { ROLE_SERIES_4, GLYPH_FILL_CHECKED },
    { ROLE_SERIES_5, GLYPH_FILL_STRIPED }, { ROLE_FAINT, GLYPH_FILL_LIGHT },
};

void pen_chart_style(struct pen *pen, int style)
{
    pen_glyph(pen, styles[style].role, styles[style].fill);
}

static int64_t value_at(const struct chart *chart, int column, size_t band)
{
    return MAX(chart->values[(size_t)column * chart->band_count + band], 0);
}

static int64_t highest_sum(const struct chart *chart, int columns)
{
    int64_t highest = 0;
    for (int column = 0; column < columns; column++) {
        int64_t sum = 0;
        for (size_t band = 0; band < chart->band_count; band++)
            sum += value_at(chart, column, band);
        highest = MAX(highest, sum);
    }
    return highest;
}

struct filling {
    size_t band; /* the one that has most of the cell */
    int eighths; /* rounded up, so that anything above zero shows */
};

/* `level` counts rows from the bottom. */
static struct filling fill_cell(const struct chart *chart, int column, int level, double scale)
{
    struct filling filling = { 0 };
    double largest = 0;
    double below = 0;
    int64_t sum = 0;
    for (size_t band = 0; band < chart->band_count; band++) {
        sum += value_at(chart, column, band);
        double filled = CLAMP((double)sum * scale - level, 0, 1);
        if (filled - below > largest) {
            largest = filled - below;
            filling.band = band;
        }
        below = filled;
        if (chart->favours_first_band && filled > 0)
            break;
    }
    filling.eighths = (int)ceil(below * EIGHTHS);
    return filling;
}

bool chart_has_cursor(const struct chart_axis *axis, int cell)
{
    return cell == (axis->cursor + 1) * axis->cells - 1;
}

bool chart_is_marked(const struct chart_axis *axis, int column)
{
    return column >= axis->first_marked && column <= axis->last_marked;
}

static void draw_cell(struct pen *pen, const struct chart *chart, const struct chart_axis *axis,
                      int cell, struct filling filling)
{
    const struct style *style = &styles[chart->styles[filling.band]];
    enum role role = chart_is_marked(axis, cell / axis->cells) ? style->role : ROLE_FAINT;
    /* In ASCII the levels would pass for other bands' patterns. */
    bool has_levels = !pen->canvas->is_ascii || chart->band_count == 1;
    if (filling.eighths == 0 && chart_has_cursor(axis, cell))
        pen_glyph(pen, ROLE_STRONG, GLYPH_VERTICAL);
    else if (filling.eighths == 0)
        pen_skip(pen, 1);
    else if (filling.eighths == EIGHTHS || (!has_levels && filling.eighths > EIGHTHS / 2))
        pen_glyph(pen, role, style->fill);
    else
        pen_write(pen, role, glyph_level(pen->canvas, has_levels ? filling.eighths : 1));
}

/* A label gives the value at the top of its row. */
static void draw_scale(struct pen margin, const struct chart *chart, int64_t highest, int row,
                       int rows)
{
    int rows_per_label = rows >= 12 ? rows / 4 : MAX((rows + 1) / 2, 2);
    bool has_label = row % rows_per_label == 0 && highest > 0;
    pen_right(&margin, ROLE_FAINT,
              glyph(margin.canvas, has_label ? GLYPH_TICK_LEFT : GLYPH_VERTICAL));
    if (has_label) {
        int64_t value = highest - llround((double)highest * row / rows);
        pen_right(&margin, ROLE_PLAIN, format_amount(chart->unit, value).text);
    }
    pen_skip(&margin, 1);
    if (row == 0 && chart->name)
        pen_text(&margin, ROLE_FAINT, chart->name);
}

void chart_draw(const struct chart *chart, const struct chart_axis *axis, struct canvas *canvas,
                struct area area)
{
    int64_t highest = highest_sum(chart, axis->columns);
    double scale = area.height / (double)MAX(highest, 1);
    for (int row = 0; row < area.height; row++) {
        struct pen pen = pen_at(canvas, area, row);
        draw_scale(pen_take_left(&pen, CHART_MARGIN), chart, highest, row, area.height);
        for (int cell = 0; cell < chart_width(axis); cell++)
            draw_cell(&pen, chart, axis, cell,
                      fill_cell(chart, cell / axis->cells, area.height - 1 - row, scale));
    }
}

/* The least of 1, 2, 5, 10, 20 and so on that leaves room for the labels. */
static int64_t tick_distance(const struct chart_axis *axis)
{
    int64_t distance = 1;
    int columns = (TICK_COLUMNS + axis->cells - 1) / axis->cells;
    for (int i = 0; distance / columns < axis->step && distance < INT64_MAX / 3; i++)
        distance = i % 3 == 1 ? distance / 2 * 5 : distance * 2;
    return distance;
}

void chart_draw_ruler(const struct chart_axis *axis, struct canvas *canvas, struct area area)
{
    struct pen line = pen_at(canvas, area, 0);
    struct pen labels = pen_at(canvas, area, 1);
    struct pen margin = pen_take_left(&line, CHART_MARGIN);
    pen_right(&margin, ROLE_FAINT, glyph(canvas, GLYPH_LAST_BRANCH));

    int64_t distance = tick_distance(axis);
    bool marks_all = axis->first_marked <= 0 && axis->last_marked >= axis->columns - 1;
    for (int cell = 0; cell < chart_width(axis); cell++) {
        int column = cell / axis->cells;
        int64_t start = axis->from + column * axis->step;
        int64_t to_tick = (distance - start % distance) % distance;
        bool has_tick = to_tick < axis->step && cell % axis->cells == 0;
        if (has_tick && labels.x <= line.x) {
            struct amount_text label = format_position(axis->unit, start + to_tick,
                                                       unit_is_time(axis->unit) ? 0 : distance);
            pen_skip(&labels, line.x - labels.x);
            if ((int)strlen(label.text) <= pen_room(&labels))
                pen_print(&labels, ROLE_FAINT, "%s", label.text);
            pen_skip(&labels, 1);
        }

        if (chart_has_cursor(axis, cell))
            pen_glyph(&line, ROLE_STRONG, GLYPH_POINTER);
        else if (chart_is_marked(axis, column) && !marks_all)
            pen_glyph(&line, ROLE_KEY, GLYPH_HEAVY_LINE);
        else
            pen_glyph(&line, ROLE_FAINT, has_tick ? GLYPH_JOINT_BELOW : GLYPH_HORIZONTAL);
    }
}
