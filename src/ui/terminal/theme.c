/*
 * Roles set only the foreground, in colours that read on light and dark backgrounds alike.
 * Without colour the attributes remain, and they are enough.
 */
#include "curses_parts.h"

#include <stdlib.h>

enum {
    DEFAULT = -1
};

static const struct style {
    attr_t attributes;
    short basic; /* of eight colours */
    short rich;  /* of 256 */
} styles[ROLE_COUNT] = {
    [ROLE_PLAIN] = { A_NORMAL, DEFAULT, DEFAULT },
    [ROLE_FAINT] = { A_DIM, DEFAULT, DEFAULT },
    [ROLE_STRONG] = { A_BOLD, DEFAULT, DEFAULT },
    [ROLE_TITLE] = { A_BOLD, DEFAULT, DEFAULT },
    [ROLE_HEADING] = { A_UNDERLINE, DEFAULT, DEFAULT },
    [ROLE_CHOSEN] = { A_BOLD | A_UNDERLINE, COLOR_CYAN, 32 },
    [ROLE_KEY] = { A_BOLD, COLOR_CYAN, 32 },
    [ROLE_BAR] = { A_NORMAL, COLOR_CYAN, 32 },
    [ROLE_SOURCE] = { A_NORMAL, COLOR_GREEN, 29 },
    [ROLE_MATCH] = { A_BOLD | A_UNDERLINE, COLOR_MAGENTA, 163 },
    [ROLE_WARNING] = { A_BOLD, COLOR_RED, 166 },
    [ROLE_GROWTH] = { A_NORMAL, COLOR_RED, 160 },
    [ROLE_SHRINKAGE] = { A_NORMAL, COLOR_BLUE, 33 },
};

bool theme_start(void)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return false;

    for (int role = 1; role < ROLE_COUNT; role++)
        init_pair((short)role, (short)(COLORS == 256 ? styles[role].rich : styles[role].basic),
                  DEFAULT);
    return true;
}

struct look theme_look(const struct cell *cell, bool has_colour)
{
    const struct style *style = &styles[cell->role];
    if (cell->is_selected)
        return (struct look){ .attributes =
                                  A_REVERSE | (cell->role == ROLE_MATCH ? style->attributes : 0) };
    return (struct look){ style->attributes,
                          (short)(has_colour && style->basic != DEFAULT ? cell->role : 0) };
}
