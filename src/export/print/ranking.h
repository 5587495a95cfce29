/* The few costliest of millions, found without sorting them all. */
#pragma once

#include "base/array.h"

struct ranked {
    uint32_t id;
    int64_t magnitude;
};

/* The caller sets the limit, and frees `best`. */
struct ranking {
    size_t limit;
    int64_t bar; /* what a candidate must exceed */
    ARRAY(struct ranked) best;
};

/* Offer ids in rising order. The sign does not matter, and a cost of zero never ranks. */
void ranking_offer(struct ranking *ranking, uint32_t id, int64_t cost);

/* Leaves the best in order, the lower id first among equals. */
void ranking_settle(struct ranking *ranking);
