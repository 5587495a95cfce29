/* The facts for programs. */
#include "analysis/time/time_range.h"
#include "facts.h"
#include "tally.h"

static void write_rules(const struct tally *tally, struct json *json)
{
    json_open_list(json, "rules");
    ARRAY_EACH (rule, tally->rules) {
        json_open_object(json, NULL);
        json_text(json, "rule", rule->text);
        json_text(json, "metric", rule->metric->name);
        json_integer(json, "stacks", rule->effect.stacks);
        json_amount(json, rule->keeps ? "kept" : "suppressed", &rule->metric->unit,
                    rule->effect.amount);
        json_close_object(json);
    }
    json_close_list(json);
    json_integer(json, "idle_rules",
                 (int64_t)(tally->idle_rule_count + tally->rules_of_whole.count));

    json_open_list(json, "rules_of_whole");
    ARRAY_EACH (rule, tally->rules_of_whole)
        json_text(json, NULL, rule->text);
    json_close_list(json);
}

void facts_write_json_range(const struct result *result, struct json *json)
{
    if (!result->query.time) {
        json_text(json, "range", NULL);
        return;
    }

    const struct unit *axis = time_axis(result->trace);
    json_open_object(json, "range");
    json_text(json, "unit", axis->name);
    json_amount(json, "from", axis, result->range.from);
    json_amount(json, "to", axis, result->range.to);
    json_close_object(json);
}

void facts_write_json_warnings(const struct result *result, struct json *json)
{
    /* A script that never asked for names may take any warning for a fault of the trace. */
    string_list warnings =
        result->source->unnamed ? result_warnings_with_advice(result) : result_warnings(result);
    json_texts(json, "warnings", &warnings);
    string_list_free(&warnings);
}

void facts_write_json(const struct export_job *job, struct pruning pruning, struct json *json)
{
    struct tally tally = tally_take(job);
    const struct unit *unit = &tally.metric->unit;
    json_text(json, "metric", tally.metric->name);
    json_text(json, "unit", unit->name);
    json_amount(json, "total", unit, tally.account.visible);
    if (tally.base) {
        json_text(json, "base", tally.base->path);
        json_amount(json, "before", unit, tally.before);
        json_amount(json, "after", unit, tally.before + tally.account.visible);
    }
    json_amount(json, "suppressed", unit, tally.account.suppressed);
    json_amount(json, "whole", unit, tally.whole);
    json_amount(json, "pruned", unit, pruning.amount);
    for (size_t i = 0; i < job->figure_count; i++)
        json_amount(json, job->figures[i].name, unit, job->figures[i].amount);

    json_text(json, "meaning", tally.meaning);
    facts_write_json_range(job->result, json);
    json_text(json, "command", trace_subject(job->result->trace)->command);
    json_boolean(json, "inverted", job->result->query.is_inverted);
    json_text(json, "hidden_by", job->result->query.hidden_by);
    json_texts(json, "path", &tally.path);
    write_rules(&tally, json);
    facts_write_json_warnings(job->result, json);
    json_text(json, "reproduce", job->reproduce);
    tally_free(&tally);
}
