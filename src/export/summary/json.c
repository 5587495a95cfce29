#include "../facts/facts.h"
#include "analysis/accounts/account.h"
#include "analysis/accounts/comparison.h"
#include "analysis/tracks/tracks.h"
#include "export/summary.h"
#include "parts.h"

static void write_recording(struct json *json, const struct result *result)
{
    const struct trace *trace = result->trace;
    const struct recording *recording = trace_subject(trace);
    json_text(json, "format", recording->format);
    json_text(json, "command", recording->command);
    if (trace_base(trace))
        json_text(json, "base", trace_base(trace)->path);

    /* Six decimals turn the axis's nanoseconds into milliseconds. */
    struct unit milliseconds = unit_named("milliseconds", 6);
    if (trace_duration(trace) > 0 && unit_is_time(&recording->axis))
        json_amount(json, "duration_ms", &milliseconds, trace_duration(trace));
    else
        json_null(json, "duration_ms");

    if (tracks_peak_rss(result) > 0)
        json_integer(json, "peak_rss", tracks_peak_rss(result));
    else
        json_null(json, "peak_rss");
    json_integer(json, "tracks", (int64_t)result->tracks.of_row.count);
    json_integer(json, "files", (int64_t)trace_merged_count(trace));
    if (recording->series.snapshot_count > 0)
        json_integer(json, "snapshots", recording->series.snapshot_count);
}

static void write_metrics(struct json *json, const struct result *result)
{
    json_open_list(json, "metrics");
    for (metric_id id = 0; id < result->trace->metrics.count; id++) {
        const struct metric *metric = &result->trace->metrics.items[id];
        struct metric_account account = account_of_metric(result, id, result->top);
        json_open_object(json, NULL);
        json_text(json, "name", metric->name);
        json_text(json, "unit", metric->unit.name);
        json_amount(json, "total", &metric->unit, account.visible);
        if (trace_base(result->trace)) {
            json_amount(json, "before", &metric->unit,
                        comparison_total(result, id, SIDE_BEFORE, result->top));
            json_amount(json, "after", &metric->unit,
                        comparison_total(result, id, SIDE_AFTER, result->top));
        }
        json_amount(json, "suppressed", &metric->unit, account.suppressed);
        json_close_object(json);
    }
    json_close_list(json);
}

static void write_rule(struct json *json, const struct rule *rule, const struct metric *metric,
                       const struct rule_effect *effect)
{
    json_open_object(json, NULL);
    json_text(json, "rule", rule->text);
    json_text(json, "source", rule_source_name(rule->source));
    json_boolean(json, "enabled", rule->is_enabled);
    json_integer(json, "stacks", effect->credited.stacks);
    json_amount(json, "suppressed", &metric->unit, effect->credited.amount);
    json_integer(json, "matched_stacks", effect->matched.stacks);
    json_text(json, "metric", metric->name);
    json_amount(json, "only_this_rule", &metric->unit, effect->swing);
    json_close_object(json);
}

static void write_rules(struct json *json, const struct result *result)
{
    const struct rule_list *list = &result->query.rules;
    struct rule_account *accounts = account_of_rules(result, result->top);
    json_open_list(json, "rules");
    for (rule_id id = 0; id < list->rules.count; id++)
        if (!list->rules.items[id].is_deleted)
            write_rule(json, &list->rules.items[id],
                       &result->trace->metrics.items[accounts[id].metric], &accounts[id].effect);
    json_close_list(json);
    free(accounts);
}

void summary_write_json(const struct result *result, FILE *out)
{
    struct json json = { .out = out };
    json_open_object(&json, NULL);
    write_recording(&json, result);
    facts_write_json_range(result, &json);
    write_metrics(&json, result);
    write_rules(&json, result);
    summary_write_suspects_json(result, &json);
    summary_write_counters_json(result, &json);
    facts_write_json_warnings(result, &json);
    json_close_object(&json);
}
