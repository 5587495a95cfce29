#include "rules/verdict.h"

/* The enabled rules of one class that bear on one kind of metric. */
struct ruling {
    uint32_t keepers;
    uint32_t suppressors;
    rule_id first_suppressor;
};

enum rule_action rule_action_of(const struct rule *rule)
{
    struct rule_parts parts = { 0 };
    rule_split(span_of(rule->text), &parts);
    return parts.action;
}

static enum rule_action *actions_of(const struct rule_list *list)
{
    enum rule_action *actions = NEW_ARRAY(enum rule_action, list->rules.count);
    for (rule_id id = 0; id < list->rules.count; id++)
        actions[id] = rule_action_of(&list->rules.items[id]);
    return actions;
}

static bool suppresses(enum rule_action action, enum hidden_costs costs)
{
    return action == RULE_HIDE || (action == RULE_LEAK && costs == HIDDEN_LEAKS);
}

static bool is_suppressed(struct ruling ruling)
{
    return ruling.suppressors > 0 && ruling.keepers == 0;
}

static struct ruling *rule_on_classes(const struct rule_matches *matches,
                                      const struct rule_list *list, enum hidden_costs costs)
{
    enum rule_action *actions = actions_of(list);
    struct ruling *rulings = NEW_ARRAY(struct ruling, matches->classes.count);
    for (class_id class = UNMATCHED + 1; class < matches->classes.count; class ++) {
        rule_id rule = matches->classes.items[class].rule;
        struct ruling *ruling = &rulings[class];
        *ruling = rulings[matches->classes.items[class].earlier];
        if (!list->rules.items[rule].is_enabled)
            continue;

        ruling->keepers += actions[rule] == RULE_KEEP;
        if (suppresses(actions[rule], costs) && ruling->suppressors++ == 0)
            ruling->first_suppressor = rule;
    }
    free(actions);
    return rulings;
}

uint8_t *verdicts_of_rules(const struct rule_matches *matches, const struct rule_list *list)
{
    static const enum hidden_costs kinds[] = { HIDDEN_LEAKS, HIDDEN_OTHERS };
    uint8_t *verdicts = NEW_ARRAY(uint8_t, matches->classes.count);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct ruling *rulings = rule_on_classes(matches, list, kinds[i]);
        for (class_id class = 0; class < matches->classes.count; class ++)
            if (is_suppressed(rulings[class]))
                verdicts[class] |= (uint8_t)kinds[i];
        free(rulings);
    }
    return verdicts;
}

uint8_t *verdicts_showing_rule(const struct rule_matches *matches, const struct rule_list *list,
                               rule_id shown)
{
    const uint8_t everything = HIDDEN_LEAKS | HIDDEN_OTHERS;
    uint8_t *verdicts = NEW_ARRAY(uint8_t, matches->classes.count);
    verdicts[UNMATCHED] = everything;
    for (class_id class = UNMATCHED + 1; class < matches->classes.count; class ++) {
        struct match_class step = matches->classes.items[class];
        verdicts[class] = step.rule == shown ? 0 : verdicts[step.earlier];
    }
    if (rule_action_of(&list->rules.items[shown]) == RULE_KEEP)
        return verdicts;

    struct ruling *rulings = rule_on_classes(matches, list, HIDDEN_LEAKS);
    for (class_id class = 0; class < matches->classes.count; class ++)
        if (rulings[class].keepers > 0)
            verdicts[class] = everything;
    free(rulings);
    return verdicts;
}

static void add_amount(struct class_amount *sum, struct class_amount amount)
{
    sum->stacks += amount.stacks;
    sum->amount += amount.amount;
}

static struct ruling with_rule_toggled(struct ruling ruling, const struct rule *rule,
                                       enum rule_action action, enum hidden_costs costs)
{
    uint32_t *count = action == RULE_KEEP ? &ruling.keepers : &ruling.suppressors;
    if (action == RULE_KEEP || suppresses(action, costs))
        *count = rule->is_enabled ? *count - 1 : *count + 1;
    return ruling;
}

struct rule_effect *rule_effects(const struct rule_matches *matches, const struct rule_list *list,
                                 enum hidden_costs costs, const struct class_amount *amounts)
{
    struct rule_effect *effects = NEW_ARRAY(struct rule_effect, list->rules.count);
    enum rule_action *actions = actions_of(list);
    struct ruling *rulings = rule_on_classes(matches, list, costs);

    for (class_id class = UNMATCHED + 1; class < matches->classes.count; class ++) {
        struct ruling ruling = rulings[class];
        if (amounts[class].stacks == 0)
            continue;
        if (is_suppressed(ruling))
            add_amount(&effects[ruling.first_suppressor].credited, amounts[class]);

        for (class_id step = class; step != UNMATCHED;
             step = matches->classes.items[step].earlier) {
            rule_id rule = matches->classes.items[step].rule;
            add_amount(&effects[rule].matched, amounts[class]);
            struct ruling toggled =
                with_rule_toggled(ruling, &list->rules.items[rule], actions[rule], costs);
            if (is_suppressed(toggled) != is_suppressed(ruling))
                effects[rule].swing += amounts[class].amount;
        }
    }
    free(rulings);
    free(actions);
    return effects;
}
