#include "../shared_parts.h"

#include "../../explorer.h"
#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"
#include "analysis/tree/node_frame.h"

/* What the selected row stands for besides itself, and the key that shows it. */
static void draw_unlisted(struct pen *pen, const struct explorer *explorer)
{
    const struct outline *outline = &explorer->outline;
    const struct result *result = explorer->result;
    const struct outline_row *row = explorer_selected_row(explorer);
    const struct outline_row *start =
        outline_get(outline, outline_start_of(outline, explorer->selected));
    if (explorer->view != &tree_view)
        return;

    struct weights *weights = result_weights(result, result->metric);
    int64_t aside = tree_weight(result->tree, weights, start->node).total -
                    tree_weight(result->tree, weights, row->node).total;
    if (outline_others_of(outline, explorer->selected) > 0) {
        pen_right(pen, ROLE_PLAIN, " lists the others ");
        pen_right(pen, ROLE_KEY, " Space");
    } else if (start != row) {
        if (aside != 0)
            pen_right_print(pen, ROLE_PLAIN, "with %s more ",
                            comparison_format(result, result->metric, aside).text);
        pen_right_print(pen, ROLE_PLAIN, " shows %s joined frames ",
                        format_count(row->depth - start->depth + 1).text);
        pen_right(pen, ROLE_KEY, " J");
    }
}

/* The metrics that the columns have no room for. */
static void draw_other_metrics(struct pen pen, const struct result *result, node_id node)
{
    const struct trace *trace = result->trace;
    bool are_in_columns =
        columns_for_width(result, pen.canvas->width).other_metrics + 1 == trace->metrics.count;
    for (metric_id id = 0; id < trace->metrics.count && !are_in_columns; id++) {
        int64_t total = tree_weight(result->tree, result_weights(result, id), node).total;
        char *text = string_format(" %s %s ", meaning_of(result, id).word,
                                   comparison_format(result, id, total).text);
        if (id != result->metric &&
            canvas_measure(pen.canvas, text, pen_room(&pen)) < pen_room(&pen)) {
            pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
            pen_text(&pen, ROLE_FAINT, text);
        }
        free(text);
    }
    pen_rule(&pen);
}

/* Directories are left out where they would push the rest off the row. */
static void draw_place(struct pen pen, struct file_line source, const char *module)
{
    char *place =
        source.call.module ? call_site_describe(source.call) : file_line_format(source, true);
    int room = pen_room(&pen) - (int)sizeof "  in";
    if (canvas_measure(pen.canvas, place, room) + canvas_measure(pen.canvas, module, room) > room)
        module = text_base_name(module);
    if (canvas_measure(pen.canvas, place, room) + canvas_measure(pen.canvas, module, room) > room)
        string_replace(&place, file_line_or_call_format(source, false));

    if (*place)
        pen_print(&pen, ROLE_SOURCE, "%s  ", place);
    if (*module)
        pen_print(&pen, ROLE_PLAIN, "in %s", module);
    free(place);
}

struct area detail_pane_take(const struct explorer *explorer, struct area *area)
{
    bool is_shown = explorer->selected != NO_ID && area->height >= 9 && !explorer->panel &&
                    !explorer->shows_source;
    return area_take_bottom(area, is_shown ? 3 + (area->height >= 22) + (area->height >= 36) : 0);
}

void detail_pane_draw(const struct explorer *explorer, struct canvas *canvas, struct area *area)
{
    struct area pane = detail_pane_take(explorer, area);
    if (pane.height == 0)
        return;

    const struct outline_row *row = explorer_selected_row(explorer);
    const struct result *result = explorer->result;
    const struct label *label = label_get(result->labels, tree_label(result->tree, row->node));
    struct pen rule = pen_at(canvas, area_take_top(&pane, 1), 0);
    draw_unlisted(&rule, explorer);
    draw_other_metrics(rule, result, row->node);

    pane = area_inset(pane);
    int name_rows = canvas_rows_needed(canvas, label->name, pane.width, pane.height - 1);
    canvas_wrap(canvas, area_take_top(&pane, name_rows), ROLE_STRONG, label->name);
    struct pen pen = pen_at(canvas, pane, 0);
    if (*label_signature(label))
        pen_print(&pen, ROLE_SOURCE, "%s  ", label_signature(label));
    draw_place(pen, node_source(result, row->node, row->depth), label->module);
}
