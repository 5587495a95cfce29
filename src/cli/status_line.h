/* A line that is rewritten on standard error, while we are in the foreground of a terminal. */
#pragma once

#include <stdbool.h>

struct status_line {
    /* Another program writes there too. The line then takes the last row, and the rest scrolls. */
    bool is_shared;
    bool is_shown;
};

/* The text is ASCII. */
void status_line_show(struct status_line *line, const char *text);
void status_line_hide(struct status_line *line);
