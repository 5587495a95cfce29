#include "rule_lists.h"

#include "test.h"

struct rule *rule_named(struct rule_list *list, const char *text)
{
    rule_id id = rule_list_find(list, text);
    assert_int_not_equal(id, NO_ID);
    return &list->rules.items[id];
}

void rules_save(struct rule_list *list, const char *path)
{
    struct error error;
    if (!rule_list_save(list, path, NULL, &error))
        fail_msg("%s", error.message);
}
