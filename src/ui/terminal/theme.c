/*
 * Roles set a foreground that reads on light and dark backgrounds alike, or else both colours.
 * Without colour the attributes remain, and they are enough.
 */
#include "curses_parts.h"

#include <stdlib.h>

enum {
    DEFAULT = -1,
    RICH_WHITE = 231,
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
    [ROLE_SERIES_1] = { A_NORMAL, COLOR_CYAN, 32 },
    [ROLE_SERIES_2] = { A_NORMAL, COLOR_YELLOW, 172 },
    [ROLE_SERIES_3] = { A_NORMAL, COLOR_GREEN, 35 },
    [ROLE_SERIES_4] = { A_NORMAL, COLOR_MAGENTA, 133 },
    [ROLE_SERIES_5] = { A_NORMAL, COLOR_RED, 167 },
    [ROLE_WARNING] = { A_BOLD, COLOR_RED, 166 },
    [ROLE_GROWTH] = { A_NORMAL, COLOR_RED, 160 },
    [ROLE_SHRINKAGE] = { A_NORMAL, COLOR_BLUE, 33 },
    [ROLE_BOX_1] = { A_NORMAL, COLOR_BLACK, RICH_WHITE },
    [ROLE_BOX_2] = { A_NORMAL, COLOR_BLACK, RICH_WHITE },
    [ROLE_BOX_3] = { A_NORMAL, COLOR_WHITE, RICH_WHITE },
    [ROLE_BOX_4] = { A_NORMAL, COLOR_BLACK, RICH_WHITE },
    [ROLE_BOX_5] = { A_NORMAL, COLOR_WHITE, RICH_WHITE },
    [ROLE_BOX_6] = { A_NORMAL, COLOR_BLACK, RICH_WHITE },
    [ROLE_BOX_NEUTRAL] = { A_NORMAL, DEFAULT, RICH_WHITE },
    [ROLE_BOX_GROWTH] = { A_NORMAL, COLOR_WHITE, RICH_WHITE },
    [ROLE_BOX_SHRINKAGE] = { A_NORMAL, COLOR_WHITE, RICH_WHITE },
    [ROLE_BOX_MATCH] = { A_BOLD | A_UNDERLINE, COLOR_WHITE, RICH_WHITE },
};

/* Middle tones, so that a selected box stands out whether it turns white or black. */
static const struct background {
    short basic;
    short rich;
} backgrounds[ROLE_COUNT] = {
    [ROLE_BOX_1] = { COLOR_YELLOW, 130 },      [ROLE_BOX_2] = { COLOR_GREEN, 28 },
    [ROLE_BOX_3] = { COLOR_BLUE, 25 },         [ROLE_BOX_4] = { COLOR_CYAN, 30 },
    [ROLE_BOX_5] = { COLOR_RED, 95 },          [ROLE_BOX_6] = { COLOR_YELLOW, 61 },
    [ROLE_BOX_NEUTRAL] = { DEFAULT, 242 },     [ROLE_BOX_GROWTH] = { COLOR_RED, 160 },
    [ROLE_BOX_SHRINKAGE] = { COLOR_BLUE, 26 }, [ROLE_BOX_MATCH] = { COLOR_MAGENTA, 163 },
};

static void define_pair(short role)
{
    struct background background =
        role >= ROLE_BOX_1 ? backgrounds[role] : (struct background){ DEFAULT, DEFAULT };
    if (COLORS == 256)
        init_pair(role, styles[role].rich, background.rich);
    else
        init_pair(role, styles[role].basic, background.basic);
}

bool theme_start(void)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return false;

    for (int role = 1; role < ROLE_COUNT; role++)
        define_pair((short)role);
    return true;
}

struct look theme_look(const struct cell *cell, bool has_colour)
{
    const struct style *style = &styles[cell->role];
    if (cell->is_selected)
        return (struct look){ .attributes =
                                  A_REVERSE | (cell->role == ROLE_MATCH ? style->attributes : 0) };
    return (struct look){ style->attributes,
                          (short)(has_colour && style->rich != DEFAULT ? cell->role : 0) };
}

bool theme_marks_blanks(const struct cell *cell)
{
    return cell->is_selected || cell->role >= ROLE_BOX_1 ||
           (styles[cell->role].attributes & A_UNDERLINE);
}
