#include "mouse_reports.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/units.h"

#include <string.h>

enum {
    BUTTON_LEFT = 0,
    BUTTON_ANY_RELEASED = 3,
    BUTTON_LEFT_MOVED = 32,
    BUTTON_WHEEL_UP = 64,
    BUTTON_WHEEL_DOWN = 65,
    MODIFIER_BITS = 4 | 8 | 16,
    BYTE_OFFSET = 32,
    LARGEST_NUMBER = 9999,
};

#define DOUBLE_CLICK_PERIOD (400 * NANOSECONDS_PER_MILLISECOND)

void mouse_report_start(struct mouse_reports *reports, enum report_form form)
{
    reports->form = form;
    reports->count = 0;
    memset(reports->numbers, 0, sizeof reports->numbers);
}

static void note_press(struct mouse_reports *reports, struct user_input *press)
{
    int64_t now = clock_nanoseconds();
    press->is_second = !reports->press.is_second && reports->press.x == press->x &&
                       reports->press.y == press->y &&
                       now - reports->press_time < DOUBLE_CLICK_PERIOD;
    reports->press = *press;
    reports->press_time = now;
    reports->is_held = true;
}

static void finish(struct mouse_reports *reports, bool is_release, struct user_input *input)
{
    int button = reports->numbers[0] & ~MODIFIER_BITS;
    reports->form = REPORT_NONE;
    *input = (struct user_input){ .x = reports->numbers[1] - 1, .y = reports->numbers[2] - 1 };
    if (is_release || button == BUTTON_ANY_RELEASED) {
        input->key = reports->is_held ? MOUSE_RELEASE : 0;
        input->is_second = reports->press.is_second;
        reports->is_held = false;
    } else if (button == BUTTON_LEFT) {
        input->key = MOUSE_PRESS;
        note_press(reports, input);
    } else if (button == BUTTON_LEFT_MOVED && reports->is_held) {
        input->key = MOUSE_DRAG;
    } else if (button == BUTTON_WHEEL_UP || button == BUTTON_WHEEL_DOWN) {
        input->key = button == BUTTON_WHEEL_UP ? MOUSE_WHEEL_UP : MOUSE_WHEEL_DOWN;
    }
}

static bool take_sgr(struct mouse_reports *reports, int byte, struct user_input *input)
{
    int *number = &reports->numbers[reports->count];
    bool is_last = reports->count + 1 == COUNT_OF(reports->numbers);
    if (byte >= '0' && byte <= '9')
        *number = CLAMP(*number * 10 + byte - '0', -LARGEST_NUMBER, LARGEST_NUMBER);
    else if (byte == '-') /* some terminals follow a drag out of their window */
        *number = -LARGEST_NUMBER;
    else if (byte == ';')
        reports->count += !is_last;
    else if (byte == 'M' || byte == 'm')
        finish(reports, byte == 'm', input);
    else
        return false;
    return true;
}

/* A place that no byte can tell comes as 0. */
static bool take_byte(struct mouse_reports *reports, int byte, struct user_input *input)
{
    if (byte > UINT8_MAX)
        return false;
    reports->numbers[reports->count++] = byte == 0 ? LARGEST_NUMBER : byte - BYTE_OFFSET;
    if (reports->count == COUNT_OF(reports->numbers))
        finish(reports, false, input);
    return true;
}

bool mouse_report_take(struct mouse_reports *reports, int byte, struct user_input *input)
{
    bool is_taken = (reports->form == REPORT_SGR && take_sgr(reports, byte, input)) ||
                    (reports->form == REPORT_BYTES && take_byte(reports, byte, input));
    if (!is_taken)
        reports->form = REPORT_NONE;
    return is_taken;
}
