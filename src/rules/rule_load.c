#include "allocators.h"
#include "rule_text.h"

#include <string.h>

enum {
    WARNINGS_PER_SOURCE = 3,
};

/* Where lines come from, and how far they have been read. */
struct line_source {
    const char *name;
    enum rule_source source;
    uint32_t file;
    bool is_enabled;
    size_t line;
    size_t warning_count;
};

static void warn(struct rule_list *list, struct line_source *from, const char *problem)
{
    if (from->warning_count++ < WARNINGS_PER_SOURCE)
        string_list_format(&list->warnings, "%s:%zu: %s", from->name, from->line, problem);
}

static void warn_of_the_rest(struct rule_list *list, const struct line_source *from)
{
    if (from->warning_count > WARNINGS_PER_SOURCE)
        string_list_format(&list->warnings, "%s: more lines like those: %zu", from->name,
                           from->warning_count - WARNINGS_PER_SOURCE);
}

/* Valid rules that are unlikely to mean what their author thinks. */
static void warn_of_likely_slips(struct rule_list *list, struct line_source *from, const char *rule)
{
    if (strstr(rule, " #") || strstr(rule, "\t#"))
        warn(list, from,
             "the # and what follows are part of the pattern; a comment needs its own line");

    for (const char *cursor = rule; *cursor;) {
        if (text_next_character(&cursor) == REPLACEMENT_CHARACTER) {
            warn(list, from, "the pattern is not UTF-8, as names are; save the file as UTF-8");
            return;
        }
    }
}

static bool load_line(struct rule_list *list, struct line_source *from, struct span text,
                      struct error *error)
{
    from->line++;
    struct rule_line line = rule_line_parse(text, error);
    if (line.kind == LINE_RULE && !rule_list_check_room(list, error))
        line.kind = LINE_BAD_RULE;

    if (line.kind == LINE_RULE) {
        warn_of_likely_slips(list, from, line.rule);
        rule_list_load(list, line.rule, from->source, from->file,
                       line.is_enabled && from->is_enabled);
    }
    free(line.rule);

    if (line.kind == LINE_BAD_RULE && from->source == RULE_FROM_FILE)
        return error_prefix(error, "%s:%zu", from->name, from->line);
    if (line.kind == LINE_BAD_RULE || line.kind == LINE_UNKNOWN) {
        error_prepend(error, "line skipped");
        warn(list, from, error->message);
    }
    return true;
}

static bool load_content(struct rule_list *list, const char *content, struct error *error)
{
    struct line_source from = {
        .name = ARRAY_LAST(list->files),
        .source = RULE_FROM_FILE,
        .file = (uint32_t)list->files.count - 1,
        .is_enabled = true,
    };
    bool is_read = true;
    for (struct span line, ending; is_read && rule_text_next_line(&content, &line, &ending);)
        is_read = load_line(list, &from, line, error);
    warn_of_the_rest(list, &from);
    return is_read;
}

bool rule_list_read_file(struct rule_list *list, const char *path, struct error *error)
{
    char *content = rule_text_read(path, error);
    if (!content)
        return false;

    string_list_add(&list->files, path);
    bool is_read = valgrind_recognises(content) ? valgrind_load(list, content, error)
                                                : load_content(list, content, error);
    free(content);
    return is_read;
}

static void load_lines(struct rule_list *list, const string_list *lines, string_list *kept,
                       struct line_source from)
{
    struct error ignored;
    ARRAY_EACH (line, *lines) {
        load_line(list, &from, span_of(*line), &ignored);
        string_list_add(kept, *line);
    }
    warn_of_the_rest(list, &from);
}

static void apply_switches(struct rule_list *list, string_list *texts, bool is_enabled)
{
    string_list unknown = { 0 };
    ARRAY_EACH (text, *texts) {
        rule_id id = rule_list_find(list, *text);
        if (id != NO_ID) {
            list->rules.items[id].is_enabled = is_enabled;
            continue;
        }
        string_list_add(&unknown, *text);
        string_list_format(&list->warnings, "there is no rule '%s' to switch %s", *text,
                           is_enabled ? "on" : "off");
    }
    string_list_free(texts);
    *texts = unknown;
}

/* What is typed in the explorer stays on: its user has seen the effect. */
static void switch_off_blind_rules(struct rule_list *list)
{
    size_t count = 0;
    ARRAY_EACH (rule, list->rules) {
        if (rule->why_off || rule->source == RULE_FROM_KEYBOARD)
            continue;
        rule->why_off = rule_why_off(rule->text, list->knows_allocators, list->knows_leak_kinds);
        if (!rule->why_off || !rule->is_enabled)
            continue;

        rule->is_enabled = rule->is_loaded_enabled = false;
        const char *source = rule->source == RULE_FROM_FILE ? list->files.items[rule->file]
                                                            : rule_source_name(rule->source);
        if (!string_list_has(&list->to_enable, rule->text) && count++ < WARNINGS_PER_SOURCE)
            string_list_format(&list->warnings,
                               "%s: a rule is switched off: %s; name a caller in '%s', or force it "
                               "with --enable-rule",
                               source, rule->why_off, rule->text);
    }
    if (count > WARNINGS_PER_SOURCE)
        string_list_format(&list->warnings, "more rules are switched off likewise: %zu",
                           count - WARNINGS_PER_SOURCE);
}

/* Takes the text. A list is completed again when its trace is read again. */
static void warn_once(struct rule_list *list, char *warning)
{
    if (string_list_has(&list->warnings, warning))
        free(warning);
    else
        ARRAY_PUSH(list->warnings, warning);
}

/* In LeakSanitizer, `leak:calloc` hides all that calloc gave. */
static void warn_of_unseen_allocators(struct rule_list *list)
{
    ARRAY_EACH (rule, list->rules) {
        struct span name = span_of(rule->text);
        if (!rule->is_enabled || !span_take_prefix(&name, "leak:"))
            continue;
        span_take_prefix(&name, "^");
        span_take_suffix(&name, "$");
        char *text = span_copy(name);
        if (allocator_named(text) & ~every_operator_new || text_equals(text, "operator new[]"))
            warn_once(list,
                      string_format("'%s' hides less than in LeakSanitizer, as the trace does not "
                                    "record that allocator's frame; name a caller instead",
                                    rule->text));
        free(text);
    }
}

void rule_list_complete(struct rule_list *list, const string_list *embedded,
                        const string_list *builtin)
{
    if (!list->knows_leak_kinds)
        rule_list_drop_spare_kinds(list);
    if (!list->knows_allocators)
        warn_of_unseen_allocators(list);
    load_lines(list, embedded, &list->embedded_lines,
               (struct line_source){ .name = "the program's embedded suppressions",
                                     .source = RULE_FROM_TRACE,
                                     .file = NO_ID,
                                     .is_enabled = !list->disables_embedded });
    load_lines(list, builtin, &list->builtin_lines,
               (struct line_source){ .name = "the built-in suppressions",
                                     .source = RULE_BUILT_IN,
                                     .file = NO_ID,
                                     .is_enabled = !list->disables_builtin });
    switch_off_blind_rules(list);
    apply_switches(list, &list->to_enable, true);
    apply_switches(list, &list->to_disable, false);
}
