#include "facts.h"

#include "../syntax/markdown.h"
#include "analysis/account.h"
#include "analysis/comparison.h"
#include "analysis/counters.h"
#include "analysis/meaning.h"
#include "analysis/path.h"
#include "analysis/time_range.h"
#include "analysis/tracks.h"

#include <inttypes.h>

/* An enabled rule that suppresses or keeps something in the subtree. */
struct active_rule {
    const char *text;
    bool keeps;
    const struct metric *metric;
    struct class_amount effect;
};

struct facts {
    const char *command; /* NULL when unknown */
    const struct metric *metric;
    char *meaning;
    struct metric_account account;
    int64_t whole;
    const struct recording *base; /* NULL unless the trace is a diff */
    int64_t before;
    bool is_even;
    string_list path;
    ARRAY(struct active_rule) rules;
    size_t idle_rule_count; /* of the enabled rules that are not active */
    string_list warnings;
};

static void gather_rules(struct facts *facts, const struct analysis *analysis)
{
    const struct rule_list *list = &analysis->query.rules;
    struct rule_account *accounts = account_of_rules(analysis, analysis->top);
    for (rule_id id = 0; id < list->rules.count; id++) {
        const struct rule *rule = &list->rules.items[id];
        if (!rule->is_enabled)
            continue;

        bool keeps = rule_action_of(rule) == RULE_KEEP;
        struct active_rule active = {
            .text = rule->text,
            .keeps = keeps,
            .metric = &analysis->trace->metrics.items[accounts[id].metric],
            .effect = keeps ? accounts[id].effect.matched : accounts[id].effect.credited,
        };
        if (active.effect.amount != 0)
            ARRAY_PUSH(facts->rules, active);
        else
            facts->idle_rule_count++;
    }
    free(accounts);
}

static struct facts facts_gather(const struct export_job *job)
{
    struct analysis *analysis = job->analysis;
    struct facts facts = {
        .command = trace_subject(analysis->trace)->command,
        .metric = analysis_metric(analysis),
        .meaning = meaning_with_range(analysis),
        .account = account_of_metric(analysis, analysis->metric, analysis->top),
        .whole = analysis_whole(analysis),
        .base = trace_base(analysis->trace),
        .is_even = comparison_is_even(analysis, analysis->metric),
        .warnings = analysis_warnings(analysis),
    };
    if (facts.base)
        facts.before = comparison_total(analysis, analysis->metric, SIDE_BEFORE, analysis->top);
    gather_rules(&facts, analysis);

    label_path path = { 0 };
    path_of_node(analysis->tree, analysis->top, &path);
    ARRAY_EACH (label, path)
        string_list_add(&facts.path, export_name(job, *label));
    ARRAY_FREE(path);
    return facts;
}

static void facts_free(struct facts *facts)
{
    free(facts->meaning);
    string_list_free(&facts->path);
    ARRAY_FREE(facts->rules);
    string_list_free(&facts->warnings);
}

/* Where the facts for people go, a line at a time. */
struct teller {
    FILE *out;
    void (*write_line)(FILE *out, const char *label, const char *value);
};

PRINTF_LIKE(3, 4)
static void tell(struct teller teller, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = string_vformat(format, arguments);
    va_end(arguments);

    teller.write_line(teller.out, label, value);
    free(value);
}

static void tell_change(struct teller teller, const struct facts *facts)
{
    const struct unit *unit = &facts->metric->unit;
    tell(teller, "base", "%s; percentages are of its visible %s", recording_name(facts->base),
         format_amount(unit, facts->whole).text);
    tell(teller, "change", "%s, from %s to %s%s", format_change(unit, facts->account.visible).text,
         format_amount(unit, facts->before).text,
         format_amount(unit, facts->before + facts->account.visible).text,
         facts->is_even ? "; no stack differs" : "");
}

