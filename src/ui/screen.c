/* The layout of the whole screen, and its bottom line. */
#include "dialogs/dialogs.h"
#include "header/header.h"
#include "hint_bar.h"

enum {
    MESSAGE_ROWS = 4
};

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
        hint_bar_draw(pen_at(canvas, area_inset(footer), 0), scope_in_charge(explorer),
                      explorer->result->trace);
}
