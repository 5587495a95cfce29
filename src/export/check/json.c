/* The verdicts for programs. A limit and its value are in the same unit. */
#include "parts.h"

#include "../facts/facts.h"

/* Growth from nothing is no percentage. */
static void write_percentages(const struct judged_limit *judged, struct json *json)
{
    const struct judgement *judgement = &judged->judgement;
    struct unit percent = unit_named("percent", LIMIT_PERCENT_DECIMALS);
    json_text(json, "unit", percent.name);
    json_amount(json, "limit", &percent, judged->limit.amount);
    if (judgement->outcome == OUTCOME_UNKNOWN || (judgement->before == 0 && judgement->change != 0))
        json_null(json, "value");
    else
        json_literal(json, "value",
                     format_real(100 * (double)judgement->change /
                                 (double)MAX(amount_magnitude(judgement->before), 1))
                         .text);
}

static void write_amounts(const struct trace *trace, const struct judged_limit *judged,
                          struct json *json)
{
    const struct unit *unit = limit_unit(trace, judged->limit);
    json_text(json, "unit",
              judged->limit.kind == LIMIT_GROWTH ? suspects_period(trace).key : unit->name);
    json_amount(json, "limit", unit, judged->limit.amount);
    if (judged->judgement.outcome == OUTCOME_UNKNOWN)
        json_null(json, "value");
    else
        json_amount(json, "value", unit, judged->judgement.change);
}

static void write_limit(const struct result *result, const struct judged_limit *judged,
                        struct json *json)
{
    const struct suspects *suspects = &judged->judgement.suspects;
    json_open_object(json, NULL);
    json_text(json, "metric", limit_name(result->trace, judged->limit));
    if (judged->limit.is_relative)
        write_percentages(judged, json);
    else
        write_amounts(result->trace, judged, json);
    json_boolean(json, "ok", judged->judgement.outcome == OUTCOME_WITHIN);
    if (suspects->growing_count > 0)
        json_text(json, "function",
                  label_get(result->labels, suspects->ranked.items[0].label)->name);
    if (judged->doubt)
        json_text(json, "doubt", judged->doubt);
    json_close_object(json);
}

void check_write_json(const struct result *result, const judged_limits *limits, bool is_within,
                      FILE *out)
{
    struct json json = { .out = out };
    json_open_object(&json, NULL);
    json_boolean(&json, "ok", is_within);
    json_open_list(&json, "limits");
    ARRAY_EACH (judged, *limits)
        write_limit(result, judged, &json);
    json_close_list(&json);
    facts_write_json_warnings(result, &json);
    json_close_object(&json);
}
