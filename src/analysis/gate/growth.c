/* A limit on the fastest suspect. It has no use for a base: a leak is one however old it is. */
#include "parts.h"

#include "../suspects/courses.h"
#include "model/logs/breakdowns.h"

static enum gap_kind lack_of_course(const struct result *result, const struct recording *recording,
                                    const struct limit *limit)
{
    (void)limit;
    const struct trace *trace = result->trace;
    if (!trace_has(trace, HAS_LIVE_HEAP))
        return trace_duration(trace) == 0 && recording->logs.count > 0 &&
                       trace_metric_of_kind(trace, METRIC_LEAK) != NO_ID
                   ? GAP_TOO_SHORT
                   : GAP_NO_COURSE;
    if (recording->logs.count == 0 ||
        recording_own_metric(recording, series_heap_metric(trace)) == NO_ID)
        return GAP_NO_COURSE;

    /* A server may have workers that come and go. */
    struct time_range range = series_range_until(
        result->range, recording->is_one_of_several ? trace_duration(trace) : recording->duration);
    if (unit_is_time(&recording->axis) &&
        range.to - range.from < TREND_LEAST_SECONDS * NANOSECONDS_PER_SECOND)
        return GAP_TOO_SHORT;
    return breakdown_count(recording, range) < TREND_LEAST_SNAPSHOTS ? GAP_FEW_TREES : GAP_NONE;
}

/* What grew after the last tree may all be one line's. */
static bool may_hide_excess(const struct result *result, struct limit limit)
{
    instant longest_tail = 0;
    ARRAY_EACH (recording, result->trace->recordings)
        if (!recording->is_base)
            longest_tail =
                MAX(longest_tail, series_range_until(result->range, recording->duration).to -
                                      courses_known_range(result, recording).to);
    return (double)suspects_unplaced_growth(result) *
               (double)suspects_period(result->trace).length >
           (double)limit.amount * (double)longest_tail;
}

/* A moment's pace alone exceeds no limit. */
static int64_t proven_rate(const struct suspect *suspect, struct limit limit)
{
    bool is_brief = suspect->rate > limit.amount && suspect->steady_rate <= limit.amount;
    return is_brief ? suspect->steady_rate : suspect->rate;
}

/* Why the ranking, which found no more than `rate`, may have missed an excess. */
static enum gap_kind doubt_of_ranking(const struct result *result, struct limit limit,
                                      const struct suspects *suspects, int64_t rate)
{
    bool is_within = rate <= limit.amount;
    ARRAY_EACH (suspect, suspects->ranked)
        if (is_within && suspect->rate > limit.amount && !suspect->trend.has_clean_up)
            return GAP_BRIEF;
    if (suspects->doubtful_rate > limit.amount)
        return GAP_NOISY;
    return is_within && sparse_may_grow_faster(result, limit.amount) ? GAP_SPARSE : GAP_NONE;
}

struct judgement measure_growth(const struct result *result, struct limit limit,
                                bool allows_incomplete)
{
    struct judgement judgement = {
        .gap = gap_of_recordings(result, &limit, lack_of_course, allows_incomplete),
    };
    if (judgement.gap.kind == GAP_NONE && query_selects_nothing(result, result->metric))
        judgement.gap.kind = GAP_NO_MATCH;
    if (judgement.gap.kind == GAP_NONE && !allows_incomplete && may_hide_excess(result, limit))
        judgement.gap.kind = GAP_UNPLACED;

    /* A rate that rounds to nothing is still over a limit of 0. */
    suspects_rank(result, &judgement.suspects, NULL);
    if (judgement.suspects.growing_count > 0)
        judgement.net = judgement.change =
            MAX(proven_rate(judgement.suspects.ranked.items, limit), 1);
    if (judgement.gap.kind == GAP_NONE && !allows_incomplete)
        judgement.gap.kind = doubt_of_ranking(result, limit, &judgement.suspects, judgement.change);
    return judgement;
}
