/* Something on the screen that has a state of its own, which the explorer only keeps for it. */
#pragma once

#include "analysis/browsing/place.h"

struct explorer;

struct component {
    const char *name;
    size_t state_size;
    void (*free_state)(void *state); /* frees what the state points to; optional */

    /* Names its share of the place, and any label that a cache still shows when stale; optional. */
    void (*walk)(void *state, struct place_walk *walk);
};

/* Zeroed at first. */
void *component_state(struct explorer *explorer, const struct component *component);

/* For drawing, after an update that has asked for the state. */
const void *component_updated(const struct explorer *explorer, const struct component *component);
