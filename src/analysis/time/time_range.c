#include "analysis/time/time_range.h"

#include "model/logs/breakdowns.h"

#include <string.h>

const struct unit *time_axis(const struct trace *trace)
{
    return &trace_subject(trace)->axis;
}

enum range_effect time_range_effect(const struct trace *trace, metric_id metric)
{
    if (trace->metrics.items[metric].is_held && trace_has(trace, HAS_OBJECT_TIMES))
        return RANGE_SIFTS_OBJECTS;
    if (trace->metrics.items[metric].is_timed)
        return RANGE_LIMITS_COSTS;
    return trace_has(trace, HAS_COUNTERS) && !trace_has(trace, HAS_TIMES) ? RANGE_LIMITS_COUNTERS
                                                                          : RANGE_REFUSED;
}

bool time_require_metric(const struct trace *trace, metric_id metric, struct error *error)
{
    const char *name = trace->metrics.items[metric].name;
    if (trace->metrics.items[metric].is_timed)
        return true;
    ARRAY_EACH (other, trace->metrics)
        if (other->is_timed)
            return error_set(error, "the metric '%s' has no times in this trace: choose '%s'", name,
                             other->name);
    return error_set(
        error,
        "the metric '%s' has no times in this trace, so it takes no range and has no timeline",
        name);
}

bool time_range_is_unseen(const struct trace *trace, metric_id metric, struct time_range range)
{
    if (time_range_effect(trace, metric) != RANGE_LIMITS_COSTS ||
        trace->metrics.items[metric].is_snapshot)
        return false;

    bool is_newer_seen = false;
    bool is_base_seen = !trace_base(trace);
    ARRAY_EACH (recording, trace->recordings)
        *(recording->is_base ? &is_base_seen : &is_newer_seen) |=
            breakdown_count(recording, range) > 0;
    return !is_newer_seen || !is_base_seen;
}

struct time_range time_whole_run(const struct trace *trace)
{
    return (struct time_range){ 0, trace_duration(trace) };
}

/* An end that is left out keeps its value. */
static bool parse_end(const struct unit *axis, struct span text, instant *end)
{
    text = span_trim(text);
    return text.length == 0 || parse_amount(axis, text, end);
}

static bool parse_ends(const struct unit *axis, const char *text, struct time_range *range)
{
    const char *dots = strstr(text, "..");
    *range = WHOLE_RUN;
    return dots && dots[2] != '.' && parse_end(axis, span_between(text, dots), &range->from) &&
           parse_end(axis, span_of(dots + 2), &range->to);
}

/* NULL for a good range. */
static const char *fault_of(const struct trace *trace, const char *text, struct time_range *range)
{
    if (!parse_ends(time_axis(trace), text, range))
        return unit_is_time(time_axis(trace))
                   ? "is unreadable: write FROM..TO, such as 500ms..2s, 1.5m.. or ..10"
                   : "is unreadable: write FROM..TO, such as 500..2k, 1.5M.. or ..10";
    if (range->from > range->to)
        return "is reversed: put the earlier end first";
    if (range->from >= trace_duration(trace))
        return "starts after the trace ends";
    return range->from == range->to ? "is empty: its end is not part of it" : NULL;
}

bool time_range_read(const struct trace *trace, const char *text, struct time_range *range,
                     struct error *error)
{
    const struct unit *axis = time_axis(trace);
    const char *fault = fault_of(trace, text, range);
    if (fault)
        return error_set(error, "the range '%.200s' %s; the trace lasts %s", text, fault,
                         format_with_unit(axis, trace_duration(trace)).text);
    return true;
}

char *time_range_format(const struct trace *trace, struct time_range range)
{
    const struct unit *axis = time_axis(trace);
    bool has_from = range.from > 0;
    bool has_to = range.to < trace_duration(trace);
    if (!has_from && !has_to)
        return NULL;
    return string_format("%s..%s", has_from ? format_typed(axis, range.from).text : "",
                         has_to ? format_typed(axis, range.to).text : "");
}

char *time_range_describe(const struct trace *trace, struct time_range range)
{
    const struct unit *axis = time_axis(trace);
    instant length = range.to - range.from;
    bool is_plain = !unit_is_time(axis) && !unit_is_bytes(axis);
    return string_format("%s to %s%s%s", format_position(axis, range.from, length).text,
                         format_position(axis, range.to, length).text, is_plain ? " " : "",
                         is_plain ? axis->name : "");
}
