/*
 *      30 B  ███        ┌─ boot
 *      70 B  ███████    ├─ serve
 *    ───────────────────┴─ 2 callers ───
 *     100 B  ██████████ load
 *    ───────────────────┬─ 1 callee ────
 *     100 B  ██████████ └─ grow
 */
#include "graph_parts.h"

#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"

#include <inttypes.h>

enum {
    AMOUNT_COLUMNS = 10,
    PERCENT_COLUMNS = 8,
    GAP = 2,
};

/* The columns are given by their widths, which are 0 where the screen has no room for them. */
struct painter {
    const struct explorer *explorer;
    const struct neighbourhood *shown;
    int amount;
    int percent; /* of the whole tree */
    int side;    /* before and after, in a diff */
    int share;   /* of the centre, as is the bar */
    int bar;
};

static struct painter painter_for(const struct explorer *explorer,
                                  const struct neighbourhood *shown, int width)
{
    const struct result *result = explorer_result(explorer);
    bool is_diff = trace_base(result->trace);
    return (struct painter){
        .explorer = explorer,
        .shown = shown,
        .amount = width >= 24 ? metric_column_width(result, result->metric) : 0,
        .percent = width >= (is_diff ? 100 : 50) ? PERCENT_COLUMNS : 0,
        .side = is_diff && width >= 72 ? AMOUNT_COLUMNS : 0,
        .share = !is_diff && width >= 72 ? PERCENT_COLUMNS : 0,
        .bar = width >= 60 ? MIN(width / 10, 16) : 0,
    };
}

static int columns_before_names(const struct painter *painter)
{
    return painter->amount + painter->percent + 2 * painter->side + painter->share +
           (painter->bar > 0 ? 1 + painter->bar : 0) + (painter->amount > 0 ? GAP : 0);
}

static void draw_titles(struct pen pen, const struct painter *painter)
{
    const struct result *result = explorer_result(painter->explorer);
    pen_clear(&pen, ROLE_HEADING);
    struct pen amounts = pen_take_left(&pen, columns_before_names(painter));
    if (trace_base(result->trace))
        pen_column(&amounts, ROLE_HEADING, painter->amount, "CHANGE");
    else
        pen_metric_title(&amounts, result, result->metric);
    pen_column(&amounts, ROLE_HEADING, painter->percent, "%");
    pen_column(&amounts, ROLE_HEADING, painter->side, "BEFORE");
    pen_column(&amounts, ROLE_HEADING, painter->side, "AFTER");
    pen_column(&amounts, ROLE_HEADING, painter->share, "SHARE");
    pen_text(&pen, ROLE_HEADING, meaning_of_rows(result).heading);
}

static void draw_amounts(struct pen pen, const struct painter *painter, struct flow flow)
{
    const struct result *result = explorer_result(painter->explorer);
    const struct unit *unit = &result_metric(result)->unit;
    struct flow centre = painter->shown->graph.vertices.items[painter->shown->centre].flow;
    bool is_change = trace_base(result->trace) && flow.total != 0;
    enum role direction = flow.total > 0 ? ROLE_GROWTH : ROLE_SHRINKAGE;

    pen_column(&pen, is_change ? direction : ROLE_PLAIN, painter->amount,
               comparison_format(result, result->metric, flow.total).text);
    pen_column(&pen, ROLE_PLAIN, painter->percent,
               format_percent(flow.total, result_whole(result)).text);
    pen_column(&pen, ROLE_PLAIN, painter->side, format_amount(unit, flow.before).text);
    pen_column(&pen, ROLE_PLAIN, painter->side, format_amount(unit, flow.before + flow.total).text);
    pen_column(&pen, ROLE_PLAIN, painter->share, format_percent(flow.total, centre.magnitude).text);
    pen_skip(&pen, 1);
    pen_bar(&pen, is_change ? direction : ROLE_BAR, painter->bar,
            (double)amount_magnitude(flow.total) / (double)MAX(centre.magnitude, 1));
}

/* Draws the amounts, and returns a pen for the name. */
static struct pen start_row(struct pen pen, const struct painter *painter, int position,
                            struct flow flow)
{
    pen.is_selected = position == painter->shown->cursor && !explorer_has_panel(painter->explorer);
    pen_clear(&pen, ROLE_PLAIN);
    pen_target(&pen, pen_room(&pen), TARGET_ITEM,
               (uint32_t)((int)painter->shown->above.edges.count + position));
    draw_amounts(pen_take_left(&pen, columns_before_names(painter)), painter, flow);
    pen_take_right(&pen, painter->amount > 0);
    return pen;
}

static void draw_name(struct pen pen, const struct painter *painter, enum role role, vertex_id id)
{
    const struct graph *graph = &painter->shown->graph;
    const struct vertex *vertex = &graph->vertices.items[id];
    if (vertex->label == NO_ID) {
        pen_text(&pen, role, graph_fixed_name(id));
        if (id == BOTTOM_VERTEX && id != painter->shown->centre)
            pen_text(&pen, ROLE_FAINT, "  its own cost");
        return;
    }
    if (vertex->repetition == 0) {
        pen_function(&pen, painter->explorer, role, vertex->label,
                     text_base_name(label_get(graph->labels, vertex->label)->module));
        return;
    }

    /* Only the number tells this vertex from the function's others, so the name gives way. */
    char *number = string_format("(%" PRIu32 ")", vertex->repetition);
    struct pen name = pen;
    pen_take_right(&name, canvas_measure(pen.canvas, number, pen_room(&pen)));
    pen_function(&name, painter->explorer, role, vertex->label, "");
    pen_skip(&pen, name.x - pen.x);
    pen_text(&pen, ROLE_KEY, number);
    free(number);
}

