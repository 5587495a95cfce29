/*
 * One column of costs as prefix sums over a call tree's slots, so that any subtree is weighed by
 * one subtraction. With main;load 5, main;load;grow 3 and main;save -2:
 *
 *     slot               0 load   1 grow   2 save   3
 *     total_before       0        5        8        6
 *     magnitude_before   0        5        8        10
 *
 * load has the slots [0, 2), so its total is 8 - 0. main has [0, 3): total 6, magnitude 10.
 */
#pragma once

#include "analysis/tree/call_tree.h"
#include "base/id_set.h"

/* With signed costs, +5 and -5 make a total of 0 but a magnitude of 10. */
struct weight {
    int64_t total;
    int64_t magnitude; /* the sum of the slots' absolute costs; 0 means there is nothing to show */
};

/* Costs by site, of which those with `hidden[site] & mask` do not count. */
struct site_column {
    const int64_t *costs;
    struct id_set costly; /* the sites whose cost is not zero: in a leak metric, few of them */
    const uint8_t *hidden;
    uint8_t mask;
};

struct weights {
    const struct call_tree *shape;
    int64_t *total_before;                 /* by slot, and one more: the sum of all earlier slots */
    int64_t *magnitude_before;             /* the same array unless a slot is negative */
    ARRAY(struct weight) of_inverted_node; /* a cache; unknown if the magnitude is below 0 */
};

struct weights *weights_new(const struct call_tree *shape, struct site_column column);

/* Takes over `by_slot`, which has a spare element at its end. */
struct weights *weights_from_slots(const struct call_tree *shape, int64_t *by_slot);
void weights_free(struct weights *weights);

static inline int64_t site_column_cost(struct site_column column, site_id site)
{
    return column.hidden[site] & column.mask ? 0 : column.costs[site];
}

static inline int64_t weights_of_slot(const struct weights *weights, slot_id slot)
{
    return weights->total_before[slot + 1] - weights->total_before[slot];
}

/* These two take a top-down node. */
struct weight weights_of_subtree(const struct weights *weights, node_id node);
int64_t weights_of_self(const struct weights *weights, node_id node);
