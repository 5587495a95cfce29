#include "rule_text.h"

#include <string.h>

enum {
    RULE_LIMIT = 20000
};

static uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static void index_rule(struct rule_list *list, rule_id id)
{
    if (list->rules.items[id].source == RULE_FROM_FILE)
        id_table_insert(&list->file_rules, hash_text(list->rules.items[id].text), id);
}

struct rule_list rule_list_copy(const struct rule_list *list)
{
    struct rule_list copy = {
        .files = string_list_copy(&list->files),
        .warnings = string_list_copy(&list->warnings),
        .disables_builtin = list->disables_builtin,
        .disables_embedded = list->disables_embedded,
        .knows_allocators = list->knows_allocators,
        .knows_leak_kinds = list->knows_leak_kinds,
        .to_disable = string_list_copy(&list->to_disable),
        .to_enable = string_list_copy(&list->to_enable),
        .embedded_lines = string_list_copy(&list->embedded_lines),
        .builtin_lines = string_list_copy(&list->builtin_lines),
    };
    ARRAY_EACH (rule, list->rules) {
        ARRAY_PUSH(copy.rules, *rule);
        ARRAY_LAST(copy.rules).text = string_copy(rule->text);
        ARRAY_LAST(copy.rules).replaces = string_copy(rule->replaces);
        index_rule(&copy, (rule_id)copy.rules.count - 1);
    }
    return copy;
}

void rule_list_free(struct rule_list *list)
{
    ARRAY_EACH (rule, list->rules) {
        free(rule->text);
        free(rule->replaces);
    }
    ARRAY_FREE(list->rules);
    id_table_free(&list->file_rules);
    string_list_free(&list->files);
    string_list_free(&list->warnings);
    string_list_free(&list->to_disable);
    string_list_free(&list->to_enable);
    string_list_free(&list->embedded_lines);
    string_list_free(&list->builtin_lines);
}

rule_id rule_list_find(const struct rule_list *list, const char *text)
{
    struct id_probe probe = id_table_probe(&list->file_rules, hash_text(text));
    while (id_probe_next(&probe))
        if (strcmp(list->rules.items[probe.id].text, text) == 0)
            return probe.id;

    for (rule_id id = (rule_id)list->file_rules.count; id < list->rules.count; id++)
        if (strcmp(list->rules.items[id].text, text) == 0)
            return id;
    return NO_ID;
}

static rule_id insert(struct rule_list *list, const char *text, enum rule_source source)
{
    struct rule rule = { .text = string_copy(text), .source = source, .file = NO_ID };
    ARRAY_PUSH(list->rules, rule);

    rule_id id = (rule_id)list->rules.count - 1;
    for (; id > 0 && list->rules.items[id - 1].source > source; id--)
        list->rules.items[id] = list->rules.items[id - 1];
    list->rules.items[id] = rule;
    index_rule(list, id);
    return id;
}

static void erase(struct rule_list *list, rule_id id)
{
    struct rule *rule = &list->rules.items[id];
    free(rule->text);
    free(rule->replaces);
    memmove(rule, rule + 1, (--list->rules.count - id) * sizeof *rule);
}

void rule_list_drop_spare_kinds(struct rule_list *list)
{
    struct rule_list old = { .rules = list->rules, .file_rules = list->file_rules };
    list->rules.items = NULL;
    list->rules.count = list->rules.capacity = 0;
    list->file_rules = (struct id_table){ 0 };
    ARRAY_EACH (rule, old.rules) {
        if (rule->has_spare_kinds)
            string_replace(&rule->text,
                           string_format("leak-stack:%s", strchr(rule->text, ';') + 1));
        rule->has_spare_kinds = false;

        rule_id twin = rule_list_find(list, rule->text);
        if (twin != NO_ID) {
            list->rules.items[twin].is_enabled |= rule->is_enabled;
            list->rules.items[twin].is_loaded_enabled |= rule->is_loaded_enabled;
            continue;
        }
        ARRAY_PUSH(list->rules, *rule);
        index_rule(list, (rule_id)list->rules.count - 1);
        *rule = (struct rule){ 0 };
    }
    rule_list_free(&old);
}

