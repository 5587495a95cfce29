#include "analysis/meaning.h"

#include "analysis/time_range.h"
#include "model/held.h"

struct meaning meaning_of(const struct analysis *analysis, metric_id metric)
{
    const struct metric *description = &analysis->trace->metrics.items[metric];
    struct time_range range = analysis->range;
    struct meaning meaning = { .word = description->name };
    const char *qualifier = "";
    struct amount_text moment = { "" };

    if (analysis->query.time && metric_has_object_times(analysis->trace, metric)) {
        meaning.word = "held, allocated";
    } else if (!description->is_timed) {
        qualifier = analysis->query.time ? " (whole run)" : "";
    } else if (range.from > 0 && description->kind != METRIC_SUM && !description->is_snapshot) {
        meaning.word = description->kind == METRIC_LEAK ? "growth" : "peak growth";
    } else if (analysis->query.time && description->kind == METRIC_LEAK) {
        meaning.word = "live";
        qualifier = " at ";
        moment = format_with_unit(time_axis(analysis->trace), range.to);
    }
    snprintf(meaning.phrase, sizeof meaning.phrase, "%.100s%s%s", meaning.word, qualifier,
             moment.text);
    return meaning;
}

char *meaning_with_range(const struct analysis *analysis)
{
    struct meaning meaning = meaning_of(analysis, analysis->metric);
    if (!analysis->query.time || !text_equals(meaning.word, meaning.phrase))
        return string_copy(meaning.phrase);

    char *range = time_range_describe(analysis->trace, analysis->range);
    char *text = string_format("%s from %s", meaning.word, range);
    free(range);
    return text;
}

struct row_words meaning_of_rows(const struct analysis *analysis)
{
    const struct trace *trace = analysis->trace;
    if (trace_has_objects(trace) && analysis->metric == trace_find_metric(trace, METRIC_HELD))
        return (struct row_words){ "TYPE", "holder", "held type", "HOLDER -> HELD", true };
    return (struct row_words){ "FUNCTION", "caller", "callee", "CALLER -> CALLEE", false };
}
