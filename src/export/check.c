#include "export/check.h"

#include "analysis/comparison.h"
#include "analysis/stacks.h"
#include "syntax/line.h"

#include <string.h>

enum {
    STACKS_LISTED = 5,
    FRAMES_LISTED = 16,
    PERCENT_DECIMALS = 6,
};

#define STORED_HUNDRED_PERCENT INT64_C(100000000)

struct limit {
    metric_id metric;
    bool is_relative;
    int64_t amount; /* in the metric's unit, or a percentage with PERCENT_DECIMALS */
};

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

static bool parse_limit(const struct trace *trace, const char *text, struct limit *limit,
                        struct error *error)
{
    struct span name = span_trim(span_between(text, strrchr(text, '=')));
    char *metric = span_copy(name);
    limit->metric = trace_require_metric(trace, metric, error);
    free(metric);
    if (limit->metric == NO_ID)
        return error_prefix(error, "--max '%s'", text);

    struct span amount = amount_part(text);
    limit->is_relative = span_ends_with(amount, "%");
    amount.length -= limit->is_relative;
    struct unit unit = limit->is_relative ? unit_named("percent", PERCENT_DECIMALS)
                                          : trace->metrics.items[limit->metric].unit;
    return parse_amount(&unit, amount, &limit->amount) ||
           error_set(error, "--max '%s': the amount is unreadable; write one such as %s", text,
                     limit->is_relative ? "5% or 0.5%" : example_amounts(&unit));
}

static bool exceeds(struct limit limit, int64_t change, int64_t before)
{
    if (!limit.is_relative)
        return change > limit.amount;
    return (long double)change * STORED_HUNDRED_PERCENT >
           (long double)limit.amount * (long double)amount_magnitude(before);
}

static void write_frames(struct analysis *analysis, const stack_steps *steps, FILE *out)
{
    for (size_t i = 0; i < MIN(steps->count, FRAMES_LISTED); i++) {
        char *place = source_place_format(steps->items[i].place, analysis->query.has_full_names);
        fprintf(out, "%*s", i == 0 ? 2 : 14, "");
        text_write_printable(out, analysis_name(analysis, steps->items[i].label));
        line_write(out, *place ? "  at " : "", place);
        free(place);
    }
    if (steps->count > FRAMES_LISTED)
        fprintf(out, "%14s(%zu more)\n", "", steps->count - FRAMES_LISTED);
}

static void write_stacks(struct analysis *analysis, metric_id metric, FILE *out)
{
    ranked_stacks stacks = stacks_rank(analysis, metric);
    for (size_t i = 0; i < MIN(stacks.count, STACKS_LISTED); i++) {
        stack_steps steps = stacks_unfold(analysis, metric, stacks.items[i].slot);
        fprintf(out, "\n%12s", comparison_format(analysis, metric, stacks.items[i].cost).text);
        write_frames(analysis, &steps, out);
        ARRAY_FREE(steps);
    }

    int64_t rest = 0;
    for (size_t i = STACKS_LISTED; i < stacks.count; i++)
        rest += stacks.items[i].cost;
    if (rest > 0)
        fprintf(out, "\n%12s  in %s more stack%s\n", comparison_format(analysis, metric, rest).text,
                format_count((int64_t)(stacks.count - STACKS_LISTED)).text,
                text_plural(stacks.count - STACKS_LISTED));
    fputc('\n', out);
    ARRAY_FREE(stacks);
}

/* Rounded, a total and its limit can look the same, so an excess is also given by itself. */
static void write_limit(const struct unit *unit, struct limit limit, int64_t change, bool is_over,
                        FILE *out)
{
    struct unit percent = unit_named("percent", PERCENT_DECIMALS);
    fputs(is_over ? ", over the limit of " : ", within the limit of ", out);
    if (limit.is_relative)
        fprintf(out, "%s%%", format_exact(&percent, limit.amount).text);
    else
        fputs(format_amount(unit, limit.amount).text, out);
    if (is_over && !limit.is_relative)
        fprintf(out, " by %s", format_amount(unit, change - limit.amount).text);
    fputc('\n', out);
}

/* True if the limit is exceeded. */
static bool judge(struct analysis *analysis, struct limit limit, FILE *out)
{
    const struct metric *metric = &analysis->trace->metrics.items[limit.metric];
    int64_t change = comparison_total(analysis, limit.metric, SIDE_CHANGE, analysis->top);
    int64_t before = comparison_total(analysis, limit.metric, SIDE_BEFORE, analysis->top);
    bool is_over = exceeds(limit, change, before);

    fputs(is_over ? "FAIL  " : "ok    ", out);
    text_write_printable(out, metric->name);
    fprintf(out, " %s", comparison_format(analysis, limit.metric, change).text);
    if (trace_base(analysis->trace)) {
        fprintf(out, " (%s to %s", format_amount(&metric->unit, before).text,
                format_amount(&metric->unit, before + change).text);
        if (before != 0)
            fprintf(out, ", %s", format_percent(change, before).text);
        fputc(')', out);
    }
    write_limit(&metric->unit, limit, change, is_over, out);
    if (is_over)
        write_stacks(analysis, limit.metric, out);
    return is_over;
}

bool check_write(struct analysis *analysis, const string_list *limits, FILE *out, bool *is_exceeded,
                 struct error *error)
{
    struct limit *parsed = NEW_ARRAY(struct limit, limits->count);
    bool are_good = true;
    for (size_t i = 0; i < limits->count && are_good; i++)
        are_good = parse_limit(analysis->trace, limits->items[i], &parsed[i], error);

    *is_exceeded = false;
    for (size_t i = 0; i < limits->count && are_good; i++)
        *is_exceeded |= judge(analysis, parsed[i], out);
    free(parsed);
    return are_good;
}
