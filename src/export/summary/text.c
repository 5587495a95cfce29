#include "../facts/list.h"
#include "../syntax/line.h"
#include "analysis/account.h"
#include "analysis/counters.h"
#include "analysis/functions.h"
#include "analysis/meaning.h"
#include "analysis/time_range.h"
#include "analysis/tracks.h"
#include "counters.h"
#include "export/summary.h"
#include "suspects.h"

enum {
    FUNCTIONS_LISTED = 10
};

static void write_facts(const struct analysis *analysis, FILE *out)
{
    const struct trace *trace = analysis->trace;
    const struct recording *recording = trace_subject(trace);
    fact_list facts = { 0 };
    facts_add_command(&facts, analysis);
    if (trace_base(trace))
        fact_add(&facts, "base", "%s", recording_name(trace_base(trace)));
    fact_add(&facts, "format", "%s", recording->format);
    if (trace_duration(trace) > 0)
        fact_add(&facts, "duration", "%s",
                 format_with_unit(&recording->axis, trace_duration(trace)).text);
    if (tracks_peak_rss(analysis) > 0)
        fact_add(&facts, "peak RSS", "%s", format_bytes(tracks_peak_rss(analysis)).text);
    facts_add_tracks(&facts, analysis);

    if (analysis->query.time) {
        char *range = time_range_describe(trace, analysis->range);
        fact_add(&facts, "range", "%s", range);
        free(range);
    }
    facts_add_reshaping(&facts, analysis);
    if (analysis->query.subtree)
        fact_add(&facts, "subtree", "%s", analysis->query.subtree);
    if (analysis->query.hidden_by)
        fact_add(&facts, "hidden by", "%s", analysis->query.hidden_by);
    facts_add_warnings(&facts, analysis);

    fact_list_write(&facts, out);
    fact_list_free(&facts);
}

static void write_metrics(const struct analysis *analysis, FILE *out)
{
    fprintf(out, "\n%10s  %10s  METRIC\n", "VISIBLE", "SUPPRESSED");
    for (metric_id id = 0; id < analysis->trace->metrics.count; id++) {
        const struct metric *metric = &analysis->trace->metrics.items[id];
        struct metric_account account = account_of_metric(analysis, id, analysis->top);
        fprintf(out, "%10s  %10s  ", format_amount(&metric->unit, account.visible).text,
                format_amount(&metric->unit, account.suppressed).text);
        line_write(out, "", meaning_of(analysis, id).phrase);
    }
}

static void write_changes(struct analysis *analysis, FILE *out)
{
    bool is_even = true;
    fprintf(out, "\n%10s  %10s  %10s  %11s  %10s  METRIC\n", "BEFORE", "AFTER", "CHANGE",
            "% OF BEFORE", "SUPPRESSED");
    for (metric_id id = 0; id < analysis->trace->metrics.count; id++) {
        const struct metric *metric = &analysis->trace->metrics.items[id];
        const struct unit *unit = &metric->unit;
        struct metric_account change = account_of_metric(analysis, id, analysis->top);
        int64_t before = comparison_total(analysis, id, SIDE_BEFORE, analysis->top);
        fprintf(out, "%10s  %10s  %10s  %11s  %10s  ", format_amount(unit, before).text,
                format_amount(unit, before + change.visible).text,
                format_change(unit, change.visible).text,
                format_percent(change.visible, comparison_whole(analysis, id, analysis->top)).text,
                format_change(unit, change.suppressed).text);
        line_write(out, "", metric->name);
        is_even = is_even && comparison_is_even(analysis, id);
    }
    if (is_even)
        fputs("\nNo difference: every visible stack costs the same in both traces.\n", out);
}

static void write_functions(struct analysis *analysis, FILE *out)
{
    function_rows rows = functions_list(analysis, BY_SELF);
    if (rows.count > 0) {
        /* Where allocations have types, all of a stack's own cost is its type's. */
        bool are_types = label_get(&analysis->labels, rows.items[0].label)->kind == LABELS_TYPE;
        fprintf(out, "\n%10s  %10s  TOP %sS", "SELF", "%",
                are_types ? "TYPE" : meaning_of_rows(analysis).heading);
        line_write(out, " by ", meaning_of(analysis, analysis->metric).phrase);
    }

    for (size_t i = 0; i < MIN(rows.count, FUNCTIONS_LISTED) && rows.items[i].self != 0; i++) {
        const struct function_row *row = &rows.items[i];
        fprintf(out, "%10s  %10s  ", comparison_format(analysis, analysis->metric, row->self).text,
                format_percent(row->self, analysis_whole(analysis)).text);
        line_write(out, "", analysis_name(analysis, row->label));
    }
    ARRAY_FREE(rows);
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
static void write_rules(const struct analysis *analysis, FILE *out)
{
    const struct rule_list *list = &analysis->query.rules;
    struct rule_account *accounts = account_of_rules(analysis, analysis->top);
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
        write_rule(out, rule, &analysis->trace->metrics.items[accounts[id].metric].unit,
                   &accounts[id].effect);
    }
    if (unused_builtin > 0)
        fprintf(out, "\n%zu built-in rule%s matched nothing.\n", unused_builtin,
                text_plural(unused_builtin));
    free(accounts);
}

void summary_write_text(struct analysis *analysis, FILE *out)
{
    write_facts(analysis, out);
    if (trace_base(analysis->trace))
        write_changes(analysis, out);
    else if (!counters_stand_alone(analysis->trace))
        write_metrics(analysis, out);
    summary_write_counters_text(analysis, out);
    write_functions(analysis, out);
    summary_write_suspects_text(analysis, out);
    write_rules(analysis, out);
}