rule_id rule_list_add(struct rule_list *list, const char *text, enum rule_source source)
{
    rule_id id = rule_list_find(list, text);
    if (id == NO_ID)
        id = insert(list, text, source);
    list->rules.items[id].is_enabled = true;
    list->rules.items[id].is_deleted = false;
    return id;
}

bool rule_list_check_room(const struct rule_list *list, struct error *error)
{
    return list->rules.count < RULE_LIMIT ||
           error_set(error, "there are more rules than the limit of %d; load fewer", RULE_LIMIT);
}

void rule_list_load(struct rule_list *list, const char *text, enum rule_source source,
                    uint32_t file, bool is_enabled)
{
    rule_id id = rule_list_find(list, text);
    if (id != NO_ID && list->rules.items[id].source > source) {
        is_enabled |= list->rules.items[id].is_enabled;
        erase(list, id);
        id = NO_ID;
    }
    if (id == NO_ID) {
        id = insert(list, text, source);
        list->rules.items[id].file = file;
    }

    /* A file's `#off` outranks the trace and the built-ins: so their switches are saved. */
    struct rule *rule = &list->rules.items[id];
    if (rule->source == RULE_FROM_FILE && source != RULE_FROM_FILE)
        return;
    rule->is_loaded = true;
    rule->is_loaded_enabled |= is_enabled;
    rule->is_enabled |= is_enabled;
}

void rule_list_delete(struct rule_list *list, rule_id id)
{
    struct rule *rule = &list->rules.items[id];
    rule->is_enabled = false;
    rule->is_deleted = true;
    if (!rule->is_loaded)
        erase(list, id);
}

rule_id rule_list_edit(struct rule_list *list, rule_id id, const char *text)
{
    const struct rule *old = &list->rules.items[id];
    if (strcmp(old->text, text) == 0)
        return rule_list_add(list, text, old->source);

    char *replaced = string_copy(old->source == RULE_FROM_FILE ? old->text : old->replaces);
    rule_list_delete(list, id);
    id = rule_list_add(list, text, RULE_FROM_KEYBOARD);
    if (list->rules.items[id].source == RULE_FROM_KEYBOARD)
        string_replace(&list->rules.items[id].replaces, replaced);
    else
        free(replaced);
    return id;
}

bool rule_list_has_unsaved(const struct rule_list *list)
{
    ARRAY_EACH (rule, list->rules)
        if (rule->source == RULE_FROM_KEYBOARD)
            return true;
    return false;
}

static void write_option(FILE *out, const char *option, const char *value)
{
    fprintf(out, " %s ", option);
    text_write_shell_word(out, value);
}

/* They change no figure, but without them an export would lose their warnings. */
static void write_unknown_switches(const struct rule_list *list, const string_list *texts,
                                   const char *option, FILE *out)
{
    ARRAY_EACH (text, *texts)
        if (rule_list_find(list, *text) == NO_ID)
            write_option(out, option, *text);
}

void rule_list_write_options(const struct rule_list *list, FILE *out)
{
    if (list->disables_builtin)
        fputs(" --disable-builtin-suppressions", out);
    if (list->disables_embedded)
        fputs(" --disable-embedded-suppressions", out);
    ARRAY_EACH (path, list->files)
        write_option(out, "--suppressions", *path);

    ARRAY_EACH (rule, list->rules) {
        bool is_typed = rule->source == RULE_FROM_OPTION || rule->source == RULE_FROM_KEYBOARD;
        if (is_typed && rule->is_enabled)
            write_option(out, "--suppress", rule->text);
        else if (rule->is_enabled != rule->is_loaded_enabled)
            write_option(out, rule->is_enabled ? "--enable-rule" : "--disable-rule", rule->text);
        if (is_typed && rule->is_enabled &&
            rule_why_off(rule->text, list->knows_allocators, list->knows_leak_kinds))
            write_option(out, "--enable-rule", rule->text);
    }
    write_unknown_switches(list, &list->to_enable, "--enable-rule", out);
    write_unknown_switches(list, &list->to_disable, "--disable-rule", out);
}

const char *rule_source_name(enum rule_source source)
{
    static const char *const names[] = {
        [RULE_FROM_FILE] = "file",         [RULE_FROM_OPTION] = "option",
        [RULE_FROM_KEYBOARD] = "keyboard", [RULE_FROM_TRACE] = "embedded",
        [RULE_BUILT_IN] = "builtin",
    };
    return names[source];
}
