#include "export/check.h"

#include "analysis/accounts/comparison.h"
#include "analysis/gate/gate.h"
#include "syntax/escape.h"

#include <string.h>

enum {
    STACKS_LISTED = 5,
    FRAMES_LISTED = 16,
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
    struct unit unit = limit->is_relative ? unit_named("percent", LIMIT_PERCENT_DECIMALS)
                                          : trace->metrics.items[limit->metric].unit;
    return parse_amount(&unit, amount, &limit->amount) ||
           error_set(error, "--max '%s': the amount is unreadable; write one such as %s", text,
                     limit->is_relative ? "5% or 0.5%" : example_amounts(&unit));
}

static void write_frames(const struct result *result, const stack_steps *steps, FILE *out)
{
    for (size_t i = 0; i < MIN(steps->count, FRAMES_LISTED); i++) {
        char *place = file_line_or_call_format(steps->items[i].place, result->query.has_full_names);
        fprintf(out, "%*s", i == 0 ? 2 : 14, "");
        text_write_printable(out, result_name(result, steps->items[i].label));
        line_write(out, *place ? "  at " : "", place);
        free(place);
    }
    if (steps->count > FRAMES_LISTED)
        fprintf(out, "%14s(%zu more)\n", "", steps->count - FRAMES_LISTED);
}

static void write_stacks(const struct result *result, metric_id metric, FILE *out)
{
    ranked_stacks stacks = gate_stacks(result, metric);
    for (size_t i = 0; i < MIN(stacks.count, STACKS_LISTED); i++) {
        stack_steps steps = stacks_unfold(result, metric, stacks.items[i].slot);
        fprintf(out, "\n%12s", comparison_format(result, metric, stacks.items[i].cost).text);
        write_frames(result, &steps, out);
        ARRAY_FREE(steps);
    }

    int64_t rest = 0;
    for (size_t i = STACKS_LISTED; i < stacks.count; i++)
        rest += stacks.items[i].cost;
    if (rest > 0)
        fprintf(out, "\n%12s  in %s more stack%s\n", comparison_format(result, metric, rest).text,
                format_count((int64_t)(stacks.count - STACKS_LISTED)).text,
                text_plural(stacks.count - STACKS_LISTED));
    fputc('\n', out);
    ARRAY_FREE(stacks);
}

/* Rounded, a total and its limit can look the same, so an excess is also given by itself. */
static void write_limit(const struct unit *unit, struct limit limit, int64_t change, bool is_over,
                        FILE *out)
{
    struct unit percent = unit_named("percent", LIMIT_PERCENT_DECIMALS);
    fputs(is_over ? ", over the limit of " : ", within the limit of ", out);
    if (limit.is_relative)
        fprintf(out, "%s%%", format_exact(&percent, limit.amount).text);
    else
        fputs(format_amount(unit, limit.amount).text, out);
    if (is_over && !limit.is_relative)
        fprintf(out, " by %s", format_amount(unit, change - limit.amount).text);
    fputc('\n', out);
}

static char *describe_no_match(const struct result *result)
{
    const struct trace *trace = result->trace;
    string_list selectors = query_selectors(&result->query);
    char *listed = string_list_join(&selectors, " with ");
    char *text = string_format(
        "nothing in %s matches %s; if it was renamed or inlined, 'stackdive export --view "
        "functions' lists the names that there are",
        trace_merged_count(trace) > 1 ? "the files" : recording_name(trace_subject(trace)), listed);
    free(listed);
    string_list_free(&selectors);
    return text;
}

/* What the recording has in place of a leak metric that it lacks, or NO_ID. */
static metric_id other_leak_metric(const struct trace *trace, const struct recording *recording,
                                   metric_id metric)
{
    const struct metric *wanted = &trace->metrics.items[metric];
    ARRAY_EACH (joined, recording->joined_metrics) {
        const struct metric *own = &trace->metrics.items[*joined];
        if (wanted->kind == METRIC_LEAK && own->kind == METRIC_LEAK &&
            text_equals(own->unit.name, wanted->unit.name))
            return *joined;
    }
    return NO_ID;
}

static char *describe_no_metric(const struct trace *trace, const struct recording *recording,
                                metric_id metric)
{
    metric_id other = other_leak_metric(trace, recording, metric);
    return string_format("%s does not measure %s%s%s; record all the files alike",
                         recording_name(recording), trace->metrics.items[metric].name,
                         other == NO_ID ? "" : ", but ",
                         other == NO_ID ? "" : trace->metrics.items[other].name);
}

