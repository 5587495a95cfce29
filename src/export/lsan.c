/* The active leak rules as LeakSanitizer reads them. It stops at any other line but a comment. */
#include "writers.h"

#include "analysis/accounts/account.h"
#include "model/naming/call_site.h"
#include "syntax/escape.h"

/* A stray byte counts too, as a terminal may take it for one. */
static bool is_control(uint32_t character)
{
    return text_is_control(character) || character == REPLACEMENT_CHARACTER;
}

static bool has_control(const char *text)
{
    while (*text)
        if (is_control(text_next_character(&text)))
            return true;
    return false;
}

/* It takes any `$` for the end of the name, and cannot spell a control character. */
static void write_exact_rule(FILE *out, const char *name)
{
    fputs("leak:^", out);
    while (*name) {
        const char *start = name;
        uint32_t character = text_next_character(&name);
        if (character == '$' || is_control(character))
            fputc('*', out);
        else
            fwrite(start, 1, (size_t)(name - start), out);
    }
    fputs("$\n", out);
}

static void write_expansion(const struct export_job *job, rule_id id, const char *rule)
{
    string_list names = account_of_names(job->result, id);
    line_write(job->out,
               names.count > 0 ? "# the names in this trace for " : "# no name in this trace for ",
               rule);
    ARRAY_EACH (name, names)
        if (!text_has_code_offset(*name))
            write_exact_rule(job->out, *name);
    string_list_free(&names);
}

/* NULL for a rule that is written. */
static const char *why_left_out(const char *rule, struct rule_parts parts)
{
    if (parts.action != RULE_LEAK || parts.syntax == RULE_STACK)
        return "# left out, as LeakSanitizer has no such rule: ";
    if (parts.syntax == RULE_REGEX)
        return NULL;
    if (text_has_code_offset(rule))
        return "# left out, as LeakSanitizer matches no address: ";
    return has_control(rule) ? "# left out, as it has a control character: " : NULL;
}

size_t export_count_lost_on_lsan(const struct rule_list *list)
{
    size_t count = 0;
    struct rule_parts parts;
    ARRAY_EACH (rule, list->rules)
        count += rule->is_enabled && rule_split(span_of(rule->text), &parts) &&
                 parts.action == RULE_LEAK && why_left_out(rule->text, parts);
    return count;
}

bool lsan_write(const struct export_job *job, struct error *error)
{
    (void)error;
    line_write(job->out, "# For LSAN_OPTIONS=suppressions=FILE. Written by: ", job->reproduce);
    string_list warnings = result_warnings(job->result);
    ARRAY_EACH (warning, warnings)
        line_write(job->out, "# warning: ", *warning);
    string_list_free(&warnings);

    const struct rule_list *list = &job->result->query.rules;
    for (rule_id id = 0; id < list->rules.count; id++) {
        const struct rule *rule = &list->rules.items[id];
        struct rule_parts parts;
        if (!rule->is_enabled || !rule_split(span_of(rule->text), &parts))
            continue;

        const char *reason = why_left_out(rule->text, parts);
        if (reason)
            line_write(job->out, reason, rule->text);
        else if (parts.syntax == RULE_REGEX)
            write_expansion(job, id, rule->text);
        else
            fprintf(job->out, "%s\n", rule->text);
    }
    return true;
}
