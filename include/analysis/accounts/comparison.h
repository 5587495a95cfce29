/*
 * The two sides of a diff. Everywhere else a cost is the change, after minus before. Without a base
 * there is nothing before, and the change is the cost itself.
 */
#pragma once

#include "analysis/engine/result.h"

enum side {
    SIDE_CHANGE,
    SIDE_BEFORE,
    SIDE_AFTER,
    SIDE_COUNT,
};

/* The visible costs of one side. They last as long as the result. */
struct weights *comparison_weights(const struct result *result, metric_id metric, enum side side);

/* A node's total on one side. */
int64_t comparison_total(const struct result *result, metric_id metric, enum side side,
                         node_id node);

/*
 * What percentages under a node refer to; in a diff, the base's side. Gains and losses both add to
 * it, lest they cancel: +103 and -139 are 43% and -57% of 242.
 */
int64_t comparison_whole(const struct result *result, metric_id metric, node_id node);

/* Words to follow result_whole: " gained and lost", or "" where it is the plain total. */
const char *comparison_whole_suffix(const struct result *result);

/* Whether a call path was recorded on both sides, whatever it cost there. */
enum fate {
    FATE_KEPT,
    FATE_NEW,
    FATE_GONE,
};

/* Weights in which each recorded stack of a side, before or after, counts as one. */
struct weights *comparison_stack_counts(const struct result *result, enum side side);
enum fate fate_of_counts(int64_t stacks_before, int64_t stacks_after);

/* A row of a diff. */
struct sides {
    int64_t before;
    int64_t after;
    enum fate fate;
};

/* In the chosen metric. There must be a base. */
struct sides comparison_sides(const struct result *result, node_id node);

/* "new", "gone" or "". */
const char *fate_name(enum fate fate);

/* Whether there is a base, and no visible stack under the query's top differs in this metric. */
bool comparison_is_even(const struct result *result, metric_id metric);

/* As format_amount, with a plus sign on growth in a diff. */
struct amount_text comparison_format(const struct result *result, metric_id metric, int64_t change);
