#include "mouse.h"

#include "explorer.h"
#include "views/timeline/timeline_view.h"

/* From a press until the next one, or a key. */
struct mouse {
    struct target pressed;
    int press_x;
    bool has_dragged;
};

static struct mouse *mouse_of(struct explorer *explorer)
{
    static const struct component component = { "mouse", .state_size = sizeof(struct mouse) };
    return component_state(explorer, &component);
}

bool explorer_move_in_list(struct explorer *explorer, struct list *list, enum action action,
                           size_t count)
{
    if (action == ACTION_POINT)
        list->selected = mouse_of(explorer)->pressed.item;
    return list_move(list, action, count);
}

/* Keys or a renewal may have outdated the ids on the last screen, so a sketch is asked instead. */
static struct target find_target(struct explorer *explorer, struct user_input input,
                                 const struct canvas *canvas)
{
    struct canvas sketch = { .is_ascii = canvas->is_ascii };
    canvas_reset(&sketch, canvas->width, canvas->height);
    explorer_update(explorer, &sketch);
    explorer_draw(explorer, &sketch);
    struct target target = canvas_target_at(&sketch, input.x, input.y);
    canvas_free(&sketch);
    return progress_is_cancelled(explorer->progress) ? (struct target){ 0 } : target;
}

static bool is_selectable(struct target target)
{
    return target.kind == TARGET_ITEM || target.kind == TARGET_ROW || target.kind == TARGET_NODE;
}

static void press(struct explorer *explorer, struct target target, int x)
{
    *mouse_of(explorer) = (struct mouse){ .pressed = target, .press_x = x };
    explorer->live.has_moved = true;
    string_replace(&explorer->message, NULL);
    switch (target.kind) {
    case TARGET_ITEM:
    case TARGET_SWITCH:
        explorer_handle_key(explorer, MOUSE_PRESS);
        if (target.kind == TARGET_SWITCH)
            explorer_handle_key(explorer, ' ');
        break;
    case TARGET_ROW:
    case TARGET_ARROW:
        tree_rows_point(explorer, target.item);
        if (target.kind == TARGET_ARROW)
            tree_on_action(explorer, ACTION_TOGGLE);
        break;
    case TARGET_NODE:
        explorer_select_in_passing(explorer, target.item);
        break;
    case TARGET_CHART:
        timeline_point(explorer, x - target.area.x);
        break;
    case TARGET_VIEW:
        /* As with the keys, the view first gets to finish what it has put off. */
        explorer->view->on_action(explorer, ACTION_NEXT_VIEW);
        explorer_enter_view(explorer, views[target.item]);
        break;
    case TARGET_METRIC:
        explorer->view->on_action(explorer, ACTION_METRIC);
        explorer_choose_metric(explorer, target.item);
        break;
    case TARGET_BACKDROP:
        explorer->panel = NULL;
        break;
    case TARGET_KEY:
    case TARGET_NONE:
        break;
    }
}

/* A hand that slips up or down during a click does not make a range of it. */
static void drag(struct explorer *explorer, int x)
{
    struct mouse *mouse = mouse_of(explorer);
    int left = mouse->pressed.area.x;
    mouse->has_dragged |= x != mouse->press_x;
    if (mouse->pressed.kind == TARGET_CHART && mouse->has_dragged) {
        explorer->live.has_moved = true;
        timeline_drag(explorer, mouse->press_x - left, x - left);
    }
}

/* What may leave the terminal waits for the release, or the next program would get its report. */
static void release(struct explorer *explorer, struct user_input input)
{
    struct target target = mouse_of(explorer)->pressed;
    if (target.kind == TARGET_KEY && area_contains(target.area, input.x, input.y))
        explorer_handle_key(explorer, target.item);
    else if (is_selectable(target) && input.is_second)
        explorer_handle_key(explorer, PRESS_ENTER);
}

void explorer_handle_input(struct explorer *explorer, struct user_input input,
                           const struct canvas *canvas)
{
    if (key_is_mouse(input.key) && explorer->prompt.kind)
        return;

    if (input.key == MOUSE_PRESS) {
        /* The first click of two may have scrolled its row away from the pointer. */
        if (!input.is_second || !is_selectable(mouse_of(explorer)->pressed))
            press(explorer, find_target(explorer, input, canvas), input.x);
    } else if (input.key == MOUSE_DRAG) {
        drag(explorer, input.x);
    } else if (input.key == MOUSE_RELEASE) {
        release(explorer, input);
    } else {
        *mouse_of(explorer) = (struct mouse){ 0 };
        explorer_handle_key(explorer, input.key);
    }
}
