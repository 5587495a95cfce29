#include "rules/rule.h"

#include "base/nearest.h"
#include "base/regex.h"
#include "stack_pattern.h"

#include <string.h>

static const struct rule_kind {
    const char *name;
    enum rule_action action;
    enum rule_syntax syntax;
} kinds[] = {
    { "leak", RULE_LEAK, RULE_GLOB },        { "leak-re", RULE_LEAK, RULE_REGEX },
    { "hide", RULE_HIDE, RULE_GLOB },        { "hide-re", RULE_HIDE, RULE_REGEX },
    { "keep", RULE_KEEP, RULE_GLOB },        { "keep-re", RULE_KEEP, RULE_REGEX },
    { "leak-stack", RULE_LEAK, RULE_STACK },
};

bool rule_split(struct span text, struct rule_parts *parts)
{
    struct span name, pattern;
    if (!span_split(text, ':', &name, &pattern))
        return false;

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!span_equals_in_any_case(span_trim(name), kinds[i].name))
            continue;
        *parts = (struct rule_parts){
            .action = kinds[i].action,
            .syntax = kinds[i].syntax,
            .pattern = span_trim(pattern),
        };
        return true;
    }
    return false;
}

static char *spell(struct rule_parts parts)
{
    const struct rule_kind *kind = kinds;
    while (kind->action != parts.action || kind->syntax != parts.syntax)
        kind++;
    return string_format("%s:%.*s", kind->name, (int)parts.pattern.length, parts.pattern.start);
}

static bool check_pattern(struct rule_parts parts, struct error *error)
{
    if (parts.pattern.length == 0)
        return error_set(error, "the pattern is empty and would match everything; name a "
                                "function, file or module after the colon");
    if (span_contains(parts.pattern, "\n") || span_contains(parts.pattern, "\r"))
        return error_set(error, "a rule is one line; give each rule separately");
    if (parts.syntax == RULE_GLOB)
        return true;
    if (parts.syntax == RULE_STACK)
        return stack_pattern_check(parts.pattern, error);

    char *pattern = span_copy(parts.pattern);
    struct regex *regex = regex_compile(pattern, REGEX_MATCH_CASE, error);
    bool is_sound = regex != NULL;
    regex_free(regex);
    free(pattern);
    return is_sound || error_prefix(error, "bad expression");
}

static struct suggestion suggest_kind(struct span rule)
{
    struct span kind, pattern;
    if (!span_split(rule, ':', &kind, &pattern))
        return (struct suggestion){ "" };

    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        string_list_add(&names, kinds[i].name);

    char *word = span_copy(kind);
    struct suggestion suggestion = suggestion_for(word, &names);
    free(word);
    string_list_free(&names);
    return suggestion;
}

char *rule_normalize(struct span typed, struct error *error)
{
    struct rule_parts parts;
    if (!rule_split(typed, &parts)) {
        error_format(error,
                     "a rule starts with leak:, hide:, keep:, leak-re:, hide-re: or keep-re:%s",
                     suggest_kind(typed).text);
        return NULL;
    }
    return check_pattern(parts, error) ? spell(parts) : NULL;
}

const char *rule_why_off(const char *text, bool knows_allocators, bool knows_leak_kinds)
{
    struct rule_parts parts;
    if (!rule_split(span_of(text), &parts) || parts.syntax != RULE_STACK)
        return NULL;

    enum stack_distinction distinction = stack_pattern_distinction(parts.pattern, knows_leak_kinds);
    if (distinction == BY_LEAK_KIND)
        return "it needs match-leak-kinds, which the trace lacks";
    if (distinction == BY_ALLOCATOR && !knows_allocators)
        return "it needs the allocator's frame, which the trace lacks";
    return NULL;
}

/*
 * A plain pattern suits LeakSanitizer too, but has no escape for a control character.
 * An expression has, but cannot match a byte that is not UTF-8.
 */
static bool needs_expression(const char *text)
{
    bool has_control = false;
    while (*text) {
        uint32_t character = text_next_character(&text);
        if (character == REPLACEMENT_CHARACTER)
            return false;
        has_control |= text_is_control(character);
    }
    return has_control;
}

char *rule_for_text(enum rule_action action, const char *text)
{
    bool is_plain = !needs_expression(text);
    char *literal = is_plain ? string_copy(text) : regex_escape(text);
    for (char *line_end = literal; (line_end = strpbrk(line_end, "\r\n"));)
        *line_end = '*';

    char *pattern = string_format("^%s$", literal);
    char *rule = spell((struct rule_parts){
        .action = action,
        .syntax = is_plain ? RULE_GLOB : RULE_REGEX,
        .pattern = span_of(pattern),
    });
    free(pattern);
    free(literal);
    return rule;
}