static void tell_amounts(struct teller teller, const struct facts *facts, const struct query *query)
{
    const struct unit *unit = &facts->metric->unit;
    struct amount_text visible = format_amount(unit, facts->account.visible);
    tell(teller, "metric", "%s%s", facts->meaning, query->is_inverted ? ", bottom-up" : "");
    if (query->hidden_by)
        tell(teller, "showing", "just the stacks of the rule %s", query->hidden_by);

    string_list steps = { 0 };
    shaping_describe(&query->shaping, &steps);
    ARRAY_EACH (step, steps)
        tell(teller, "reshaped", "%s", *step);
    string_list_free(&steps);

    if (facts->path.count > 0) {
        char *path = string_list_join(&facts->path, query->is_inverted ? " <- " : " -> ");
        tell(teller, "path", "%s", path);
        free(path);
    }
    if (facts->base)
        tell_change(teller, facts);
    else if (facts->path.count > 0)
        tell(teller, "visible", "%s, %s of the whole tree's %s", visible.text,
             format_percent(facts->account.visible, facts->whole).text,
             format_amount(unit, facts->whole).text);
    else
        tell(teller, "visible", "%s", visible.text);
    tell(teller, "suppressed", "%s", format_amount(unit, facts->account.suppressed).text);
}

static void tell_rules(struct teller teller, const struct facts *facts)
{
    ARRAY_EACH (rule, facts->rules)
        tell(teller, "rule", "%s  %s %s (%s) in %s stack%s", rule->text,
             rule->keeps ? "keeps" : "suppresses",
             format_amount(&rule->metric->unit, rule->effect.amount).text, rule->metric->name,
             format_count(rule->effect.stacks).text, text_plural((uint64_t)rule->effect.stacks));

    if (facts->idle_rule_count > 0)
        tell(teller, "rules", "%zu%s switched on, with no effect here", facts->idle_rule_count,
             facts->rules.count > 0 ? " more" : "");
}

static void tell_pruning(struct teller teller, const struct export_job *job, struct pruning pruning)
{
    if (pruning.count == 0)
        return;

    string_list reasons = { 0 };
    if (job->min_percent > 0)
        ARRAY_PUSH(reasons, string_format("below %s%%", format_real(job->min_percent).text));
    if (job->options->depth > 0)
        ARRAY_PUSH(reasons, string_format("past depth %" PRIu32, job->options->depth));

    char *reason = string_list_join(&reasons, " or ");
    tell(teller, "pruned", "%s in %s %s %s",
         format_amount(pruning.unit ? pruning.unit : &analysis_metric(job->analysis)->unit,
                       pruning.amount)
             .text,
         format_count((int64_t)pruning.count).text,
         pruning.count == 1 ? pruning.singular : pruning.plural, reason);
    free(reason);
    string_list_free(&reasons);
}

char *facts_describe_tracks(const struct analysis *analysis)
{
    const struct trace *trace = analysis->trace;
    if (!tracks_are_several(trace))
        return NULL;

    char *text = tracks_describe(analysis);
    if (trace_merged_count(trace) > 1)
        string_replace(&text, string_format("%s, from %zu files%s", text, trace_merged_count(trace),
                                            trace_metric_of_kind(trace, METRIC_PEAK) != NO_ID
                                                ? "; a peak is the sum of each file's own"
                                                : ""));
    return text;
}

static void tell_facts(struct teller teller, const struct export_job *job, struct pruning pruning)
{
    struct facts facts = facts_gather(job);
    if (facts.command)
        tell(teller, "command", "%s", facts.command);
    char *tracks = facts_describe_tracks(job->analysis);
    if (tracks)
        tell(teller, "tracks", "%s", tracks);
    free(tracks);
    if (!counters_stand_alone(job->analysis->trace))
        tell_amounts(teller, &facts, &job->analysis->query);
    if (job->options->view == VIEW_TIMELINE &&
        job->analysis->query.counter_mode != COUNTERS_AS_RECORDED) {
        char *counters = counters_describe(job->analysis);
        tell(teller, "showing", "%s", counters);
        free(counters);
    }
    for (size_t i = 0; i < job->figure_count; i++)
        tell(teller, job->figures[i].name, "%s",
             format_amount(&facts.metric->unit, job->figures[i].amount).text);
    if (facts.base && job->is_one_sided)
        tell(teller, "rows", "of the newer trace alone");
    const struct unit *axis = time_axis(job->analysis->trace);
    if (job->options->view == VIEW_TIMELINE && !unit_is_time(axis))
        tell(teller, "axis", "%s", axis->name);
    tell_rules(teller, &facts);
    tell_pruning(teller, job, pruning);
    ARRAY_EACH (warning, facts.warnings)
        tell(teller, "warning", "%s", *warning);
    facts_free(&facts);
}

