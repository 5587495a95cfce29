/* The tree, and under it the histogram of the selected subtree's allocation sizes. */
#include "shared_parts.h"

#include "analysis/reports/sizes.h"

enum {
    SIZE_COLUMNS = 14,
    COUNT_COLUMNS = 12,
    BYTES_COLUMNS = 10,
    SHARE_COLUMNS = 7,
    HISTOGRAM_ROWS = 26,
};

/* The previous selection's histogram shows, with its name, until the next is ready. */
struct sizes_state {
    stamp stamp;
    node_id node;
    label_id label;
    struct size_histogram histogram;
};

static void count_selection(struct explorer *explorer)
{
    const struct result *result = explorer_result(explorer);
    struct sizes_state fresh = { .stamp = result->stamp,
                                 .node = explorer_selected_row(explorer)->node };
    fresh.label = tree_label(result->tree, fresh.node);
    if (sizes_of_node(result, fresh.node, &fresh.histogram, explorer_progress(explorer)))
        *(struct sizes_state *)component_state(explorer, &sizes_view.component) = fresh;
}

static void walk_place(void *argument, struct place_walk *walk)
{
    struct sizes_state *state = argument;
    if (walk->errand == ERRAND_CARRY)
        state->label = place_label(walk, "shown", state->label);
    if (state->label == NO_ID)
        *state = (struct sizes_state){ 0 };
}

static int bar_width(int width)
{
    return MAX((width - SIZE_COLUMNS - COUNT_COLUMNS - BYTES_COLUMNS) / 2 - SHARE_COLUMNS - 1, 0);
}

static void draw_share(struct pen *pen, int64_t part, int64_t whole, int64_t largest, int bar)
{
    if (bar == 0)
        return;
    pen_column(pen, ROLE_PLAIN, SHARE_COLUMNS, part > 0 ? format_percent(part, whole).text : "");
    pen_skip(pen, 1);
    pen_bar(pen, ROLE_BAR, bar, (double)part / (double)MAX(largest, 1));
}

/* Limits are powers of two, which only binary prefixes state exactly. */
static struct amount_text format_limit(size_t bin)
{
    static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
    int64_t limit = size_bin_largest(MIN(bin, SIZE_BINS - 1));
    size_t unit = 0;
    for (; limit >= 1024; limit /= 1024)
        unit++;
    struct amount_text text;
    snprintf(text.text, sizeof text.text, "up to %d %s", (int)limit, units[unit]);
    return text;
}

/* Where the rows are too few, each holds several bins. */
static void draw_bins(struct canvas *canvas, struct area area,
                      const struct size_histogram *histogram)
{
    size_t height = (size_t)MAX(area.height, 1);
    size_t per_row = (histogram->end - histogram->first + height - 1) / height;
    struct size_bin rows[SIZE_BINS] = { 0 };
    struct size_bin largest = { 0 };
    for (size_t bin = histogram->first; bin < histogram->end; bin++) {
        struct size_bin *row = &rows[(bin - histogram->first) / per_row];
        row->count += histogram->bins[bin].count;
        row->bytes += histogram->bins[bin].bytes;
        largest =
            (struct size_bin){ MAX(largest.count, row->count), MAX(largest.bytes, row->bytes) };
    }

    int bar = bar_width(area.width);
    for (size_t i = 0; histogram->first + i * per_row < histogram->end; i++) {
        struct pen pen = pen_at(canvas, area, (int)i);
        enum role role = rows[i].count > 0 ? ROLE_PLAIN : ROLE_FAINT;
        size_t end = MIN(histogram->first + (i + 1) * per_row, histogram->end);
        pen_column(&pen, role, SIZE_COLUMNS, format_limit(end - 1).text);
        pen_column(&pen, role, COUNT_COLUMNS, format_count(rows[i].count).text);
        draw_share(&pen, rows[i].count, histogram->total.count, largest.count, bar);
        pen_column(&pen, role, BYTES_COLUMNS, format_bytes(rows[i].bytes).text);
        draw_share(&pen, rows[i].bytes, histogram->total.bytes, largest.bytes, bar);
    }
}

static void draw_titles(struct pen pen)
{
    int bar = bar_width(pen_room(&pen));
    pen_clear(&pen, ROLE_HEADING);
    pen_column(&pen, ROLE_HEADING, SIZE_COLUMNS, "SIZE");
    pen_column(&pen, ROLE_HEADING, COUNT_COLUMNS, "ALLOCATIONS");
    pen_skip(&pen, bar > 0 ? SHARE_COLUMNS + 1 + bar : 0);
    pen_column(&pen, ROLE_HEADING, BYTES_COLUMNS, "BYTES");
}

static void draw_histogram(const struct explorer *explorer, struct canvas *canvas, struct area area,
                           const struct sizes_state *state)
{
    struct size_bin total = state->histogram.total;
    struct pen caption = pen_at(canvas, area_take_top(&area, 1), 0);
    if (state->stamp != 0) {
        pen_right_print(&caption, ROLE_PLAIN, " %s%s allocation%s, %s ",
                        trace_base(explorer_result(explorer)->trace) ? "after: " : "",
                        format_count(total.count).text, text_plural((uint64_t)total.count),
                        format_bytes(total.bytes).text);
        pen_glyph(&caption, ROLE_FAINT, GLYPH_HORIZONTAL);
        pen_skip(&caption, 1);
        pen_function(&caption, explorer, ROLE_STRONG, state->label, "");
        pen_skip(&caption, 1);
    }
    pen_rule(&caption);
    if (total.count > 0) {
        draw_titles(pen_at(canvas, area_take_top(&area, area.height >= 3), 0));
        draw_bins(canvas, area, &state->histogram);
    }
}

static struct area take_pane(const struct explorer *explorer, struct area *area)
{
    return area_take_bottom(
        area, !explorer_selected_row(explorer) ? 0 : MIN(area->height * 3 / 5, HISTOGRAM_ROWS));
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    const struct sizes_state *state = component_state(explorer, &sizes_view.component);
    const struct outline_row *row = explorer_selected_row(explorer);
    bool is_stale =
        row && (state->stamp != explorer_result(explorer)->stamp || state->node != row->node);
    take_pane(explorer, &area);
    tree_rows_update(explorer, area);
    if (is_stale)
        explorer_request_idle_work(explorer, count_selection);
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    tree_rows_draw(explorer, canvas);
    draw_histogram(explorer, canvas, take_pane(explorer, &area),
                   component_updated(explorer, &sizes_view.component));
}

const struct view sizes_view = {
    .component = { "Sizes", sizeof(struct sizes_state), NULL, walk_place },
    .keys = &tree_keys,
    .sheet = &sizes_sheet,
    .needs = HAS_SIZES,
    .update = update,
    .draw = draw,
    .on_action = tree_on_action,
};
