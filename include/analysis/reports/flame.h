/*
 * The query's subtree as a flame graph: a box for each node, under its parent's, the heaviest on
 * the left. A box is as wide as its magnitude, so in a diff growth and shrinkage both take room.
 */
#pragma once

#include "analysis/reports/listing.h"

/* What a box is painted in. The first few are for the largest modules, or packages of Go. */
enum flame_shade {
    MODULE_SHADES = 6,
    SHADE_NEUTRAL = MODULE_SHADES, /* any other module; in a diff, changes that cancel out */
    SHADE_GROWTH,
    SHADE_SHRINKAGE,
    SHADE_COUNT,
};

/* Places are in the metric's unit, from 0 to the flame's width. */
struct flame_box {
    node_id node;
    uint32_t level; /* 0 at the top */
    int64_t start;
    int64_t width;
    enum flame_shade shade;
};

struct flame_key {
    char *meaning;
    enum flame_shade shade;
};

struct flame {
    ARRAY(struct flame_box) boxes; /* depth-first, so those of one level go from left to right */
    ARRAY(struct flame_key) legend;
    int64_t width;
    uint32_t levels;
    int64_t pruned; /* the total of what the limits left out */
    size_t pruned_branches;
};

/*
 * Nothing under a box that the limits leave out is visited. After a failure the flame holds the
 * boxes that were reached, and must still be freed.
 */
bool flame_make(struct flame *flame, const struct result *result, struct listing_limits limits,
                struct progress *progress, struct error *error);
void flame_free(struct flame *flame);

/* A place on a scale from 0 to `extent`. */
double flame_scale(const struct flame *flame, int64_t place, double extent);

/* A name for a box with room for so many letters: its parameters go first, and then its class. */
struct span flame_caption(const char *name, size_t room);

/* "4.10 kB, 12.5%", or in a diff "+50 B, from 100 B to 150 B". The caller frees it. */
char *flame_describe_cost(const struct result *result, node_id node);