void fact_write_line(FILE *out, const char *label, const char *value)
{
    fprintf(out, "%-12s", label);
    text_write_printable(out, value);
    fputc('\n', out);
}

void facts_write_text(const struct export_job *job, struct pruning pruning)
{
    tell_facts((struct teller){ job->out, fact_write_line }, job, pruning);
    fact_write_line(job->out, "reproduce", job->reproduce);
    fputc('\n', job->out);
}

static void write_list_item(FILE *out, const char *label, const char *value)
{
    fprintf(out, "- **%s:** ", label);
    markdown_write_text(out, value);
    fputc('\n', out);
}

void facts_write_markdown(const struct export_job *job, struct pruning pruning)
{
    tell_facts((struct teller){ job->out, write_list_item }, job, pruning);

    char *line = string_format("%s\n", job->reproduce);
    fputs("\nTo reproduce:\n\n", job->out);
    markdown_write_fenced(job->out, "sh", line);
    fputc('\n', job->out);
    free(line);
}

static void write_json_rules(const struct facts *facts, struct json *json)
{
    json_open_list(json, "rules");
    ARRAY_EACH (rule, facts->rules) {
        json_open_object(json, NULL);
        json_text(json, "rule", rule->text);
        json_text(json, "metric", rule->metric->name);
        json_integer(json, "stacks", rule->effect.stacks);
        json_amount(json, rule->keeps ? "kept" : "suppressed", &rule->metric->unit,
                    rule->effect.amount);
        json_close_object(json);
    }
    json_close_list(json);
    json_integer(json, "idle_rules", (int64_t)facts->idle_rule_count);
}

void facts_write_json_range(const struct analysis *analysis, struct json *json)
{
    if (!analysis->query.time) {
        json_text(json, "range", NULL);
        return;
    }

    const struct unit *axis = time_axis(analysis->trace);
    json_open_object(json, "range");
    json_text(json, "unit", axis->name);
    json_amount(json, "from", axis, analysis->range.from);
    json_amount(json, "to", axis, analysis->range.to);
    json_close_object(json);
}

void facts_write_json(const struct export_job *job, struct pruning pruning, struct json *json)
{
    struct facts facts = facts_gather(job);
    const struct unit *unit = &facts.metric->unit;
    json_text(json, "metric", facts.metric->name);
    json_text(json, "unit", unit->name);
    json_amount(json, "total", unit, facts.account.visible);
    if (facts.base) {
        json_text(json, "base", facts.base->path);
        json_amount(json, "before", unit, facts.before);
        json_amount(json, "after", unit, facts.before + facts.account.visible);
    }
    json_amount(json, "suppressed", unit, facts.account.suppressed);
    json_amount(json, "whole", unit, facts.whole);
    json_amount(json, "pruned", unit, pruning.amount);
    for (size_t i = 0; i < job->figure_count; i++)
        json_amount(json, job->figures[i].name, unit, job->figures[i].amount);

    json_text(json, "meaning", facts.meaning);
    facts_write_json_range(job->analysis, json);
    json_text(json, "command", facts.command);
    json_boolean(json, "inverted", job->analysis->query.is_inverted);
    json_text(json, "hidden_by", job->analysis->query.hidden_by);
    json_texts(json, "path", &facts.path);
    write_json_rules(&facts, json);
    json_texts(json, "warnings", &facts.warnings);
    json_text(json, "reproduce", job->reproduce);
    facts_free(&facts);
}
