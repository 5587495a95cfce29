#include "parts.h"

static bool parse_all(const struct trace *trace, const string_list *texts, judged_limits *limits,
                      struct error *error)
{
    ARRAY_EACH (text, *texts) {
        ARRAY_PUSH(*limits, (struct judged_limit){ 0 });
        if (!limit_parse(trace, *text, &ARRAY_LAST(*limits).limit, error))
            return false;
    }
    return true;
}

/* The outcome of all. The error is that of the first limit which cannot be judged. */
static enum outcome judge_all(const struct result *result, const struct check_options *options,
                              judged_limits *limits, struct error *error)
{
    enum outcome outcome = OUTCOME_WITHIN;
    for (size_t i = 0; i < limits->count; i++) {
        struct judged_limit *judged = &limits->items[i];
        judged->judgement = gate_judge(result, judged->limit, options->allows_incomplete);
        judged->doubt = gap_describe(result, judged->limit, judged->judgement.gap);
        if (judged->judgement.outcome == OUTCOME_UNKNOWN && outcome == OUTCOME_WITHIN)
            error_format(error, "--max '%s' cannot be judged: %s", options->limits.items[i],
                         judged->doubt);
        outcome = MAX(outcome, judged->judgement.outcome);
    }
    return outcome;
}

bool check_write(const struct result *result, const struct check_options *options, FILE *out,
                 bool *is_exceeded, struct error *error)
{
    judged_limits limits = { 0 };
    enum outcome outcome = OUTCOME_UNKNOWN;
    if (parse_all(result->trace, &options->limits, &limits, error)) {
        outcome = judge_all(result, options, &limits, error);
        if (options->is_json)
            check_write_json(result, &limits, outcome == OUTCOME_WITHIN, out);
        else if (outcome != OUTCOME_UNKNOWN)
            check_write_text(result, &limits, out);
    }

    ARRAY_EACH (judged, limits) {
        judgement_free(&judged->judgement);
        free(judged->doubt);
    }
    ARRAY_FREE(limits);
    *is_exceeded = outcome == OUTCOME_EXCEEDED;
    return outcome != OUTCOME_UNKNOWN;
}
