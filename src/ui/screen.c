/* The layout of the whole screen, and its bottom line. */
#include "dialogs/dialogs.h"
#include "header.h"

#include "analysis/counters.h"

enum {
    MESSAGE_ROWS = 4
};

static int hint_columns(const struct canvas *canvas, const struct binding *binding)
{
    return canvas_measure(canvas, key_label(binding->keys[0]).text, canvas->width) + 1 +
           canvas_measure(canvas, binding->hint, canvas->width) + 2;
}

static void draw_hint(struct pen *pen, const struct binding *binding)
{
    if (hint_columns(pen->canvas, binding) >
        pen_room(pen) + (binding->action == ACTION_QUIT ? 2 : 0))
        return;
    pen_hint(pen, key_label(binding->keys[0]).text, binding->hint);
}

static bool is_way_out(const struct binding *binding)
{
    return binding->action == ACTION_HELP || binding->action == ACTION_QUIT;
}

static bool needs_stacks(const struct binding *binding)
{
    enum action action = binding->action;
    return binding->scope != SCOPE_RULES && binding->scope != SCOPE_TRACKS &&
           action != ACTION_MARK && action != ACTION_PEAK && action != ACTION_ZOOM_IN &&
           action != ACTION_WRITE;
}

/* One kind of rule is hinted at: the leak rule, wherever it has something to act on. */
static bool has_hint(const struct binding *binding, const struct trace *trace)
{
    if (counters_stand_alone(trace) && needs_stacks(binding))
        return false;
    bool has_leaks = trace_metric_of_kind(trace, METRIC_LEAK) != NO_ID;
    return binding->hint && binding->action != (has_leaks ? ACTION_HIDE_RULE : ACTION_LEAK_RULE);
}

/* The scope's own hints come first; help and quit show however little room there is. */
static void draw_hints(struct pen pen, enum scope scope, const struct trace *trace)
{
    int reserved = 0;
    for (const struct binding *binding = bindings; binding->action != ACTION_NONE; binding++)
        reserved += is_way_out(binding) ? hint_columns(pen.canvas, binding) : 0;

    struct pen others = pen;
    pen_take_right(&others, reserved - 2);
    const enum scope scopes[] = { scope, SCOPE_ANYWHERE };
    for (size_t i = 0; i < (scope == SCOPE_RULES || scope == SCOPE_TRACKS ? 1 : COUNT_OF(scopes));
         i++)
        for (const struct binding *binding = bindings; binding->action != ACTION_NONE; binding++)
            if (binding->scope == scopes[i] && has_hint(binding, trace) && !is_way_out(binding) &&
                (i == 0 || !key_is_bound_in(scope, binding->keys[0])))
                draw_hint(&others, binding);

    pen_skip(&pen, others.x - pen.x);
    for (const struct binding *binding = bindings; binding->action != ACTION_NONE; binding++)
        if (is_way_out(binding))
            draw_hint(&pen, binding);
}

/* Covers as many of the area's last rows as the text needs, so that nothing else moves. */
static void draw_overlay(struct canvas *canvas, struct area area, enum role role, const char *text)
{
    int rows = canvas_rows_needed(canvas, text, area_inset(area).width, MESSAGE_ROWS);
    area = area_take_bottom(&area, rows);
    for (int row = 0; row < area.height; row++) {
        struct pen pen = pen_at(canvas, area, row);
        pen_clear(&pen, ROLE_PLAIN);
    }
    canvas_wrap(canvas, area_inset(area), role, text);
}

static void draw_prompt(struct explorer *explorer, struct canvas *canvas, struct area screen)
{
    const struct prompt *prompt = &explorer->prompt;
    struct area line = area_take_bottom(&screen, 1);
    struct pen pen = pen_at(canvas, line, 0);
    pen_clear(&pen, ROLE_PLAIN);
    pen = pen_at(canvas, area_inset(line), 0);
    pen_text(&pen, ROLE_STRONG, prompt->label);
    line_editor_draw(&prompt->editor, pen);
    if (prompt->has_unreported_change)
        explorer_request_idle_work(explorer, prompt_report_change);

    if (explorer->message)
        draw_overlay(canvas, screen, explorer->message_role, explorer->message);
    else if (prompt->note)
        draw_overlay(canvas, screen, prompt->note_role, prompt->note);
}

void explorer_draw(struct explorer *explorer, struct canvas *canvas)
{
    const struct area screen = canvas_area(canvas);
    explorer->idle_work = NULL;
    if (explorer->pager.title) {
        pager_draw(&explorer->pager, canvas, screen);
        return;
    }

    struct area body = screen;
    struct area footer = area_take_bottom(&body, screen.height >= 3);
    header_draw(explorer, canvas, &body);
    if (explorer->panel.is_open)
        panel_draw(explorer, canvas, &body);
    else if (explorer->source.is_open)
        source_pane_draw(explorer, canvas, area_take_bottom(&body, body.height / 2));
    explorer->view->draw(explorer, canvas, body);

    if (explorer->prompt.kind)
        draw_prompt(explorer, canvas, screen);
    else if (explorer->message)
        draw_overlay(canvas, screen, explorer->message_role, explorer->message);
    else
        draw_hints(pen_at(canvas, area_inset(footer), 0), scope_in_charge(explorer),
                   explorer->analysis->trace);
}
