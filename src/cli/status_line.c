#include "status_line.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define CLEAR_RIGHT "\033[K"
#define CLEAR_BELOW "\033[J"
#define MAKE_ROOM_BELOW "\033D\033[A" /* the cursor keeps its column */
#define SCROLL_ALL_ROWS "\033[r"

/* A program that reads single keys draws the screen itself. */
static bool is_free_to_draw(struct winsize *size)
{
    struct termios modes;
    const char *kind = getenv("TERM");
    return kind && !text_equals(kind, "dumb") && tcgetpgrp(STDERR_FILENO) == getpgrp() &&
           tcgetattr(STDERR_FILENO, &modes) == 0 && (modes.c_lflag & ICANON) &&
           ioctl(STDERR_FILENO, TIOCGWINSZ, size) == 0 && size->ws_row > 2 && size->ws_col > 1;
}

/* Each change is one write, which another program's output cannot split. */
void status_line_show(struct status_line *line, const char *text)
{
    struct winsize size;
    if (!is_free_to_draw(&size)) {
        status_line_hide(line);
        return;
    }

    if (line->is_shared)
        fprintf(stderr,
                "%s" SAVE_CURSOR
                "\033[1;%dr\033[%d;1H\033[0;7m%.*s\033[m" CLEAR_RIGHT RESTORE_CURSOR,
                line->is_shown ? "" : MAKE_ROOM_BELOW, size.ws_row - 1, size.ws_row,
                size.ws_col - 1, text);
    else
        fprintf(stderr, "\r%.*s" CLEAR_RIGHT, size.ws_col - 1, text);
    line->is_shown = true;
}

void status_line_hide(struct status_line *line)
{
    if (line->is_shown)
        fputs(line->is_shared ? SAVE_CURSOR SCROLL_ALL_ROWS RESTORE_CURSOR CLEAR_BELOW
                              : "\r" CLEAR_RIGHT,
              stderr);
    line->is_shown = false;
}
