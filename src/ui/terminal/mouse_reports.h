/*
 * What a terminal says about the mouse. An SGR report is `ESC [ < 0;300;5 M` for a press in column
 * 300, and ends in `m` for a release. A terminal without those sends `ESC [ M` and three bytes,
 * each 32 more than its number. ncurses would read only the kind that terminfo names.
 */
#pragma once

#include "../keys.h"

/* Presses, movement while a button is held, and SGR reports. */
#define MOUSE_REPORTS_ON "\033[?1000h\033[?1002h\033[?1006h"
#define MOUSE_REPORTS_OFF "\033[?1002l\033[?1000l\033[?1006l"

#define MOUSE_SGR_START "\033[<"
#define MOUSE_BYTES_START "\033[M"

enum report_form {
    REPORT_NONE,
    REPORT_SGR,
    REPORT_BYTES,
};

/* On a slow link a report may come in pieces, so this keeps what it has. Zeroed at first. */
struct mouse_reports {
    enum report_form form; /* of the one that is being read */
    int numbers[3];        /* button, column, row */
    size_t count;          /* of those that are complete */

    bool is_held;
    struct user_input press; /* the last one */
    int64_t press_time;
};

void mouse_report_start(struct mouse_reports *reports, enum report_form form);

/*
 * False if the byte is no part of a report. The input, which must be zeroed, gets a key at the end
 * of a report that concerns the left button or the wheel.
 */
bool mouse_report_take(struct mouse_reports *reports, int byte, struct user_input *input);
