/*
 * The explorer without a terminal. A key script is text in which a key that is no character stands
 * in angle brackets, named as the help names it:
 *
 *     screen_play(screen, "jj/parse<Enter>x<Ctrl-U>hide:load<Enter>");
 */
#pragma once

#include "ui/explorer.h"

struct screen {
    struct explorer *explorer;
    struct progress progress;
    struct canvas canvas;
    char *text; /* the cells, one line a row, without trailing blanks */
};

/* Takes over the result and draws it at 80 by 24. From here on no tmux is within reach. */
struct screen *screen_open(struct result *result);
struct screen *screen_of_folded(const char *folded);
struct screen *screen_of_file(const char *path);
struct screen *screen_of_demo(void);
void screen_close(struct screen *screen);

/* Updates and draws once, and leaves idle work undone. */
void screen_draw(struct screen *screen);

/* Each of these draws afterwards, and lets idle work finish. */
void screen_resize(struct screen *screen, int width, int height);
void screen_press(struct screen *screen, key_code key);
void screen_play(struct screen *screen, const char *script);

/* The selected row's path as --subtree takes it, or "". The caller frees it. */
char *screen_selection(const struct screen *screen);

#define assert_selected(screen, path) assert_owned_text(screen_selection(screen), path)
#define assert_shows(screen, part) assert_contains((screen)->text, part)
#define assert_lacks(screen, part)                                                                 \
    do {                                                                                           \
        if (strstr((screen)->text, part))                                                          \
            fail_msg("\"%s\" is in\n%s", part, (screen)->text);                                    \
    } while (0)

/*
 * Compares with tests/snapshots/NAME.txt, where a `>` before a row marks the selection.
 * `make snapshots` writes these files instead.
 */
void assert_snapshot(const struct screen *screen, const char *name);
