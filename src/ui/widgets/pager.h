/* Text to read, over the whole screen: the help, the warnings, a row's details. */
#pragma once

#include "../keys.h"
#include "base/array.h"
#include "canvas.h"

/* A margin, such as a key or an amount, and text that wraps beside it. */
struct pager_entry {
    char *margin;
    char *text;
    enum role role;
};

/* A zeroed pager is closed. */
struct pager {
    const char *title;
    ARRAY(struct pager_entry) entries;
    int margin_width;
    int first_row;
    int page;
    bool has_more; /* below the page */
};

void pager_open(struct pager *pager, const char *title, int margin_width);
void pager_close(struct pager *pager);

/* Without a margin (NULL), the text starts at the left edge. */
void pager_add(struct pager *pager, enum role role, const char *margin, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* False for an action that is no movement. */
bool pager_move(struct pager *pager, enum action action);

/* Due before drawing. */
void pager_fit(struct pager *pager, const struct canvas *canvas);
void pager_draw(const struct pager *pager, struct canvas *canvas);
