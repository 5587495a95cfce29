#include "pager.h"

#include <limits.h>

void pager_open(struct pager *pager, const char *title, int margin_width)
{
    pager_close(pager);
    *pager = (struct pager){ .title = title, .margin_width = margin_width, .page = 1 };
}

void pager_close(struct pager *pager)
{
    ARRAY_EACH (entry, pager->entries) {
        free(entry->margin);
        free(entry->text);
    }
    ARRAY_FREE(pager->entries);
    pager->title = NULL;
}

void pager_add(struct pager *pager, enum role role, const char *margin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(pager->entries, (struct pager_entry){ string_copy(margin),
                                                     string_vformat(format, arguments), role });
    va_end(arguments);
}

bool pager_move(struct pager *pager, enum action action)
{
    switch (action) {
    case ACTION_UP:
    case ACTION_PAGE_UP:
        pager->first_row = MAX(pager->first_row - (action == ACTION_UP ? 1 : pager->page), 0);
        return true;
    case ACTION_DOWN:
    case ACTION_PAGE_DOWN:
        pager->first_row += action == ACTION_DOWN ? 1 : pager->page;
        return true;
    case ACTION_SCROLL_UP:
        pager->first_row = MAX(pager->first_row - WHEEL_ROWS, 0);
        return true;
    case ACTION_SCROLL_DOWN:
        pager->first_row += WHEEL_ROWS;
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        pager->first_row = action == ACTION_FIRST ? 0 : INT_MAX / 2;
        return true;
    default:
        return false;
    }
}

/* Draws the rows that fall in the area, counting from `row`, and returns the row after the last. */
static int lay_out(const struct pager *pager, struct canvas *canvas, struct area area, int row)
{
    ARRAY_EACH (entry, pager->entries) {
        int indent = 1 + (entry->margin ? MIN(pager->margin_width, area.width / 2) : 0);
        const char *text = entry->text;
        do {
            struct pen pen = pen_at(canvas, area, row++);
            struct pen margin = pen_take_left(&pen, indent);
            pen_skip(&margin, 3);
            if (entry->margin && text == entry->text)
                pen_text(&margin, ROLE_KEY, entry->margin);
            text = pen_wrapped_row(&pen, entry->role, text, area.width - indent);
        } while (*text);
    }
    return row;
}

void pager_fit(struct pager *pager, const struct canvas *canvas)
{
    struct canvas no_rows = { .width = canvas->width, .is_ascii = canvas->is_ascii };
    int row_count = lay_out(pager, &no_rows, canvas_area(&no_rows), 0);
    int height = canvas->height - (canvas->height > 2) - (canvas->height > 1);
    pager->page = MAX(height, 1);
    pager->first_row = CLAMP(pager->first_row, 0, row_count - height);
    pager->has_more = pager->first_row + height < row_count;
}

void pager_draw(const struct pager *pager, struct canvas *canvas)
{
    struct area area = canvas_area(canvas);
    struct pen title = pen_at(canvas, area_take_top(&area, area.height > 2), 0);
    struct pen footer = pen_at(canvas, area_take_bottom(&area, area.height > 1), 0);
    lay_out(pager, canvas, area, -pager->first_row);

    pen_clear(&title, ROLE_TITLE);
    pen_print(&title, ROLE_TITLE, " %s", pager->title);
    pen_skip(&footer, 1);
    if (pager->has_more) {
        pen_target(&footer, sizeof "Space more", TARGET_KEY, ' ');
        pen_hint(&footer, "Space", "more");
    }
    pen_target(&footer, sizeof "Esc close", TARGET_KEY, PRESS_ESCAPE);
    pen_hint(&footer, "Esc", "close");
}