static void draw_centre(struct pen pen, const struct painter *painter)
{
    const struct neighbourhood *shown = painter->shown;
    pen = start_row(pen, painter, 0, shown->graph.vertices.items[shown->centre].flow);
    draw_name(pen, painter, ROLE_STRONG, shown->centre);
}

/* `direction` is -1 above the centre and 1 below it. */
static const struct fan *fan_towards(const struct painter *painter, int direction)
{
    return direction < 0 ? &painter->shown->above : &painter->shown->below;
}

static void draw_edge(struct pen pen, const struct painter *painter, int direction, size_t place)
{
    const struct graph *graph = &painter->shown->graph;
    const struct fan *fan = fan_towards(painter, direction);
    enum glyph corner = direction < 0 ? GLYPH_FIRST_BRANCH : GLYPH_LAST_BRANCH;
    pen = start_row(pen, painter, direction * ((int)place + 1),
                    graph->edges.items[fan->edges.items[place]].flow);
    pen_glyph(&pen, ROLE_FAINT, place + 1 == fan->edges.count ? corner : GLYPH_BRANCH);
    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_skip(&pen, 1);
    draw_name(pen, painter, ROLE_PLAIN, fan_vertex(fan, graph, place));
}

static void draw_fan(const struct painter *painter, int direction, struct canvas *canvas,
                     struct area area)
{
    const struct fan *fan = fan_towards(painter, direction);
    for (int row = 0; row < area.height && fan->list.first + (size_t)row < fan->edges.count; row++)
        draw_edge(pen_at(canvas, area, direction < 0 ? area.height - 1 - row : row), painter,
                  direction, fan->list.first + (size_t)row);
}

/* Between a fan and the centre. */
static void draw_caption(struct pen pen, const struct painter *painter, int direction)
{
    const struct fan *fan = fan_towards(painter, direction);
    size_t count = fan->edges.count;
    size_t functions = 0;
    for (size_t place = 0; place < count; place++)
        functions += fan_vertex(fan, &painter->shown->graph, place) >= FIRST_FUNCTION_VERTEX;

    struct row_words words = meaning_of_rows(explorer_result(painter->explorer));
    struct pen lead = pen_take_left(&pen, columns_before_names(painter));
    enum glyph joint = direction < 0 ? GLYPH_JOINT_ABOVE : GLYPH_JOINT_BELOW;
    pen_rule(&lead);
    pen_glyph(&pen, ROLE_FAINT, count > 0 ? joint : GLYPH_HORIZONTAL);
    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_print(&pen, ROLE_FAINT, " %s %s%s",
              functions > 0 ? format_count((int64_t)functions).text : "no",
              fan->is_of_callers ? words.caller : words.callee, text_plural(functions));
    if (count > fan->list.page)
        pen_print(&pen, ROLE_FAINT, ", rows %zu to %zu", fan->list.first + 1,
                  fan->list.first + fan->list.page);
    pen_skip(&pen, 1);
    pen_rule(&pen);
}

/* The centre stays a third of the way down while the user walks, unless a fan needs the room. */
static int rows_above(const struct neighbourhood *shown, int rows)
{
    int spared = rows - (int)shown->below.edges.count;
    int needed = MIN((int)shown->above.edges.count, MAX(rows / 2, spared));
    return MAX(needed, MIN(rows / 3, spared));
}

void graph_rows_fit(struct neighbourhood *shown, struct area area)
{
    int height = area.height - (area.height >= 4);
    int rows = height - 1 - 2 * (height >= 7);
    int above = area.height < 3 ? area.height : rows_above(shown, rows);
    shown->above.list.selected = (size_t)MAX(-shown->cursor - 1, 0);
    shown->below.list.selected = (size_t)MAX(shown->cursor - 1, 0);
    list_fit(&shown->above.list, shown->above.edges.count, above);
    list_fit(&shown->below.list, shown->below.edges.count, area.height < 3 ? above : rows - above);
}

void graph_rows_draw(const struct explorer *explorer, const struct neighbourhood *shown,
                     struct canvas *canvas, struct area area)
{
    struct painter painter = painter_for(explorer, shown, area.width);
    if (area.height < 3) {
        if (shown->cursor == 0)
            draw_centre(pen_at(canvas, area, 0), &painter);
        else
            draw_fan(&painter, shown->cursor < 0 ? -1 : 1, canvas, area);
        return;
    }

    draw_titles(pen_at(canvas, area_take_top(&area, area.height >= 4), 0), &painter);
    int caption_rows = area.height >= 7;
    int fan_rows = area.height - 1 - 2 * caption_rows;
    draw_fan(&painter, -1, canvas, area_take_top(&area, rows_above(shown, fan_rows)));
    draw_caption(pen_at(canvas, area_take_top(&area, caption_rows), 0), &painter, -1);
    draw_centre(pen_at(canvas, area_take_top(&area, 1), 0), &painter);

    struct area lower_caption = area_take_top(&area, caption_rows);
    draw_fan(&painter, 1, canvas, area);
    draw_caption(pen_at(canvas, lower_caption, 0), &painter, 1);
}
