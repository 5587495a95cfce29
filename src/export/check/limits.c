/* Limits as users type them. */
#include "parts.h"

#include <string.h>

static const char *const kind_names[] = { [LIMIT_GROWTH] = "growth", [LIMIT_RSS] = COUNTER_RSS };

const char *limit_name(const struct trace *trace, struct limit limit)
{
    return limit.kind == LIMIT_TOTAL ? trace->metrics.items[limit.metric].name
                                     : kind_names[limit.kind];
}

const struct unit *limit_unit(const struct trace *trace, struct limit limit)
{
    return limit.kind == LIMIT_TOTAL ? &trace->metrics.items[limit.metric].unit : &UNIT_BYTES;
}

static struct span amount_part(const char *limit)
{
    return span_trim(span_of(strrchr(limit, '=') + 1));
}

bool check_limit_syntax(const char *limit, const struct query *query, struct error *error)
{
    if (!strchr(limit, '=') || *limit == '=' || amount_part(limit).length == 0)
        return error_set(error, "--max '%s': write METRIC=AMOUNT, such as leaked=1MB", limit);
    if (span_ends_with(amount_part(limit), "%") && !query->base)
        return error_set(
            error,
            "--max '%s': a percentage limits growth, so name the earlier trace with --diff BASE",
            limit);
    return true;
}

static const char *example_amounts(const struct unit *unit)
{
    if (unit_is_bytes(unit))
        return "0, 500kB, 1.5MB or 2GiB";
    return unit_is_time(unit) ? "250ms or 2s" : "0, 1500 or 2M";
}

/* A trace may have a metric of either name, which then wins unless the amount is a rate. */
static enum limit_kind kind_of(const struct trace *trace, const char *name, struct span amount)
{
    bool is_metric = trace_find_metric(trace, name) != NO_ID;
    if (text_equals(name, kind_names[LIMIT_GROWTH]) && (!is_metric || span_contains(amount, "/")))
        return LIMIT_GROWTH;
    return text_equals(name, kind_names[LIMIT_RSS]) && !is_metric ? LIMIT_RSS : LIMIT_TOTAL;
}

/* "min" or "10min". */
static bool parse_period(struct span text, instant *length)
{
    char *one = string_format("1%.*s", (int)text.length, text.start);
    bool is_read = parse_amount(&UNIT_NANOSECONDS, text, length) ||
                   (text.length > 0 && parse_amount(&UNIT_NANOSECONDS, span_of(one), length));
    free(one);
    return is_read && *length > 0;
}

/* Into bytes in each suspects_period, rounded down: 1kB/s is 60,000 and 100B/h is 1. */
static bool parse_rate(const struct trace *trace, struct span text, int64_t *rate,
                       struct error *error)
{
    struct span amount;
    struct span period;
    span_split(text, '/', &amount, &period);
    period = span_trim(period);
    bool is_read = parse_amount(&UNIT_BYTES, span_trim(amount), rate);
    if (is_read && *rate == 0 && period.length == 0)
        return true;

    bool is_per_run = span_equals(period, "run");
    instant length = MAX(trace_duration(trace), 1);
    if (!is_read || (!is_per_run && !parse_period(period, &length)))
        return error_set(error, "growth is a rate; write one such as 1MB/min, 20kB/s or 1GB/h");

    const struct recording *subject = trace_subject(trace);
    if (!is_per_run && !unit_is_time(&subject->axis) && trace_has(trace, HAS_LIVE_HEAP))
        return error_set(error,
                         "the clock of %s counts %s, not time; write a limit such as 1MB/run",
                         recording_name(subject), subject->axis.name);

    long double scaled = (long double)*rate * suspects_period(trace).length / length;
    *rate = (int64_t)MIN(scaled, (long double)COST_LIMIT);
    return true;
}

static bool parse_level(const struct trace *trace, struct span amount, struct limit *limit,
                        struct error *error)
{
    limit->is_relative = span_take_suffix(&amount, "%");
    struct unit unit = limit->is_relative ? unit_named("percent", LIMIT_PERCENT_DECIMALS)
                                          : *limit_unit(trace, *limit);
    return parse_amount(&unit, amount, &limit->amount) ||
           error_set(error, "the amount is unreadable; write one such as %s",
                     limit->is_relative ? "5% or 0.5%" : example_amounts(&unit));
}

bool limit_parse(const struct trace *trace, const char *text, struct limit *limit,
                 struct error *error)
{
    char *name = span_copy(span_trim(span_between(text, strrchr(text, '='))));
    struct span amount = amount_part(text);
    *limit = (struct limit){ .kind = kind_of(trace, name, amount), .metric = NO_ID };
    if (limit->kind == LIMIT_TOTAL)
        limit->metric = trace_require_metric(trace, name, error);
    free(name);

    bool is_read = limit->kind == LIMIT_GROWTH
                       ? parse_rate(trace, amount, &limit->amount, error)
                       : (limit->kind == LIMIT_RSS || limit->metric != NO_ID) &&
                             parse_level(trace, amount, limit, error);
    return is_read || error_prefix(error, "--max '%s'", text);
}
