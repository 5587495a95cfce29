#include "analysis/accounts/meaning.h"

#include "analysis/time/time_range.h"

struct meaning meaning_of(const struct result *result, metric_id metric)
{
    const struct metric *description = &result->trace->metrics.items[metric];
    struct time_range range = result->range;
    struct meaning meaning = { .word = description->name };
    const char *qualifier = "";
    struct amount_text moment = { "" };

    /* Allocators' dumps have a count beside their bytes, and the two need different words. */
    bool is_bytes = unit_is_bytes(&description->unit);
    const char *live = is_bytes ? "live" : "live count";
    const char *growth = is_bytes ? "growth" : "count growth";

    if (description->kind == METRIC_LEAK && trace_is_early(result->trace))
        meaning.word = live; /* the rest of the file may free it */

    if (result->query.time && time_range_effect(result->trace, metric) == RANGE_SIFTS_OBJECTS) {
        meaning.word = "held, allocated";
    } else if (!description->is_timed) {
        qualifier = result->query.time ? " (whole run)" : "";
    } else if (range.from > 0 && description->kind != METRIC_SUM && !description->is_snapshot) {
        meaning.word = description->kind == METRIC_LEAK ? growth : "peak growth";
    } else if (result->query.time && description->kind == METRIC_LEAK) {
        meaning.word = live;
        qualifier = " at ";
        moment = format_with_unit(time_axis(result->trace), range.to);
    }
    snprintf(meaning.phrase, sizeof meaning.phrase, "%.100s%s%s", meaning.word, qualifier,
             moment.text);
    return meaning;
}

char *meaning_with_range(const struct result *result)
{
    struct meaning meaning = meaning_of(result, result->metric);
    if (!result->query.time || !text_equals(meaning.word, meaning.phrase))
        return string_copy(meaning.phrase);

    char *range = time_range_describe(result->trace, result->range);
    char *text = string_format("%s from %s", meaning.word, range);
    free(range);
    return text;
}

struct row_words meaning_of_rows(const struct result *result)
{
    if (result_metric(result)->is_held)
        return (struct row_words){ "TYPE", "holder", "held type", "HOLDER -> HELD" };
    return (struct row_words){ "FUNCTION", "caller", "callee", "CALLER -> CALLEE" };
}
