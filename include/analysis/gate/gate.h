/*
 * Limits on the totals of the query's subtree; in a diff, on their growth. A limit passes only if
 * the trace measured what it asks about.
 */
#pragma once

#include "analysis/reports/stacks.h"

enum {
    LIMIT_PERCENT_DECIMALS = 6
};

struct limit {
    metric_id metric;
    bool is_relative;
    int64_t amount; /* in the metric's unit, or a percentage with LIMIT_PERCENT_DECIMALS */
};

/* Why a figure may not be the truth. */
enum gap_kind {
    GAP_NONE,
    GAP_NO_TIMES,   /* there is a range, and the metric knows only the whole run */
    GAP_NO_EVENTS,  /* a recording is empty */
    GAP_NO_METRIC,  /* a newer or merged recording does not measure it */
    GAP_NO_BASE,    /* the base does not measure it, so the growth may also be less */
    GAP_NO_MATCH,   /* the query selects no stack of the newer trace */
    GAP_INCOMPLETE, /* a recording is cut off or damaged */
    GAP_NO_TREE,    /* the query picks among stacks of another moment than the total's */
};

struct gap {
    enum gap_kind kind;
    const struct recording *recording; /* NULL where the fault is not one file's */
};

/* In rising precedence: the outcome of several limits is the highest of theirs. */
enum outcome {
    OUTCOME_WITHIN,
    OUTCOME_UNKNOWN,
    OUTCOME_EXCEEDED, /* by what was measured, so there may be a gap too */
};

struct judgement {
    enum outcome outcome;
    struct gap gap;
    int64_t before; /* 0 without a base */
    int64_t change;

    /*
     * In a range that starts late, frees of older blocks would cancel a leak, so only the stacks
     * that grew count: with +103 in one and -139 in another, the change is 103 and the net -36.
     */
    bool counts_gains;
    int64_t net;
};

struct judgement gate_judge(const struct result *result, struct limit limit,
                            bool allows_incomplete);

/* The stacks that add to a judgement's change, heaviest first. The caller frees them. */
ranked_stacks gate_stacks(const struct result *result, metric_id metric);
