#include "parts.h"

#define STORED_HUNDRED_PERCENT INT64_C(100000000)

bool limit_is_exceeded(struct limit limit, int64_t change, int64_t before)
{
    if (!limit.is_relative)
        return change > limit.amount;
    return (long double)change * STORED_HUNDRED_PERCENT >
           (long double)limit.amount * (long double)amount_magnitude(before);
}

/* A whole run's total proves no excess in a part, nor does growth from a base that is too low. */
static bool can_exceed(struct gap gap)
{
    if (gap.kind == GAP_SHORT || gap.kind == GAP_NO_STACKS)
        return !gap.recording || !gap.recording->is_base;
    return gap.kind != GAP_NO_TIMES && gap.kind != GAP_NO_BASE && gap.kind != GAP_BLIND_BASE &&
           gap.kind != GAP_UNSEEN;
}

struct judgement gate_judge(const struct result *result, struct limit limit, bool allows_incomplete)
{
    static struct judgement (*const measures[])(const struct result *, struct limit, bool) = {
        [LIMIT_TOTAL] = measure_total,
        [LIMIT_GROWTH] = measure_growth,
        [LIMIT_RSS] = measure_rss,
    };
    struct judgement judgement = measures[limit.kind](result, limit, allows_incomplete);

    if (can_exceed(judgement.gap) && limit_is_exceeded(limit, judgement.change, judgement.before))
        judgement.outcome = OUTCOME_EXCEEDED;
    else
        judgement.outcome = judgement.gap.kind == GAP_NONE ? OUTCOME_WITHIN : OUTCOME_UNKNOWN;
    return judgement;
}

void judgement_free(struct judgement *judgement)
{
    suspects_free(&judgement->suspects);
}
