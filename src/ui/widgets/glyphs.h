/* Symbols and small charts, in Unicode or ASCII as the canvas says. Each glyph is one column. */
#pragma once

#include "canvas.h"

enum glyph {
    GLYPH_ELLIPSIS,
    GLYPH_OPEN,
    GLYPH_CLOSED,
    GLYPH_LEAF,
    GLYPH_BRANCH,
    GLYPH_LAST_BRANCH,
    GLYPH_FIRST_BRANCH,
    GLYPH_JOINT_ABOVE, /* a horizontal line that a branch meets */
    GLYPH_JOINT_BELOW,
    GLYPH_VERTICAL,
    GLYPH_HORIZONTAL,
    GLYPH_SHIFTED, /* the row's indentation is out of sight */
    GLYPH_CRUMB,
    GLYPH_TICK_LEFT,
    GLYPH_HEAVY_LINE,
    GLYPH_POINTER,
    GLYPH_POINT,
    GLYPH_FILL_SOLID,
    GLYPH_FILL_DARK,
    GLYPH_FILL_MEDIUM,
    GLYPH_FILL_LIGHT,
    GLYPH_FILL_CHECKED,
    GLYPH_FILL_STRIPED,
};

const char *glyph(const struct canvas *canvas, enum glyph glyph);

/* A cell filled from the bottom by 0 to 8 eighths. */
const char *glyph_level(const struct canvas *canvas, int eighths);

void pen_glyph(struct pen *pen, enum role role, enum glyph shape);

/* Fills the rest of the pen's stretch with a line. */
void pen_rule(struct pen *pen);

/* A bar in the next columns, filled to a share from 0 to 1. Any share above 0 shows. */
void pen_bar(struct pen *pen, enum role role, int columns, double share);

/* One column a value, scaled from 0 or the lowest value to the highest. */
void pen_sparkline(struct pen *pen, enum role role, const int64_t *values, size_t count);
