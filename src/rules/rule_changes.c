/* What the user has done to a list, apart from what its files and its trace will bring again. */
#include "rule_text.h"

#include "io/output.h"

struct rule_list rule_list_changes(const struct rule_list *list)
{
    struct rule_list changes = {
        .files = string_list_copy(&list->files),
        .disables_builtin = list->disables_builtin,
        .disables_embedded = list->disables_embedded,
    };
    bool *is_lasting = NEW_ARRAY(bool, list->files.count);
    for (size_t i = 0; i < list->files.count; i++)
        is_lasting[i] = path_is_regular_file(list->files.items[i]);

    ARRAY_EACH (rule, list->rules) {
        if (!rule_is_changed_by_user(rule) &&
            (rule->source != RULE_FROM_FILE || is_lasting[rule->file]))
            continue;
        rule_id id = rule_list_add(&changes, rule->text, rule->source);
        struct rule *copy = &changes.rules.items[id];
        char *text = copy->text;
        *copy = *rule;
        copy->text = text;
        copy->replaces = string_copy(rule->replaces);
    }
    free(is_lasting);
    return changes;
}

static bool read_again(struct rule_list *list, const char *path)
{
    struct error error;
    struct rule_list longer = rule_list_copy(list);
    bool is_read = path_is_regular_file(path)
                       ? rule_list_read_file(&longer, path, &error)
                       : error_set(&error, "%s is gone, or was a pipe", path);
    if (!is_read) {
        rule_list_free(&longer);
        string_list_format(&list->warnings, "a rule file was not read again: %s", error.message);
        return false;
    }
    rule_list_free(list);
    *list = longer;
    return true;
}

static void add_again(struct rule_list *list, const struct rule *change)
{
    bool is_typed = change->source == RULE_FROM_KEYBOARD;
    rule_id id = rule_list_add(list, change->text, is_typed ? change->source : RULE_FROM_OPTION);
    list->rules.items[id].is_enabled = change->is_enabled;
    string_replace(&list->rules.items[id].replaces, string_copy(change->replaces));
}

struct rule_list rule_list_replay(const struct rule_list *changes)
{
    struct rule_list list = { .disables_builtin = changes->disables_builtin,
                              .disables_embedded = changes->disables_embedded };
    bool *is_read = NEW_ARRAY(bool, changes->files.count);
    for (size_t i = 0; i < changes->files.count; i++)
        is_read[i] = read_again(&list, changes->files.items[i]);

    ARRAY_EACH (change, changes->rules) {
        bool is_from_file = change->source == RULE_FROM_FILE;
        bool is_lost = is_from_file ? !is_read[change->file] : change->source < RULE_FROM_TRACE;
        if (is_lost && !change->is_deleted)
            add_again(&list, change);

        /* The trace's own rules are yet to come, so a deleted one is only switched off. */
        rule_id id = rule_list_find(&list, change->text);
        if (id != NO_ID && change->is_deleted)
            rule_list_delete(&list, id);
        else if (id != NO_ID || !is_from_file)
            string_list_add(change->is_enabled ? &list.to_enable : &list.to_disable, change->text);
    }
    free(is_read);
    return list;
}
