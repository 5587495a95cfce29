/*
 * Brackets mark out a box, so that the graph reads without colour. A box of one column is a bar:
 *
 *     [main                               ]
 *     [serve                  ][load   ]|
 *     [parse       ][render]
 */
#include "flame_parts.h"

#include "analysis/accounts/meaning.h"

enum {
    SCROLL_MARGIN = 2,
    SHORTEST_CAPTION = 2,
};

static enum role role_of_shade(enum flame_shade shade)
{
    static const enum role roles[SHADE_COUNT] = {
        ROLE_BOX_1,
        ROLE_BOX_2,
        ROLE_BOX_3,
        ROLE_BOX_4,
        ROLE_BOX_5,
        ROLE_BOX_6,
        [SHADE_NEUTRAL] = ROLE_BOX_NEUTRAL,
        [SHADE_GROWTH] = ROLE_BOX_GROWTH,
        [SHADE_SHRINKAGE] = ROLE_BOX_SHRINKAGE,
    };
    return roles[shade];
}

static const char *sign_of_shade(enum flame_shade shade)
{
    if (shade == SHADE_GROWTH)
        return "+";
    return shade == SHADE_SHRINKAGE ? "-" : "";
}

static void draw_box(struct pen pen, const struct explorer *explorer, const struct flame_box *box)
{
    label_id label = tree_label(explorer_result(explorer)->tree, box->node);
    bool is_match = search_matches(explorer_search(explorer), label);
    enum role role = is_match ? ROLE_BOX_MATCH : role_of_shade(box->shade);
    const char *sign = sign_of_shade(box->shade);

    pen_clear(&pen, role);
    pen_target(&pen, pen_room(&pen), TARGET_NODE, box->node);
    if (pen_room(&pen) == 1) {
        pen_write(&pen, role, *sign ? sign : "|");
        return;
    }
    pen_write(&pen, role, "[");
    pen_right(&pen, role, "]");
    pen_write(&pen, role, sign);

    struct span caption =
        flame_caption(result_name(explorer_result(explorer), label), (size_t)pen_room(&pen));
    if (pen_room(&pen) >= SHORTEST_CAPTION || caption.length == 1)
        pen_print(&pen, role, "%.*s", (int)caption.length, caption.start);
}

/* It writes nothing for a level that is off the screen. */
static struct pen pen_in_level(const struct flame_state *state, struct canvas *canvas,
                               struct area area, uint32_t level, int column)
{
    struct pen pen = pen_at(canvas, area, (int)((int64_t)level - state->first_level));
    pen_skip(&pen, column);
    return pen;
}

static void draw_boxes(const struct flame_state *state, const struct explorer *explorer,
                       struct canvas *canvas, struct area area, struct flame_spot selection)
{
    ARRAY_EACH (box, state->flame.boxes) {
        int start = flame_column(state, box->start);
        struct pen row = pen_in_level(state, canvas, area, box->level, start);
        struct pen pen = pen_take_left(&row, flame_column(state, box->start + box->width) - start);
        pen.is_selected =
            selection.has_own_box && box == selection.box && !explorer_has_panel(explorer);
        if (pen_room(&pen) > 0)
            draw_box(pen, explorer, box);
    }
}

/* Leads from the last box on the selection's path down to the selection. */
static void draw_thread(const struct flame_state *state, struct canvas *canvas, struct area area,
                        struct flame_spot selection)
{
    uint32_t first = MAX(selection.box ? selection.box->level + 1 : 0, state->first_level);
    for (uint32_t level = first; level <= selection.level; level++) {
        struct pen pen = pen_in_level(state, canvas, area, level, selection.column);
        pen.is_selected = level == selection.level;
        pen_write(&pen, ROLE_STRONG, pen.is_selected ? "*" : ":");
    }
}

