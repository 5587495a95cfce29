/* The facts for people. */
#include "../syntax/escape.h"
#include "analysis/accounts/comparison.h"
#include "analysis/time/counters.h"
#include "analysis/time/time_range.h"
#include "facts.h"
#include "tally.h"

#include <inttypes.h>

static void add_change(fact_list *facts, const struct tally *tally, const struct result *result)
{
    const struct unit *unit = &tally->metric->unit;
    fact_add(facts, "base", "%s; percentages are of its visible %s%s", recording_name(tally->base),
             format_amount(unit, tally->whole).text, comparison_whole_suffix(result));
    fact_add(facts, "change", "%s, from %s to %s%s",
             format_change(unit, tally->account.visible).text,
             format_amount(unit, tally->before).text,
             format_amount(unit, tally->before + tally->account.visible).text,
             comparison_is_even(result, result->metric) ? "; no stack differs" : "");
}

static void add_selection(fact_list *facts, const struct tally *tally, const struct result *result)
{
    const struct query *query = &result->query;
    if (query->hidden_by)
        fact_add(facts, "showing", "just the stacks of the rule %s", query->hidden_by);
    facts_add_reshaping(facts, result);

    if (tally->path.count > 0) {
        char *path = string_list_join(&tally->path, query->is_inverted ? " <- " : " -> ");
        fact_add(facts, "path", "%s", path);
        free(path);
    }
}

/* In the place of the amounts. A leak that is freed at exit would be headed "0 B". */
static void add_scope(fact_list *facts, const struct tally *tally, const struct result *result)
{
    if (result->query.time)
        fact_add(facts, "range", "%s", result->query.time);
    add_selection(facts, tally, result);
    if (tally->base)
        fact_add(facts, "base", "%s", recording_name(tally->base));
}

static void add_amounts(fact_list *facts, const struct tally *tally, const struct result *result)
{
    const struct unit *unit = &tally->metric->unit;
    struct amount_text visible = format_amount(unit, tally->account.visible);
    const char *whole_suffix = comparison_whole_suffix(result);
    fact_add(facts, "metric", "%s%s", tally->meaning,
             result->query.is_inverted ? ", bottom-up" : "");
    add_selection(facts, tally, result);
    if (tally->base)
        add_change(facts, tally, result);
    else if (tally->path.count > 0)
        fact_add(facts, "visible", "%s, %s of the whole tree's %s%s", visible.text,
                 format_percent(tally->account.visible, tally->whole).text,
                 format_amount(unit, tally->whole).text, whole_suffix);
    else if (*whole_suffix)
        fact_add(facts, "visible", "%s; percentages are of the %s%s", visible.text,
                 format_amount(unit, tally->whole).text, whole_suffix);
    else
        fact_add(facts, "visible", "%s", visible.text);
    fact_add(facts, "suppressed", "%s", format_amount(unit, tally->account.suppressed).text);
}

static void add_rules(fact_list *facts, const struct tally *tally)
{
    ARRAY_EACH (rule, tally->rules)
        fact_add(facts, "rule", "%s  %s %s (%s) in %s stack%s", rule->text,
                 rule->keeps ? "keeps" : "suppresses",
                 format_amount(&rule->metric->unit, rule->effect.amount).text, rule->metric->name,
                 format_count(rule->effect.stacks).text,
                 text_plural((uint64_t)rule->effect.stacks));
    ARRAY_EACH (rule, tally->rules_of_whole)
        fact_add(facts, "rule", "%s  %s %s in the base of the percentages", rule->text,
                 rule->keeps ? "keeps" : "suppresses",
                 format_amount(&rule->metric->unit, rule->effect.amount).text);

    if (tally->idle_rule_count > 0)
        fact_add(facts, "rules", "%zu%s switched on, with no effect here", tally->idle_rule_count,
                 tally->rules.count + tally->rules_of_whole.count > 0 ? " more" : "");
}

static void add_pruning(fact_list *facts, const struct export_job *job, struct pruning pruning)
{
    if (pruning.count == 0)
        return;

    string_list reasons = { 0 };
    if (job->min_percent > 0)
        string_list_format(&reasons, "below %s%%", format_real(job->min_percent).text);
    if (job->options->depth > 0)
        string_list_format(&reasons, "past depth %" PRIu32, job->options->depth);

    const struct unit *unit = pruning.unit ? pruning.unit : &result_metric(job->result)->unit;
    bool is_change = trace_base(job->result->trace) && !job->options->sheet->is_one_sided;
    char *reason = string_list_join(&reasons, " or ");
    fact_add(facts, "pruned", "%s in %s %s %s",
             (is_change ? format_change : format_amount)(unit, pruning.amount).text,
             format_count((int64_t)pruning.count).text,
             pruning.count == 1 ? pruning.singular : pruning.plural, reason);
    free(reason);
    string_list_free(&reasons);
}

static void add_timeline(fact_list *facts, const struct result *result)
{
    if (result->query.counter_mode != COUNTERS_AS_RECORDED) {
        char *counters = counters_describe(result);
        fact_add(facts, "showing", "%s", counters);
        free(counters);
    }
    const struct unit *axis = time_axis(result->trace);
    if (!unit_is_time(axis))
        fact_add(facts, "axis", "%s", axis->name);
}

fact_list facts_of_export(const struct export_job *job, struct pruning pruning)
{
    const struct result *result = job->result;
    struct tally tally = tally_take(job);
    fact_list facts = { 0 };
    for (size_t i = 0; job->findings && i < job->findings->count; i++)
        fact_add(&facts, job->findings->items[i].label, "%s", job->findings->items[i].value);
    facts_add_command(&facts, result);
    facts_add_tracks(&facts, result);
    if (job->options->sheet->has_no_metric)
        add_scope(&facts, &tally, result);
    else if (!counters_stand_alone(result->trace))
        add_amounts(&facts, &tally, result);

    if (job->options->sheet == &timeline_sheet)
        add_timeline(&facts, result);
    for (size_t i = 0; i < job->figure_count; i++)
        fact_add(&facts, job->figures[i].name, "%s",
                 format_amount(&tally.metric->unit, job->figures[i].amount).text);
    if (tally.base && job->options->sheet->is_one_sided)
        fact_add(&facts, "rows", "of the newer trace%s",
                 job->options->sheet == &suspects_sheet ? "; BEFORE is the growth in the base"
                                                        : " alone");

    add_rules(&facts, &tally);
    add_pruning(&facts, job, pruning);
    facts_add_warnings(&facts, result);
    fact_add(&facts, "reproduce", "%s", job->reproduce);
    tally_free(&tally);
    return facts;
}

void facts_write_text(const struct export_job *job, struct pruning pruning)
{
    fact_list facts = facts_of_export(job, pruning);
    fact_list_write(&facts, job->out);
    fputc('\n', job->out);
    fact_list_free(&facts);
}

void facts_write_markdown(const struct export_job *job, struct pruning pruning)
{
    FILE *out = job->out;
    fact_list facts = facts_of_export(job, pruning);
    for (size_t i = 0; i + 1 < facts.count; i++) {
        fprintf(out, "- **%s:** ", facts.items[i].label);
        markdown_write_text(out, facts.items[i].value);
        fputc('\n', out);
    }

    char *command = string_format("%s\n", ARRAY_LAST(facts).value);
    fputs("\nTo reproduce:\n\n", out);
    markdown_write_fenced(out, "sh", command);
    fputc('\n', out);
    free(command);
    fact_list_free(&facts);
}
