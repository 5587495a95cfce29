/* Selection and scrolling for a list of known length. A zeroed list is at its start. */
#pragma once

#include "../keys.h"
#include "analysis/browsing/place.h"
#include "canvas.h"

struct list {
    size_t selected;
    size_t first; /* on screen */
    size_t end;   /* after the last on screen */
    size_t page;  /* the rows that fitted when it was last fitted */
};

/* False for an action that is no movement. ACTION_POINT leaves the selection to the caller. */
bool list_move(struct list *list, enum action action, size_t count);

/* Due before drawing: keeps the selection within the list and on screen. */
void list_fit(struct list *list, size_t count, int height);

void list_walk(struct list *list, struct place_walk *walk);

/* A pen for an item from `first` to `end`, which shows whether it is selected. It is a target. */
struct pen list_pen(const struct list *list, size_t item, struct canvas *canvas, struct area area);