static void draw_legend(struct pen pen, const struct flame_state *state,
                        const struct explorer *explorer)
{
    const struct result *result = explorer_result(explorer);
    uint32_t end = state->first_level + state->height;
    if (state->flame.levels > end)
        pen_right(&pen, ROLE_FAINT, "  more below");
    if (state->first_level > 0)
        pen_right_print(&pen, ROLE_FAINT, "  %s above", format_count(state->first_level).text);
    if (result->query.is_inverted)
        pen_print(&pen, ROLE_PLAIN, "%ss below  ", meaning_of_rows(result).caller);
    if (trace_base(result->trace))
        pen_text(&pen, ROLE_PLAIN, "Width: growth plus shrinkage  ");

    ARRAY_EACH (key, state->flame.legend) {
        if (canvas_measure(pen.canvas, key->meaning, pen_room(&pen)) + 2 > pen_room(&pen))
            break;
        pen_print(&pen, role_of_shade(key->shade), " %s ", key->meaning);
        pen_skip(&pen, 1);
    }
}

static void draw_selection_line(struct pen pen, const struct explorer *explorer,
                                struct flame_spot selection)
{
    const struct result *result = explorer_result(explorer);
    node_id node = explorer_selected_row(explorer)->node;
    struct weights *weights = result_weights(result, result->metric);
    char *cost = flame_describe_cost(result, node);
    pen_print(&pen, ROLE_STRONG, "%s  ", cost);
    free(cost);

    const char *note = "";
    if (!selection.has_own_box && tree_weight(result->tree, weights, node).magnitude != 0)
        note = "* too narrow: Enter zooms";
    pen_function(&pen, explorer, ROLE_PLAIN, explorer_selected_label(explorer), note);
}

/* Keeps the selection on screen with a margin, and the boxes made for one level past the last. */
static void scroll(struct flame_state *state, struct explorer *explorer, struct area area)
{
    flame_refresh(state, explorer, area.width, state->height + 1);
    uint32_t level = flame_selected_level(state, explorer);
    uint32_t height = state->height;
    uint32_t margin = MIN(SCROLL_MARGIN, (height - 1) / 2);
    uint32_t first = CLAMP(state->first_level, MAX(level + margin + 1, height) - height,
                           MAX(level, margin) - margin);
    flame_refresh(state, explorer, area.width, first + height + 1);
    if (state->stamp != 0)
        state->first_level = MIN(first, MAX(MAX(state->flame.levels, level + 1), height) - height);
}

static const char *explain_emptiness(const struct explorer *explorer)
{
    if (!explorer_selected_row(explorer))
        return tree_explain_emptiness(explorer);
    return trace_base(explorer_result(explorer)->trace) ? "Nothing here changed in this metric."
                                                        : "Nothing here has a cost in this metric.";
}

void flame_update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    struct flame_state *state = component_state(explorer, &flame_view.component);
    detail_pane_take(explorer, &area);
    int height = MAX(area.height - (area.height >= 5) - (area.height >= 3), 1);
    tree_scroll_of(explorer)->page_height = height;
    state->height = (uint32_t)height;
    if (explorer_selected_row(explorer))
        scroll(state, explorer, area);
    explorer_prepare_search(explorer);
}

void flame_draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct flame_state *state = component_updated(explorer, &flame_view.component);
    detail_pane_draw(explorer, canvas, &area);
    struct pen legend = pen_at(canvas, area_inset(area_take_top(&area, area.height >= 5)), 0);
    struct pen line = pen_at(canvas, area_inset(area_take_bottom(&area, area.height >= 3)), 0);
    if (!explorer_selected_row(explorer) || state->flame.width == 0) {
        if (!explorer_selected_row(explorer) || state->stamp != 0)
            canvas_wrap(canvas, area_inset(area), ROLE_PLAIN, explain_emptiness(explorer));
        return;
    }

    struct flame_spot selection = flame_find_selection(state, explorer);
    draw_legend(legend, state, explorer);
    draw_boxes(state, explorer, canvas, area, selection);
    if (!selection.has_own_box)
        draw_thread(state, canvas, area, selection);
    draw_selection_line(line, explorer, selection);
}
