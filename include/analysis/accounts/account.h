/* What is visible, what is suppressed, and by which rule, among the stacks under one node. */
#pragma once

#include "analysis/engine/result.h"

/* Together, the total without rules. */
struct metric_account {
    int64_t visible;
    int64_t suppressed;
};

struct metric_account account_of_metric(const struct result *result, metric_id metric,
                                        node_id node);

/* A leak rule is measured in a leak metric whichever is chosen; other rules in the chosen one. */
struct rule_account {
    metric_id metric;
    struct rule_effect effect;
};

/* One for each rule of the query. The caller frees them. */
struct rule_account *account_of_rules(const struct result *result, node_id node);

/*
 * Each rule's effect on what percentages refer to: the whole tree in the chosen metric, in a diff
 * the base's, with losses counted as gains. The caller frees them.
 */
struct rule_effect *account_of_rules_in_whole(const struct result *result);

/* The functions, files and modules that a rule of the query matches, in order. Free the list. */
string_list account_of_names(const struct result *result, rule_id rule);
