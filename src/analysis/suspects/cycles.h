/*
 * Swings that dwarf growth, as a server has with its daily load. Nothing is kept for long, and half
 * a cycle looks like a leak or a clean-up, so each trough is compared with the last, and each
 * crest:
 *
 *     level    10   90   13   93   16   96   19   60    growing by 3 a cycle
 *     level    10   90   40  120   40  120   40   90    it has stopped
 */
#pragma once

#include "floor.h"

struct turns {
    double time[COURSE_SLICES];
    double level[COURSE_SLICES];
    size_t count; /* the entry after these is the turn that the course may be in */
};

struct cycles {
    const struct floor *floor;
    struct turns troughs;
    struct turns crests;
    double swing;    /* the deepest fall */
    double length;   /* of one cycle; 0 if there are too few, or they do not last to the end */
    bool is_regular; /* as a clock's are, and those of noise are not */
};

struct cycles cycles_of(const struct floor *floor);

/* Corrects the growth, if any, that was found without regard to cycles. */
struct growth cycles_correct(const struct cycles *cycles, struct growth growth);

/* Whether the last trough is as the one before, and no higher crest has come or is in the making.
 */
bool cycles_are_level(const struct cycles *cycles);
