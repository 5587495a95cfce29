/* What the rules, as now switched, do to each class of sites, and what each is credited with. */
#pragma once

#include "rules/matcher.h"

/* A set of these says which of a site's costs are hidden. */
enum hidden_costs {
    HIDDEN_LEAKS = 1,  /* those in leak metrics */
    HIDDEN_OTHERS = 2, /* those in all other metrics */
};

static inline enum hidden_costs hidden_costs_of(const struct metric *metric)
{
    return metric->kind == METRIC_LEAK ? HIDDEN_LEAKS : HIDDEN_OTHERS;
}

/* These return a set of hidden_costs for each class. The caller frees it. */
uint8_t *verdicts_of_rules(const struct rule_matches *matches, const struct rule_list *list);

/* The opposite view: everything is hidden but what one rule matches, whether it is on or off. */
uint8_t *verdicts_showing_rule(const struct rule_matches *matches, const struct rule_list *list,
                               rule_id shown);

/* The sites of a class and the sum of their costs in one metric. */
struct class_amount {
    int64_t stacks;
    int64_t amount;
};

struct rule_effect {
    struct class_amount matched;
    struct class_amount credited; /* each suppressed stack is credited to one rule */
    int64_t
        swing; /* what this rule alone decides: how much would change sides if it were toggled */
};

/* One for each rule, in a metric of which `costs` tells the kind. The caller frees them. */
struct rule_effect *rule_effects(const struct rule_matches *matches, const struct rule_list *list,
                                 enum hidden_costs costs, const struct class_amount *amounts);

enum rule_action rule_action_of(const struct rule *rule);