/* The cause and the next step. The caller frees them. */
static char *describe_gap(const struct result *result, metric_id metric, struct gap gap)
{
    const char *name = result->trace->metrics.items[metric].name;
    const char *file = gap.recording ? recording_name(gap.recording) : "";
    switch (gap.kind) {
    case GAP_NO_TIMES:
        return string_format("%s has no times in this trace; leave out the range", name);
    case GAP_NO_EVENTS:
        return string_format("%s has no events; record the program itself, not a script that "
                             "starts it, and look for errors from the recorder",
                             file);
    case GAP_NO_METRIC:
    case GAP_NO_BASE:
        return describe_no_metric(result->trace, gap.recording, metric);
    case GAP_NO_MATCH:
        return describe_no_match(result);
    case GAP_INCOMPLETE:
        return string_format("%s is cut off or damaged, or misses part of the run; record it "
                             "again, heeding the warning, or judge what there is with "
                             "--allow-incomplete",
                             file);
    case GAP_NO_TREE:
        return string_format("the snapshot of %s lacks a tree, so only its whole heap is known; "
                             "record with --detailed-freq=1, or judge the stacks of another "
                             "moment with --allow-incomplete",
                             name);
    case GAP_NONE:
        break;
    }
    return NULL;
}

static void write_figure(const struct result *result, metric_id metric,
                         const struct judgement *judgement, FILE *out)
{
    const struct unit *unit = &result->trace->metrics.items[metric].unit;
    fprintf(out, " %s", comparison_format(result, metric, judgement->change).text);
    if (judgement->counts_gains)
        fputs(" in the stacks that grew", out);

    if (trace_base(result->trace)) {
        fprintf(out, " (%s to %s", format_amount(unit, judgement->before).text,
                format_amount(unit, judgement->before + judgement->change).text);
        if (judgement->before != 0)
            fprintf(out, ", %s", format_percent(judgement->change, judgement->before).text);
        fputc(')', out);
    } else if (judgement->net != judgement->change) {
        fprintf(out, " (net %s)", format_change(unit, judgement->net).text);
    }
}

static void write_judgement(const struct result *result, struct limit limit,
                            const struct judgement *judgement, FILE *out)
{
    static const char *const words[] = {
        [OUTCOME_WITHIN] = "ok", [OUTCOME_UNKNOWN] = "?", [OUTCOME_EXCEEDED] = "FAIL"
    };
    const struct metric *metric = &result->trace->metrics.items[limit.metric];
    bool is_over = judgement->outcome == OUTCOME_EXCEEDED;
    char *gap = describe_gap(result, limit.metric, judgement->gap);

    fprintf(out, "%-6s", words[judgement->outcome]);
    text_write_printable(out, metric->name);
    if (judgement->outcome == OUTCOME_UNKNOWN) {
        line_write(out, " cannot be judged: ", gap);
    } else {
        write_figure(result, limit.metric, judgement, out);
        write_limit(&metric->unit, limit, judgement->change, is_over, out);
    }
    if (is_over && gap)
        line_write(out, "      the figure is uncertain: ", gap);
    if (is_over)
        write_stacks(result, limit.metric, out);
    free(gap);
}

struct judged_limit {
    struct limit limit;
    struct judgement judgement;
};

static bool refuse(const struct result *result, const struct judged_limit *judged, const char *text,
                   struct error *error)
{
    char *gap = describe_gap(result, judged->limit.metric, judged->judgement.gap);
    error_format(error, "--max '%s' cannot be judged: %s", text, gap);
    free(gap);
    return false;
}

bool check_write(const struct result *result, const struct check_options *options, FILE *out,
                 bool *is_exceeded, struct error *error)
{
    const string_list *limits = &options->limits;
    struct judged_limit *judged = NEW_ARRAY(struct judged_limit, limits->count);
    enum outcome outcome = OUTCOME_WITHIN;
    size_t decisive = 0;
    bool are_good = true;
    for (size_t i = 0; i < limits->count; i++) {
        are_good = parse_limit(result->trace, limits->items[i], &judged[i].limit, error);
        if (!are_good)
            break;

        judged[i].judgement = gate_judge(result, judged[i].limit, options->allows_incomplete);
        if (judged[i].judgement.outcome > outcome) {
            outcome = judged[i].judgement.outcome;
            decisive = i;
        }
    }
    if (are_good && outcome == OUTCOME_UNKNOWN)
        are_good = refuse(result, &judged[decisive], limits->items[decisive], error);

    for (size_t i = 0; i < limits->count && are_good; i++)
        write_judgement(result, judged[i].limit, &judged[i].judgement, out);
    *is_exceeded = outcome == OUTCOME_EXCEEDED;
    free(judged);
    return are_good;
}
