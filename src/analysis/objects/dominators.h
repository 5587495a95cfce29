/*
 * An object dominates another if every path from the root to the other passes through it. Were it
 * collected, all that it dominates would go too.
 */
#pragma once

#include "base/progress.h"
#include "model/objects.h"

/* Numbers the reachable objects depth-first, from 0 for the root. */
typedef uint32_t rank_id;

struct dominators {
    uint32_t count;
    object_id *object; /* by rank */
    rank_id *nearest;  /* by rank; lower than the rank itself, and NO_ID for the root */
};

/* False when cancelled, with nothing left to free. */
bool dominators_find(struct dominators *dominators, const struct object_graph *graph,
                     const struct progress *progress);
void dominators_free(struct dominators *dominators);
