/*
 * A screen as cells in memory. Everything draws here, in roles rather than colours, and only the
 * terminal turns it into output.
 */
#pragma once

#include "base/array.h"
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

struct area {
    int x;
    int y;
    int width;
    int height;
};

/* Each says what a target's item is. */
enum target_kind {
    TARGET_NONE,
    TARGET_KEY,      /* the key that a hint stands for */
    TARGET_VIEW,     /* an index of `views` */
    TARGET_METRIC,   /* a metric's id */
    TARGET_ITEM,     /* an index in the list that has the keys */
    TARGET_SWITCH,   /* the same, to switch on or off */
    TARGET_ROW,      /* a row of the outline */
    TARGET_ARROW,    /* the same, to open or close */
    TARGET_NODE,     /* a node of the tree */
    TARGET_CHART,    /* none: the timeline's chart, with its margin */
    TARGET_BACKDROP, /* none: the view, while a panel has the keys */
};

/* Something to click on. */
struct target {
    enum target_kind kind;
    uint32_t item;
    struct area area;
};

/* A zeroed canvas has no cells. */
struct canvas {
    int width;
    int height;
    bool is_ascii;
    struct cell *cells;
    int cursor_x; /* negative when the cursor is hidden */
    int cursor_y;
    ARRAY(struct target) targets; /* later ones cover earlier ones */
};

/* Gives the canvas this size and blanks it. */
void canvas_reset(struct canvas *canvas, int width, int height);
void canvas_copy(struct canvas *copy, const struct canvas *canvas);
void canvas_free(struct canvas *canvas);

static inline struct area canvas_area(const struct canvas *canvas)
{
    return (struct area){ .width = canvas->width, .height = canvas->height };
}

static inline bool area_contains(struct area area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

void canvas_target(struct canvas *canvas, struct area area, enum target_kind kind, uint32_t item);
struct target canvas_target_at(const struct canvas *canvas, int x, int y);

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

/* Makes a target of the next columns, as many as the pen has, without moving. */
void pen_target(const struct pen *pen, int columns, enum target_kind kind, uint32_t item);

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
