#include "tally.h"

#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"
#include "analysis/tree/path.h"

static void gather_rules(struct tally *tally, const struct export_job *job)
{
    /* Without a metric there are no percentages, and a stack that costs nothing may still grow. */
    bool counts_stacks = job->options->sheet->has_no_metric && job->audience == FOR_PEOPLE;
    const struct result *result = job->result;
    const struct rule_list *list = &result->query.rules;
    struct rule_account *accounts = account_of_rules(result, result->top);
    struct rule_effect *in_whole = account_of_rules_in_whole(result);
    for (rule_id id = 0; id < list->rules.count; id++) {
        const struct rule *rule = &list->rules.items[id];
        if (!rule->is_enabled)
            continue;

        bool keeps = rule_action_of(rule) == RULE_KEEP;
        struct active_rule active = {
            .text = rule->text,
            .keeps = keeps,
            .metric = &result->trace->metrics.items[accounts[id].metric],
            .effect = keeps ? accounts[id].effect.matched : accounts[id].effect.credited,
        };
        struct class_amount of_whole = keeps ? in_whole[id].matched : in_whole[id].credited;
        if (counts_stacks ? active.effect.stacks > 0 : active.effect.amount != 0)
            ARRAY_PUSH(tally->rules, active);
        else if (!counts_stacks && of_whole.amount != 0)
            ARRAY_PUSH(tally->rules_of_whole,
                       (struct active_rule){ rule->text, keeps, tally->metric, of_whole });
        else
            tally->idle_rule_count++;
    }
    free(accounts);
    free(in_whole);
}

struct tally tally_take(const struct export_job *job)
{
    const struct result *result = job->result;
    struct tally tally = {
        .metric = result_metric(result),
        .meaning = meaning_with_range(result),
        .account = account_of_metric(result, result->metric, result->top),
        .whole = result_whole(result),
        .base = trace_base(result->trace),
    };
    if (tally.base)
        tally.before = comparison_total(result, result->metric, SIDE_BEFORE, result->top);
    gather_rules(&tally, job);

    label_path path = { 0 };
    path_of_node(result->tree, result->top, &path);
    ARRAY_EACH (label, path)
        string_list_add(&tally.path, export_name(job, *label));
    ARRAY_FREE(path);
    return tally;
}

void tally_free(struct tally *tally)
{
    free(tally->meaning);
    string_list_free(&tally->path);
    ARRAY_FREE(tally->rules);
    ARRAY_FREE(tally->rules_of_whole);
}
