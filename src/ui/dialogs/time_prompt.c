/* Typing a range. The screen follows the text, and Enter adopts what it shows. */
#include "dialogs.h"

#include "analysis/accounts/meaning.h"
#include "analysis/time/time_range.h"

/* One time alone asks for the heap as it stood then, like --at. */
static struct query query_for(const struct explorer *explorer, const char *typed)
{
    const struct trace *trace = explorer->result->trace;
    struct span text = span_trim(span_of(typed));
    struct query query = query_copy(&explorer->adopted->query);
    string_replace(&query.time, text.length > 0 ? string_copy_span(text.start, text.length) : NULL);

    instant time;
    metric_id live = trace_metric_of_kind(trace, METRIC_LEAK);
    if (live != NO_ID && parse_amount(time_axis(trace), text, &time))
        query_look_at(&query, format_typed(time_axis(trace), time).text,
                      trace->metrics.items[live].name);
    return query;
}

static bool on_change(struct explorer *explorer, const char *typed)
{
    struct query query = query_for(explorer, typed);
    if (!prompt_preview(explorer, &query))
        return false;

    const struct result *result = explorer->result;
    char *meaning = meaning_with_range(result);
    if (result->query.time)
        prompt_note(&explorer->prompt, ROLE_FAINT, "Shows %s. Empty is the whole run.", meaning);
    else
        prompt_note(&explorer->prompt, ROLE_FAINT,
                    "FROM..TO with either end optional, or one time. The whole run is %s.",
                    format_with_unit(time_axis(result->trace), result->range.to).text);
    free(meaning);
    return true;
}

static void on_accept(struct explorer *explorer, const char *typed)
{
    (void)typed;
    const struct query *shown = &explorer->result->query;
    if (!text_equals(shown->time, explorer->adopted->query.time) ||
        !text_equals(shown->metric, explorer->adopted->query.metric))
        explorer_adopt_preview(explorer, false);
    prompt_abandon_preview(explorer);
}

void ask_for_time_range(struct explorer *explorer)
{
    static const struct prompt_kind kind = {
        .on_change = on_change,
        .on_accept = on_accept,
        .on_cancel = prompt_abandon_preview,
    };
    const struct result *result = explorer->result;
    if (trace_has(result->trace, HAS_TIMES | HAS_COUNTERS) ||
        time_range_effect(result->trace, result->metric) == RANGE_SIFTS_OBJECTS)
        prompt_open(&explorer->prompt, &kind, NULL,
                    "Time: ", explorer->adopted->query.time ? explorer->adopted->query.time : "");
    else
        explorer_tell(explorer, ROLE_PLAIN, "This trace does not say when things happened");
}
