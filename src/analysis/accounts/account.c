#include "analysis/accounts/account.h"

#include "../engine/stages.h"

static inline bool is_accounted(const struct result *result, node_id node, site_id site)
{
    slot_id slot = result->tree->shape->slot_of_site[site];
    return slot != NO_ID && !(result->stages->hidden[site] & HIDDEN_TRACK) &&
           (node == ROOT_NODE || tree_holds_slot(result->tree, node, slot));
}

static int64_t *sum_costs(const struct result *result, metric_id metric, node_id node)
{
    const struct rule_matches *matches = result->stages->matches;
    struct site_column column = result_column(result, metric);
    int64_t *sums = NEW_ARRAY(int64_t, matches->classes.count);
    for (struct id_walk site = { .set = column.costly }; id_walk_next(&site);)
        if (is_accounted(result, node, site.id))
            sums[matches->class_of_site[site.id]] += column.costs[site.id];
    return sums;
}

/* No rule has an effect on the unmatched ones, so those are not counted. */
static int64_t *count_stacks(const struct result *result, node_id node)
{
    const struct rule_matches *matches = result->stages->matches;
    int64_t *counts = NEW_ARRAY(int64_t, matches->classes.count);
    for (site_id site = 0, count = (site_id)result->sites->count; site < count; site++)
        if (matches->class_of_site[site] != UNMATCHED && is_accounted(result, node, site))
            counts[matches->class_of_site[site]]++;
    return counts;
}

/* Shared. The whole tree's outlast a toggle. */
struct class_sums {
    stamp matches;
    stamp tracks; /* the result's own under a thread filter; otherwise 0 */
    int64_t *of_class;
};

static void clear_sums(void *value)
{
    free(((struct class_sums *)value)->of_class);
}

/* The costs in a metric, or for NO_ID the stacks. The caller releases them. */
static struct class_sums *sum_by_class(const struct result *result, metric_id metric, node_id node)
{
    bool is_of_stacks = metric == NO_ID;
    size_t index = is_of_stacks ? result->trace->metrics.count : metric;
    stamp matches = shared_stamp(result->stages->matches);
    stamp tracks = track_filter_is_empty(&result->query.tracks) ? 0 : result->stamp;
    struct class_sums *sums = node == ROOT_NODE ? memo_find(result, MEMO_CLASS_SUMS, index) : NULL;
    if (sums && sums->matches == matches && sums->tracks == tracks)
        return shared_hold(sums);

    sums = NEW_SHARED(struct class_sums, clear_sums);
    *sums = (struct class_sums){
        .matches = matches,
        .tracks = tracks,
        .of_class = is_of_stacks ? count_stacks(result, node) : sum_costs(result, metric, node),
    };
    if (node == ROOT_NODE)
        memo_keep(result, MEMO_CLASS_SUMS, index,
                  FROM_SITES | FROM_SHAPE | (is_of_stacks ? 0 : FROM_COSTS), shared_hold(sums),
                  shared_release);
    return sums;
}

struct metric_account account_of_metric(const struct result *result, metric_id metric, node_id node)
{
    const struct stages *stages = result->stages;
    struct class_sums *sums = sum_by_class(result, metric, node);
    enum hidden_costs kind = hidden_costs_of(&result->trace->metrics.items[metric]);

    struct metric_account account = { 0 };
    for (class_id class = 0; class < stages->matches->classes.count; class ++) {
        if (stages->verdicts[class] & kind)
            account.suppressed += sums->of_class[class];
        else
            account.visible += sums->of_class[class];
    }
    shared_release(sums);
    return account;
}

static struct rule_effect *effects_in(const struct result *result, metric_id metric, node_id node)
{
    const struct rule_matches *matches = result->stages->matches;
    struct class_sums *stacks = sum_by_class(result, NO_ID, node);
    struct class_sums *sums = sum_by_class(result, metric, node);
    struct class_amount *amounts = NEW_ARRAY(struct class_amount, matches->classes.count);
    for (class_id class = 0; class < matches->classes.count; class ++)
        amounts[class] = (struct class_amount){ stacks->of_class[class], sums->of_class[class] };

    struct rule_effect *effects =
        rule_effects(matches, &result->query.rules,
                     hidden_costs_of(&result->trace->metrics.items[metric]), amounts);
    free(amounts);
    shared_release(sums);
    shared_release(stacks);
    return effects;
}

struct rule_account *account_of_rules(const struct result *result, node_id node)
{
    const struct rule_list *list = &result->query.rules;
    metric_id leak_metric = trace_metric_of_kind(result->trace, METRIC_LEAK);
    bool needs_leak_metric = leak_metric != NO_ID && result_metric(result)->kind != METRIC_LEAK;
    struct rule_effect *chosen = effects_in(result, result->metric, node);
    struct rule_effect *leaks = needs_leak_metric ? effects_in(result, leak_metric, node) : NULL;

    struct rule_account *accounts = NEW_ARRAY(struct rule_account, list->rules.count);
    for (rule_id id = 0; id < list->rules.count; id++) {
        if (leaks && rule_action_of(&list->rules.items[id]) == RULE_LEAK)
            accounts[id] = (struct rule_account){ leak_metric, leaks[id] };
        else
            accounts[id] = (struct rule_account){ result->metric, chosen[id] };
    }
    free(chosen);
    free(leaks);
    return accounts;
}

struct rule_effect *account_of_rules_in_whole(const struct result *result)
{
    const struct rule_matches *matches = result->stages->matches;
    const struct call_tree *shape = result->tree->shape;
    const int64_t *costs = result_column(result, result->metric).costs;
    bool is_diff = trace_base(result->trace);
    struct class_amount *amounts = NEW_ARRAY(struct class_amount, matches->classes.count);
    for (site_id site = 0; site < shape->site_count; site++) {
        if (shape->slot_of_site[site] == NO_ID || result->stages->hidden[site] & HIDDEN_TRACK ||
            site_is_base(result->sites, site) != is_diff)
            continue;
        amounts[matches->class_of_site[site]].stacks++;
        amounts[matches->class_of_site[site]].amount += amount_magnitude(costs[site]);
    }
    struct rule_effect *effects = rule_effects(matches, &result->query.rules,
                                               hidden_costs_of(result_metric(result)), amounts);
    free(amounts);
    return effects;
}

string_list account_of_names(const struct result *result, rule_id rule)
{
    /* The table also holds strings that no frame uses, such as mangled names. */
    const struct trace *trace = result->trace;
    bool *is_used = NEW_ARRAY(bool, trace->strings.starts.count);
    ARRAY_EACH (frame, trace->frames) {
        const struct function *function = &trace->functions.items[frame->function];
        is_used[frame->file] = is_used[function->name] = is_used[function->module] = true;
    }

    string_list names = { 0 };
    const id_list *matched = rule_matcher_strings(result->stages->sites->matcher,
                                                  result->query.rules.rules.items[rule].text);
    ARRAY_EACH (string, *matched)
        if (is_used[*string])
            string_list_add(&names, trace_text(trace, *string));
    free(is_used);
    string_list_sort(&names);
    return names;
}
