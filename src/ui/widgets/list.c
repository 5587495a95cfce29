#include "list.h"

bool list_move(struct list *list, enum action action, size_t count)
{
    size_t last = count > 0 ? count - 1 : 0;
    bool is_wheel = action == ACTION_SCROLL_UP || action == ACTION_SCROLL_DOWN;
    size_t page = CLAMP(list->page, 1, is_wheel ? WHEEL_ROWS : SIZE_MAX);
    switch (action) {
    case ACTION_UP:
        list->selected -= MIN(list->selected, 1);
        break;
    case ACTION_DOWN:
        list->selected++;
        break;
    case ACTION_PAGE_UP:
    case ACTION_SCROLL_UP:
        list->selected -= MIN(list->selected, page);
        list->first -= MIN(list->first, page);
        break;
    case ACTION_PAGE_DOWN:
    case ACTION_SCROLL_DOWN:
        list->selected += page;
        list->first += page;
        break;
    case ACTION_FIRST:
        list->selected = 0;
        break;
    case ACTION_LAST:
        list->selected = last;
        break;
    case ACTION_POINT:
        break;
    default:
        return false;
    }
    list->selected = MIN(list->selected, last);
    return true;
}

void list_fit(struct list *list, size_t count, int height)
{
    list->page = (size_t)MAX(height, 1);
    list->selected = MIN(list->selected, count > 0 ? count - 1 : 0);
    list->first = MIN(list->first, count - MIN(count, list->page));
    list->first = MIN(list->first, list->selected);
    if (list->selected >= list->first + list->page)
        list->first = list->selected + 1 - list->page;
    list->end = MIN(count, list->first + list->page);
}

void list_walk(struct list *list, struct place_walk *walk)
{
    list->selected = place_index(walk, "cursor", list->selected);
    list->first = place_index(walk, "first", list->first);
}

struct pen list_pen(const struct list *list, size_t item, struct canvas *canvas, struct area area)
{
    struct pen pen = pen_at(canvas, area, (int)(item - list->first));
    pen.is_selected = item == list->selected;
    pen_target(&pen, area.width, TARGET_ITEM, (uint32_t)item);
    return pen;
}
