/* The layout of the whole screen, and its bottom line. */
#include "dialogs/dialogs.h"
#include "header/header.h"

enum {
    MESSAGE_ROWS = 4
};

/* Covers as many of the area's last rows as the text needs, so that nothing else moves. */
static void draw_overlay(struct canvas *canvas, struct area area, enum role role, const char *text)
{
    int rows = canvas_rows_needed(canvas, text, area_inset(area).width, MESSAGE_ROWS);
    area = area_take_bottom(&area, rows);
    canvas_target(canvas, area, TARGET_NONE, 0);
    for (int row = 0; row < area.height; row++) {
        struct pen pen = pen_at(canvas, area, row);
        pen_clear(&pen, ROLE_PLAIN);
    }
    canvas_wrap(canvas, area_inset(area), role, text);
}

static void draw_prompt(const struct explorer *explorer, struct canvas *canvas, struct area screen)
{
    const struct prompt *prompt = &explorer->prompt;
    struct area line = area_take_bottom(&screen, 1);
    struct pen pen = pen_at(canvas, line, 0);
    pen_clear(&pen, ROLE_PLAIN);
    pen = pen_at(canvas, area_inset(line), 0);
    pen_text(&pen, ROLE_STRONG, prompt->label);
    line_editor_draw(&prompt->editor, pen);

    if (explorer->message)
        draw_overlay(canvas, screen, explorer->message_role, explorer->message);
    else if (prompt->note)
        draw_overlay(canvas, screen, prompt->note_role, prompt->note);
}

struct layout {
    struct area view;
    struct area pane; /* of the source, or the rows of a panel */
    struct area caption;
    struct area titles;
};

static struct area body_of(const struct canvas *canvas)
{
    return (struct area){ .width = canvas->width,
                          .height = canvas->height - (canvas->height >= 3) };
}

/* Of what the header leaves. */
static struct layout lay_out(const struct explorer *explorer, struct area area)
{
    struct layout layout = { .view = area };
    if (explorer->panel) {
        size_t rows = explorer->panel->wanted_rows(explorer) + 2;
        layout.pane = area_take_bottom(&layout.view, (int)MIN(rows, (size_t)(area.height + 1) / 2));
        layout.caption = area_take_top(&layout.pane, layout.pane.height > 2);
        layout.titles = area_take_top(&layout.pane, layout.pane.height > 1);
    } else if (explorer->shows_source) {
        layout.pane = area_take_bottom(&layout.view, area.height / 2);
    }
    return layout;
}

void explorer_update(struct explorer *explorer, const struct canvas *canvas)
{
    explorer->idle_work = NULL;
    if (explorer->pager.title) {
        pager_fit(&explorer->pager, canvas);
        return;
    }

    struct area body = body_of(canvas);
    header_update(explorer, canvas, &body);
    struct layout layout = lay_out(explorer, body);
    if (!explorer_view_waits(explorer))
        explorer->view->update(explorer, canvas, layout.view);
    if (explorer->panel)
        explorer->panel->update(explorer, layout.pane.height);
    else if (explorer->shows_source)
        source_pane_update(explorer);
    if (explorer->prompt.kind && explorer->prompt.has_unreported_change)
        explorer_request_idle_work(explorer, prompt_report_change);
}

void explorer_draw(const struct explorer *explorer, struct canvas *canvas)
{
    if (explorer->pager.title) {
        pager_draw(&explorer->pager, canvas);
        return;
    }

    const struct area screen = canvas_area(canvas);
    struct area body = body_of(canvas);
    struct pen footer = pen_at(canvas, area_inset(screen), body.height);
    header_draw(explorer, canvas, &body);
    struct layout layout = lay_out(explorer, body);
    if (explorer_view_waits(explorer))
        canvas_wrap(canvas, area_inset(layout.view), ROLE_PLAIN,
                    "This view waits until all is read.");
    else
        explorer->view->draw(explorer, canvas, layout.view);
    if (explorer->panel)
        canvas_target(canvas, layout.view, TARGET_BACKDROP, 0);
    if (explorer->panel)
        explorer->panel->draw(explorer, pen_at(canvas, layout.caption, 0),
                              pen_at(canvas, layout.titles, 0), layout.pane);
    else if (explorer->shows_source)
        source_pane_draw(explorer, canvas, layout.pane);

    if (explorer->prompt.kind)
        draw_prompt(explorer, canvas, screen);
    else if (explorer->message)
        draw_overlay(canvas, screen, explorer->message_role, explorer->message);
    else
        hint_bar_draw(explorer, footer);
}
