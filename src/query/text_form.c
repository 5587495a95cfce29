/*
 * The whole query as text: on each line a name and, after one space, any value. The lines after a
 * rule give its state:
 *
 *     metric peak
 *     keyboard leak:cache
 *     replaces leak:cach
 */
#include "query/query.h"

#include <inttypes.h>

/* What no option's field holds. */
static const struct known_option query_state[] = {
    { "trace", OPTION_PATH, FIELD_OF(struct query, files) },
    { "folding-follows-metric", OPTION_SWITCH,
      FIELD_OF(struct query, shaping.folding_follows_metric) },
    { "no-fold-runtime", CONSTANT_OF(struct query, shaping.folding, FOLDING_OFF) },
    { "rule-file", OPTION_PATH, FIELD_OF(struct query, rules.files) },
    { "rule-warning", OPTION_TEXT, FIELD_OF(struct query, rules.warnings) },
    { "knows-allocators", OPTION_SWITCH, FIELD_OF(struct query, rules.knows_allocators) },
    { "knows-leak-kinds", OPTION_SWITCH, FIELD_OF(struct query, rules.knows_leak_kinds) },
    { "to-disable", OPTION_RULE, FIELD_OF(struct query, rules.to_disable) },
    { "to-enable", OPTION_RULE, FIELD_OF(struct query, rules.to_enable) },
    { "embedded-line", OPTION_TEXT, FIELD_OF(struct query, rules.embedded_lines) },
    { "builtin-line", OPTION_TEXT, FIELD_OF(struct query, rules.builtin_lines) },
    { .name = "" },
};

static const struct known_option rule_state[] = {
    { "on", OPTION_SWITCH, FIELD_OF(struct rule, is_enabled) },
    { "loaded", OPTION_SWITCH, FIELD_OF(struct rule, is_loaded) },
    { "loaded-on", OPTION_SWITCH, FIELD_OF(struct rule, is_loaded_enabled) },
    { "deleted", OPTION_SWITCH, FIELD_OF(struct rule, is_deleted) },
    { "replaces", OPTION_RULE, FIELD_OF(struct rule, replaces) },
    { .name = "" },
};

static void write_line(FILE *out, const char *name, const char *value)
{
    fprintf(out, "%s%s", name, value ? " " : "");
    for (; value && *value; value++) {
        if (*value == '\\' || *value == '\n')
            fputc('\\', out);
        fputc(*value == '\n' ? 'n' : *value, out);
    }
    fputc('\n', out);
}

/* Frees the list. */
static void write_settings(FILE *out, setting_list settings)
{
    ARRAY_EACH (setting, settings)
        write_line(out, setting->option.name, setting->value);
    ARRAY_FREE(settings);
}

char *query_to_text(const struct query *query)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    write_settings(out, query_settings(query));
    write_settings(out, options_read(query_state, query));
    ARRAY_EACH (rule, query->rules.rules) {
        write_line(out, rule_source_name(rule->source), rule->text);
        write_settings(out, options_read(rule_state, rule));
        if (rule->file != NO_ID)
            fprintf(out, "in-file %" PRIu32 "\n", rule->file);
        if (rule->why_off)
            write_line(out, "why-off", rule->why_off);
    }
    return text_stream_close(&text);
}

static char *unescape(struct span text)
{
    char *value = span_copy(text);
    char *out = value;
    for (const char *cursor = value; *cursor; cursor++) {
        bool is_escaped = *cursor == '\\' && cursor[1];
        cursor += is_escaped;
        *out++ = (char)(is_escaped && *cursor == 'n' ? '\n' : *cursor);
    }
    *out = '\0';
    return value;
}

static bool read_rule(struct rule_list *list, enum rule_source source, const char *text,
                      struct error *error)
{
    char *rule = rule_normalize(span_of(text), error);
    if (!rule)
        return false;
    free(rule);

    bool is_in_order = list->rules.count == 0 || ARRAY_LAST(list->rules).source <= source;
    if (!is_in_order || rule_list_find(list, text) != NO_ID)
        return error_set(error, "the rule is repeated or out of order");
    rule_list_add(list, text, source);
    ARRAY_LAST(list->rules).is_enabled = false;
    return true;
}

/* A reason is static text, and may date from a trace that knew more or less of allocators. */
static const char *find_reason(const char *rule, const char *reason)
{
    const char *found = rule_why_off(rule, true, false);
    return text_equals(found, reason) ? found : rule_why_off(rule, false, true);
}

static bool read_line(struct query *query, const char *name, const char *value, struct error *error)
{
    for (enum rule_source source = RULE_FROM_FILE; value && source <= RULE_BUILT_IN; source++)
        if (text_equals(name, rule_source_name(source)))
            return read_rule(&query->rules, source, value, error);

    struct rule *rule = query->rules.rules.count > 0 ? &ARRAY_LAST(query->rules.rules) : NULL;
    if (rule && value && text_equals(name, "in-file")) {
        rule->file = (uint32_t)strtoul(value, NULL, 10);
        return true;
    }
    if (rule && value && text_equals(name, "why-off")) {
        rule->why_off = find_reason(rule->text, value);
        return true;
    }

    const struct known_option *option = option_find(rule ? rule_state : query_state, name);
    if (!option && !rule)
        option = option_find(query_options, name);
    if (!option || option_takes_value(option) != (value != NULL))
        return error_set(error, "it is no part of a query");
    if (option->group == GROUP_TRANSFORMS)
        return option_parse(option, query, value, error);
    if (option->field == HOLDS_OTHER)
        return error_set(error, "it is an option, and no part of a query");
    option_store(option, rule ? (void *)rule : query, value);
    return true;
}

bool query_from_text(const char *text, struct query *query, struct error *error)
{
    *query = (struct query){ 0 };
    bool is_good = true;
    struct span rest = span_of(text);
    for (size_t number = 1; is_good && rest.length > 0; number++) {
        struct span line, first, second;
        span_split(rest, '\n', &line, &rest);
        char *value = span_split(line, ' ', &first, &second) ? unescape(second) : NULL;
        char *name = span_copy(first);
        is_good = read_line(query, name, value, error) || error_prefix(error, "line %zu", number);
        free(name);
        free(value);
    }
    ARRAY_EACH (rule, query->rules.rules)
        if (is_good && rule->source == RULE_FROM_FILE && rule->file >= query->rules.files.count)
            is_good = error_set(error, "the file of the rule %s is not listed", rule->text);
    if (!is_good)
        query_free(query);
    return is_good;
}
