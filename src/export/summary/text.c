#include "../facts/facts.h"
#include "../syntax/escape.h"
#include "analysis/accounts/account.h"
#include "analysis/accounts/meaning.h"
#include "analysis/engine/engine.h"
#include "analysis/reports/functions.h"
#include "analysis/time/counters.h"
#include "analysis/time/time_range.h"
#include "analysis/tracks/tracks.h"
#include "export/summary.h"
#include "model/names/runtime.h"
#include "parts.h"

enum {
    FUNCTIONS_LISTED = 10
};

static void write_facts(const struct result *result, FILE *out)
{
    const struct trace *trace = result->trace;
    const struct recording *recording = trace_subject(trace);
    fact_list facts = { 0 };
    facts_add_command(&facts, result);
    if (trace_base(trace))
        fact_add(&facts, "base", "%s", recording_name(trace_base(trace)));
    fact_add(&facts, "format", "%s", recording->format);
    if (trace_duration(trace) > 0)
        fact_add(&facts, "duration", "%s",
                 format_with_unit(&recording->axis, trace_duration(trace)).text);
    if (tracks_peak_rss(result) > 0)
        fact_add(&facts, "peak RSS", "%s", format_bytes(tracks_peak_rss(result)).text);
    facts_add_tracks(&facts, result);

    if (result->query.time) {
        char *range = time_range_describe(trace, result->range);
        fact_add(&facts, "range", "%s", range);
        free(range);
    }
    facts_add_reshaping(&facts, result);
    if (result->query.subtree)
        fact_add(&facts, "subtree", "%s", result->query.subtree);
    if (result->query.hidden_by)
        fact_add(&facts, "hidden by", "%s", result->query.hidden_by);
    facts_add_warnings(&facts, result);

    fact_list_write(&facts, out);
    fact_list_free(&facts);
}

static void write_metrics(const struct result *result, FILE *out)
{
    fprintf(out, "\n%10s  %10s  METRIC\n", "VISIBLE", "SUPPRESSED");
    for (metric_id id = 0; id < result->trace->metrics.count; id++) {
        const struct metric *metric = &result->trace->metrics.items[id];
        struct metric_account account = account_of_metric(result, id, result->top);
        fprintf(out, "%10s  %10s  ", format_amount(&metric->unit, account.visible).text,
                format_amount(&metric->unit, account.suppressed).text);
        line_write(out, "", meaning_of(result, id).phrase);
    }
}

static void write_changes(const struct result *result, FILE *out)
{
    bool is_even = true;
    fprintf(out, "\n%10s  %10s  %10s  %11s  %10s  METRIC\n", "BEFORE", "AFTER", "CHANGE",
            "% OF BEFORE", "SUPPRESSED");
    for (metric_id id = 0; id < result->trace->metrics.count; id++) {
        const struct metric *metric = &result->trace->metrics.items[id];
        const struct unit *unit = &metric->unit;
        struct metric_account change = account_of_metric(result, id, result->top);
        int64_t before = comparison_total(result, id, SIDE_BEFORE, result->top);
        fprintf(out, "%10s  %10s  %10s  %11s  %10s  ", format_amount(unit, before).text,
                format_amount(unit, before + change.visible).text,
                format_change(unit, change.visible).text,
                format_percent(change.visible, comparison_whole(result, id, result->top)).text,
                format_change(unit, change.suppressed).text);
        line_write(out, "", metric->name);
        is_even = is_even && comparison_is_even(result, id);
    }
    if (is_even)
        fputs("\nNo difference: every visible stack costs the same in both traces.\n", out);
}

static void write_functions(const struct result *result, FILE *out)
{
    function_rows rows = functions_list(result, BY_SELF, NULL);
    if (rows.count > 0) {
        /* Where allocations have types, all of a stack's own cost is its type's. */
        bool are_types = label_get(result->labels, rows.items[0].label)->kind == LABELS_TYPE;
        fprintf(out, "\n%10s  %10s  TOP %sS", "SELF", "%",
                are_types ? "TYPE" : meaning_of_rows(result).heading);
        line_write(out, " by ", meaning_of(result, result->metric).phrase);
    }

    for (size_t i = 0; i < MIN(rows.count, FUNCTIONS_LISTED) && rows.items[i].self != 0; i++) {
        const struct function_row *row = &rows.items[i];
        fprintf(out, "%10s  %10s  ", comparison_format(result, result->metric, row->self).text,
                format_percent(row->self, result_whole(result)).text);
        line_write(out, "", result_name(result, row->label));
    }
    ARRAY_FREE(rows);
}

static int64_t total_of(const struct result *result)
{
    return account_of_metric(result, result->metric, result->top).visible;
}

/* A query that selects by the runtime's frames is left alone, or its stacks would go too. */
static void write_own_functions(const struct result *result, FILE *out)
{
    struct result *folded = NULL;
    if (result->query.shaping.folding == FOLDING_UNSET &&
        metric_is_of_memory(result_metric(result))) {
        struct error ignored;
        struct query query = query_copy(&result->query);
        query.shaping.folding = FOLDING_ON;
        folded = result_vary(result, &query, NULL, &ignored);
        query_free(&query);
    }
    write_functions(folded && total_of(folded) == total_of(result) ? folded : result, out);
    result_free(folded);
}

static void write_rule(FILE *out, const struct rule *rule, const struct unit *unit,
                       const struct rule_effect *effect)
{
    const char *state = !rule->is_enabled ? "off" : effect->matched.stacks > 0 ? "on" : "unused";
    fprintf(out, "%10s  %10s  %-6s  %-8s  ", format_amount(unit, effect->credited.amount).text,
            format_count(effect->matched.stacks).text, state, rule_source_name(rule->source));
    line_write(out, "", rule->text);
}

/* Built-in rules that match nothing are only counted: the user never asked for them. */
static void write_rules(const struct result *result, FILE *out)
{
    const struct rule_list *list = &result->query.rules;
    struct rule_account *accounts = account_of_rules(result, result->top);
    size_t listed = 0;
    size_t unused_builtin = 0;
    for (rule_id id = 0; id < list->rules.count; id++) {
        const struct rule *rule = &list->rules.items[id];
        if (rule->is_deleted)
            continue;
        if (rule->source == RULE_BUILT_IN && accounts[id].effect.matched.stacks == 0) {
            unused_builtin++;
            continue;
        }

        if (listed++ == 0)
            fprintf(out, "\n%10s  %10s  %-6s  %-8s  RULE\n", "SUPPRESSED", "STACKS", "STATE",
                    "SOURCE");
        write_rule(out, rule, &result->trace->metrics.items[accounts[id].metric].unit,
                   &accounts[id].effect);
    }
    if (unused_builtin > 0)
        fprintf(out, "\n%zu built-in rule%s matched nothing.\n", unused_builtin,
                text_plural(unused_builtin));
    free(accounts);
}

void summary_write_text(const struct result *result, FILE *out)
{
    write_facts(result, out);
    if (trace_base(result->trace))
        write_changes(result, out);
    else if (!counters_stand_alone(result->trace))
        write_metrics(result, out);
    summary_write_counters_text(result, out);
    write_own_functions(result, out);
    summary_write_suspects_text(result, out);
    write_rules(result, out);
}
