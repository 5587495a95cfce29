/* Carrying a save over to the lists that undo and redo bring back. */
#include "rules/rule_list.h"

enum rule_state {
    STATE_ABSENT,
    STATE_OFF,
    STATE_ON,
};

static enum rule_state state_in(const struct rule_list *list, const char *text)
{
    rule_id id = rule_list_find(list, text);
    if (id == NO_ID || list->rules.items[id].is_deleted)
        return STATE_ABSENT;
    return list->rules.items[id].is_enabled ? STATE_ON : STATE_OFF;
}

void rule_list_rebase(struct rule_list *list, const struct rule_list *unsaved,
                      const struct rule_list *saved)
{
    struct rule_list rebased = rule_list_copy(saved);
    ARRAY_EACH (rule, rebased.rules) {
        enum rule_state state = state_in(list, rule->text);
        if (state != state_in(unsaved, rule->text)) {
            rule->is_deleted = state == STATE_ABSENT;
            rule->is_enabled = state == STATE_ON;
        }
    }
    ARRAY_EACH (rule, list->rules) {
        if (rule->is_deleted || rule_list_find(saved, rule->text) != NO_ID ||
            state_in(list, rule->text) == state_in(unsaved, rule->text))
            continue;
        rule_id id = rule_list_add(&rebased, rule->text, RULE_FROM_KEYBOARD);
        rebased.rules.items[id].is_enabled = rule->is_enabled;
    }
    rule_list_free(list);
    *list = rebased;
}
