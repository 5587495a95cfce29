/* What the flame view's keys and its drawing share. */
#pragma once

#include "../shared_parts.h"
#include "analysis/reports/flame.h"

struct flame_state {
    uint32_t first_level; /* on screen */
    uint32_t height;

    /* The boxes, and what they were made for. */
    struct flame flame;
    struct id_map skipped; /* the start-up frames that get no level */
    stamp stamp;
    int columns;
    uint32_t levels;
};

/* Where the selection is. One without a box is shown as a thread that hangs from one that has. */
struct flame_spot {
    uint32_t level;
    const struct flame_box *box; /* its own, else its nearest ancestor's, else NULL */
    bool has_own_box;
    int column; /* where it starts */
};

/* Sees to it that the boxes are those of the query, for this width and at least this depth. */
void flame_refresh(struct flame_state *state, struct explorer *explorer, int columns,
                   uint32_t levels);

/* These two need a selection. */
uint32_t flame_selected_level(const struct flame_state *state, const struct explorer *explorer);
struct flame_spot flame_find_selection(const struct flame_state *state,
                                       const struct explorer *explorer);

/* The column in which a place of the flame lies. */
int flame_column(const struct flame_state *state, int64_t place);

/* A legend, the boxes around the selection, and a line on its cost. */
void flame_update(struct explorer *explorer, const struct canvas *canvas, struct area area);
void flame_draw(const struct explorer *explorer, struct canvas *canvas, struct area area);
