/*
 * A screen as cells in memory. Everything draws here, in roles rather than colours, and only the
 * terminal turns it into output.
 */
#pragma once

#include "base/memory.h"
#include "base/text.h"

enum role {
    ROLE_PLAIN,
    ROLE_FAINT,
    ROLE_STRONG,
    ROLE_TITLE,
    ROLE_HEADING,
    ROLE_CHOSEN, /* the current one of several tabs */
    ROLE_KEY,
    ROLE_BAR,
    ROLE_SOURCE,
    ROLE_MATCH,
    ROLE_WARNING,
    ROLE_SERIES_1, /* the bands of a chart */
    ROLE_SERIES_2,
    ROLE_SERIES_3,
    ROLE_SERIES_4,
    ROLE_SERIES_5,
    ROLE_GROWTH,
    ROLE_SHRINKAGE,
    ROLE_BOX_1, /* flame graph boxes and lane tiles, which alone have a background */
    ROLE_BOX_2,
    ROLE_BOX_3,
    ROLE_BOX_4,
    ROLE_BOX_5,
    ROLE_BOX_6,
    ROLE_BOX_NEUTRAL,
    ROLE_BOX_GROWTH,
    ROLE_BOX_SHRINKAGE,
    ROLE_BOX_MATCH,
    ROLE_COUNT,
};

struct cell {
    uint32_t character; /* 0 in the right half of a wide character */
    uint32_t accent;    /* a combining mark, or 0 */
    enum role role;
    bool is_selected;
};

/* A zeroed canvas has no cells. */
struct canvas {
    int width;
    int height;
    bool is_ascii;
    struct cell *cells;
    int cursor_x; /* negative when the cursor is hidden */
    int cursor_y;
};

struct area {
    int x;
    int y;
    int width;
    int height;
};

/* Gives the canvas this size and blanks it. */
void canvas_reset(struct canvas *canvas, int width, int height);
void canvas_copy(struct canvas *copy, const struct canvas *canvas);
void canvas_free(struct canvas *canvas);

static inline struct area canvas_area(const struct canvas *canvas)
{
    return (struct area){ .width = canvas->width, .height = canvas->height };
}

/* The columns that a pen would take for the text; anything past `limit` counts as limit + 1. */
int canvas_measure(const struct canvas *canvas, const char *text, int limit);

/* Cut rows off an area, as many as it has, and return them. */
struct area area_take_top(struct area *area, int rows);
struct area area_take_bottom(struct area *area, int rows);

/* Without a column on either side. */
struct area area_inset(struct area area);

/* Writes along one row, from x up to `end`. Nothing it does can leave that stretch. */
struct pen {
    struct canvas *canvas;
    int x;
    int y;
    int end;
    bool is_selected;
};

/* A pen for a row that the area lacks writes nothing. */
struct pen pen_at(struct canvas *canvas, struct area area, int row);

static inline int pen_room(const struct pen *pen)
{
    return pen->end - pen->x;
}

/* Cut columns off a pen's stretch, as many as it has, and return a pen for them. */
struct pen pen_take_left(struct pen *pen, int columns);
struct pen pen_take_right(struct pen *pen, int columns);

/* Blanks the pen's stretch without moving. */
void pen_clear(const struct pen *pen, enum role role);
void pen_skip(struct pen *pen, int columns);

/* Writes what fits and returns the rest. Control characters show as ^X or a question mark. */
const char *pen_write(struct pen *pen, enum role role, const char *text);

/* These end in an ellipsis where the text does not fit. */
void pen_text(struct pen *pen, enum role role, const char *text);
void pen_print(struct pen *pen, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);

/* As pen_text, with a part of the text in ROLE_MATCH. */
void pen_highlighted(struct pen *pen, enum role role, const char *text, struct span match);

/* A key and what it does, with a gap after them. */
void pen_hint(struct pen *pen, const char *key, const char *effect);

/* In the next columns, aligned right or left. */
void pen_column(struct pen *pen, enum role role, int columns, const char *text);
void pen_left_column(struct pen *pen, enum role role, int columns, const char *text);

/* At the right end, which then is no longer the pen's. */
void pen_right(struct pen *pen, enum role role, const char *text);
void pen_right_print(struct pen *pen, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);

/* Wrapping breaks at spaces where it can. This writes one row of `width` and returns the rest. */
const char *pen_wrapped_row(struct pen *pen, enum role role, const char *text, int width);
int canvas_rows_needed(const struct canvas *canvas, const char *text, int width, int limit);
void canvas_wrap(struct canvas *canvas, struct area area, enum role role, const char *text);
