/*
 * Limits on the totals of the query's subtree, on its fastest suspect and on peak RSS. In a diff,
 * totals and RSS are judged by their change. A limit passes only if the trace measured what it asks
 * about.
 */
#pragma once

#include "analysis/reports/stacks.h"
#include "analysis/suspects/suspects.h"

enum {
    LIMIT_PERCENT_DECIMALS = 6,

    /* With less, a leak may have no shape yet. */
    TREND_LEAST_SECONDS = 1,
};

enum limit_kind {
    LIMIT_TOTAL,
    LIMIT_GROWTH,
    LIMIT_RSS,
};

struct limit {
    enum limit_kind kind;
    metric_id metric; /* of a total */
    bool is_relative;

    /* In the metric's unit, bytes in each suspects_period, bytes, or a percentage with
     * LIMIT_PERCENT_DECIMALS. */
    int64_t amount;
};

/* Why a figure may not be the truth. */
enum gap_kind {
    GAP_NONE,
    GAP_NO_TIMES,   /* there is a range, and the metric knows only the whole run */
    GAP_NO_EVENTS,  /* a recording is empty */
    GAP_NO_METRIC,  /* a newer or merged recording does not measure it */
    GAP_NO_BASE,    /* the base does not measure it, so the growth may also be less */
    GAP_BLIND_BASE, /* nor can it match the query, for lack of names or of such a track */
    GAP_NO_MATCH,   /* the query selects no stack of the newer trace */
    GAP_INCOMPLETE, /* a recording is cut off or damaged */
    GAP_SHORT,      /* some of the metric was not reported */
    GAP_NO_STACKS,  /* or has no stacks, and the query picks among stacks */
    GAP_UNSEEN,     /* the range has no snapshot */
    GAP_SPARSE,     /* or too few of a process that may have exceeded the limit */
    GAP_NO_TREE,    /* the query picks among stacks of another moment than the total's */
    GAP_NO_COURSE,  /* a recording does not follow the live heap over time */
    GAP_TOO_SHORT,  /* it does, but too briefly to show a trend */
    GAP_FEW_TREES,  /* or in too few snapshots that have stacks */
    GAP_UNPLACED,   /* after the last of those, the heap grew faster than the limit */
    GAP_NOISY,      /* or a line did, but by no more than sampling could have caused */
    GAP_BRIEF,      /* or only for the last moment */
    GAP_NO_RSS,     /* a recording lacks that counter */
    GAP_ONE_RSS,    /* or has it for only one of its processes */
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

    struct suspects suspects; /* of a limit on growth, whose `change` is the first one's rate */
};

struct judgement gate_judge(const struct result *result, struct limit limit,
                            bool allows_incomplete);
void judgement_free(struct judgement *judgement);

/* The stacks that add to a judgement's change, heaviest first. The caller frees them. */
ranked_stacks gate_stacks(const struct result *result, metric_id metric);
