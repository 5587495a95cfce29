/* A limit on peak RSS. It is the process's, so rules and a focus take nothing from it. */
#include "parts.h"

#include "analysis/tracks/tracks.h"

/* Of a file that is not merged with others. 0 if it has no reading in the range. */
static int64_t peak_in_range(const struct result *result)
{
    const struct counter *rss = trace_find_counter(result->trace, COUNTER_RSS);
    struct counter_summary summary;
    if (!rss || rss->type == COUNTER_REAL || !unit_is_bytes(&rss->unit) ||
        !counter_summarize(rss, result->query.time ? result->range : WHOLE_RUN, &summary))
        return 0;
    return summary.highest.as_signed;
}

static enum gap_kind lack_of_rss(const struct result *result, const struct recording *recording,
                                 const struct limit *limit)
{
    (void)limit;
    bool is_alone = !recording->is_base && trace_merged_count(result->trace) == 1;
    return (is_alone ? peak_in_range(result) : recording->peak_rss) > 0 ? GAP_NONE : GAP_NO_RSS;
}

struct judgement measure_rss(const struct result *result, struct limit limit,
                             bool allows_incomplete)
{
    const struct trace *trace = result->trace;
    struct judgement judgement = {
        .gap = gap_of_recordings(result, &limit, lack_of_rss, allows_incomplete),
    };
    ARRAY_EACH (recording, trace->recordings) {
        if (recording->is_base && recording->peak_rss <= 0)
            judgement.gap = (struct gap){ GAP_NO_BASE, recording };
        else if (recording->is_base)
            judgement.before += MIN(recording->peak_rss, INT64_MAX - judgement.before);
    }

    ARRAY_EACH (recording, trace->recordings)
        if (judgement.gap.kind == GAP_NONE && recording->series.process_count > 1 &&
            !allows_incomplete)
            judgement.gap = (struct gap){ GAP_ONE_RSS, recording };

    /* Of joined files, only each one's peak in the whole run is kept. */
    if (result->query.time && trace->recordings.count > 1)
        judgement.gap = (struct gap){ .kind = GAP_NO_TIMES };

    int64_t peak = trace_merged_count(trace) == 1 ? peak_in_range(result) : tracks_peak_rss(result);
    judgement.net = judgement.change = MAX(peak, 0) - judgement.before;
    return judgement;
}
