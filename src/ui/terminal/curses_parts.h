/* What the files that use ncurses share. */
#pragma once

#include "terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

struct look {
    attr_t attributes;
    short pair;
};

/* Returns whether there are colours. */
bool theme_start(void);
struct look theme_look(const struct cell *cell, bool has_colour);

/* Whether a space in this cell's look differs from an empty cell. */
bool theme_marks_blanks(const struct cell *cell);

void keyboard_start(void);
