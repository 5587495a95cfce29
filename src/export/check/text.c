/* A line for each limit, and under one that is exceeded what is behind it. */
#include "parts.h"

#include "../syntax/escape.h"
#include "analysis/accounts/comparison.h"

enum {
    STACKS_LISTED = 5,
    SUSPECTS_LISTED = 5,
    FRAMES_LISTED = 16,
};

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

static void write_suspects(const struct result *result, const struct judged_limit *judged,
                           FILE *out)
{
    const struct suspects *suspects = &judged->judgement.suspects;
    size_t over = 1;
    while (over < suspects->growing_count &&
           suspects->ranked.items[over].steady_rate > judged->limit.amount)
        over++;

    fputc('\n', out);
    for (size_t i = 0; i < MIN(over, SUSPECTS_LISTED); i++) {
        const struct suspect *suspect = &suspects->ranked.items[i];
        char *place = suspect_format_place(result, suspect, result->query.has_full_names);
        fprintf(out, "%12s  ", suspect_format_rate(result->trace, suspect).text);
        text_write_printable(out, result_name(result, suspect->label));
        line_write(out, *place ? "  " : "", place);
        fprintf(out, "%14ssince %s, up to %s\n", "",
                suspect_format_since(result->trace, suspect).text,
                format_bytes(suspect->trend.held).text);
        free(place);
    }
    if (over > SUSPECTS_LISTED)
        fprintf(out, "%14sand %zu more: export --view suspects\n", "", over - SUSPECTS_LISTED);
    fputc('\n', out);
}

static void write_amount(const struct trace *trace, struct limit limit, int64_t amount, FILE *out)
{
    fputs(format_amount(limit_unit(trace, limit), amount).text, out);
    if (limit.kind == LIMIT_GROWTH)
        fprintf(out, "/%s", suspects_period(trace).symbol);
}

/* Rounded, a total and its limit can look the same, so an excess is also given by itself. */
static void write_limit(const struct trace *trace, struct limit limit, int64_t change, bool is_over,
                        FILE *out)
{
    struct unit percent = unit_named("percent", LIMIT_PERCENT_DECIMALS);
    fputs(is_over ? ", over the limit of " : ", within the limit of ", out);
    if (limit.is_relative)
        fprintf(out, "%s%%", format_exact(&percent, limit.amount).text);
    else
        write_amount(trace, limit, limit.amount, out);
    if (is_over && !limit.is_relative) {
        fputs(" by ", out);
        write_amount(trace, limit, change - limit.amount, out);
    }
    fputc('\n', out);
}

static void write_figure(const struct result *result, struct limit limit,
                         const struct judgement *judgement, FILE *out)
{
    const struct unit *unit = limit_unit(result->trace, limit);
    bool has_base = trace_base(result->trace) && limit.kind != LIMIT_GROWTH;
    fputc(' ', out);
    if (limit.kind == LIMIT_TOTAL)
        fputs(comparison_format(result, limit.metric, judgement->change).text, out);
    else if (has_base)
        fputs(format_change(unit, judgement->change).text, out);
    else
        write_amount(result->trace, limit, judgement->change, out);
    if (judgement->counts_gains)
        fputs(" in the stacks that grew", out);

    if (has_base) {
        fprintf(out, " (%s to %s", format_amount(unit, judgement->before).text,
                format_amount(unit, judgement->before + judgement->change).text);
        if (judgement->before != 0)
            fprintf(out, ", %s", format_percent(judgement->change, judgement->before).text);
        fputc(')', out);
    } else if (judgement->net != judgement->change) {
        fprintf(out, " (net %s)", format_change(unit, judgement->net).text);
    }
}

static void write_judgement(const struct result *result, const struct judged_limit *judged,
                            FILE *out)
{
    static const char *const words[] = {
        [OUTCOME_WITHIN] = "ok", [OUTCOME_UNKNOWN] = "?", [OUTCOME_EXCEEDED] = "FAIL"
    };
    const struct judgement *judgement = &judged->judgement;
    struct limit limit = judged->limit;
    bool is_over = judgement->outcome == OUTCOME_EXCEEDED;

    fprintf(out, "%-6s", words[judgement->outcome]);
    text_write_printable(out, limit_name(result->trace, limit));
    if (judgement->outcome == OUTCOME_UNKNOWN) {
        line_write(out, " cannot be judged: ", judged->doubt);
    } else {
        write_figure(result, limit, judgement, out);
        write_limit(result->trace, limit, judgement->change, is_over, out);
    }
    if (is_over && judged->doubt)
        line_write(out, "      the figure is uncertain: ", judged->doubt);
    if (is_over && limit.kind == LIMIT_TOTAL)
        write_stacks(result, limit.metric, out);
    if (is_over && limit.kind == LIMIT_GROWTH)
        write_suspects(result, judged, out);
}

void check_write_text(const struct result *result, const judged_limits *limits, FILE *out)
{
    ARRAY_EACH (judged, *limits)
        write_judgement(result, judged, out);
}
