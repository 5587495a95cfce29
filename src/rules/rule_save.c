#include "rule_text.h"

#include "io/output.h"
#include "valgrind.h"

#include <string.h>
#include <sys/stat.h>

struct saving {
    const struct rule_list *list;
    FILE *out;
    bool *is_written;   /* by rule */
    struct span ending; /* the file's own style of line ending */
    bool is_line_open;
};

static void write_span(FILE *out, struct span span)
{
    fwrite(span.start, 1, span.length, out);
}

static void write_rule(struct saving *saving, rule_id id)
{
    const struct rule *rule = &saving->list->rules.items[id];
    if (saving->is_line_open)
        write_span(saving->out, saving->ending);
    fprintf(saving->out, "%s%s", rule->is_enabled ? "" : SWITCHED_OFF, rule->text);
    write_span(saving->out, saving->ending);
    saving->is_line_open = false;
    saving->is_written[id] = true;
}

static void write_replacements(struct saving *saving, const char *replaced)
{
    for (rule_id id = 0; id < saving->list->rules.count; id++)
        if (!saving->is_written[id] &&
            text_equals(saving->list->rules.items[id].replaces, replaced))
            write_rule(saving, id);
}

static void update_line(struct saving *saving, struct span text, struct span ending)
{
    struct error ignored;
    struct rule_line line = rule_line_parse(text, &ignored);
    rule_id id = line.rule ? rule_list_find(saving->list, line.rule) : NO_ID;
    const struct rule *rule = id != NO_ID ? &saving->list->rules.items[id] : NULL;
    if (ending.length > 0)
        saving->ending = ending;

    if (rule && rule->is_deleted) {
        write_replacements(saving, rule->text);
    } else if (rule && rule->is_enabled != line.is_enabled) {
        write_rule(saving, id);
    } else {
        write_span(saving->out, text);
        write_span(saving->out, ending);
        saving->is_line_open = ending.length == 0;
        if (rule)
            saving->is_written[id] = true;
    }
    free(line.rule);
}

/* Embedded and built-in rules come back by themselves, so only a changed switch is saved. */
static bool belongs_in_file(const struct rule *rule)
{
    if (rule->source == RULE_FROM_TRACE || rule->source == RULE_BUILT_IN)
        return rule->is_enabled != rule->is_loaded_enabled;
    return !rule->is_deleted;
}

static bool write_file(const struct rule_list *list, const char *path, const char *old_content,
                       struct error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;

    struct saving saving = {
        .list = list,
        .out = output.stream,
        .is_written = NEW_ARRAY(bool, list->rules.count),
        .ending = span_of("\n"),
    };
    for (struct span line, ending; rule_text_next_line(&old_content, &line, &ending);)
        update_line(&saving, line, ending);
    for (rule_id id = 0; id < list->rules.count; id++)
        if (!saving.is_written[id] && belongs_in_file(&list->rules.items[id]))
            write_rule(&saving, id);
    free(saving.is_written);
    return output_commit(&output, error);
}

/* Reads the files again, as the next run would, and puts the user's switches back on top. */
static bool reload(struct rule_list *list, const char *saved_path, struct error *error)
{
    struct rule_list fresh = {
        .disables_builtin = list->disables_builtin,
        .disables_embedded = list->disables_embedded,
    };
    bool is_read = true;
    bool is_listed = false;
    ARRAY_EACH (path, list->files) {
        /* A pipe cannot be read twice, and the saved file now holds its rules. */
        struct stat status;
        if (stat(*path, &status) == 0 && S_ISREG(status.st_mode))
            is_read = is_read && rule_list_read_file(&fresh, *path, error);
        is_listed |= paths_are_same_file(*path, saved_path);
    }
    if (!is_read || (!is_listed && !rule_list_read_file(&fresh, saved_path, error))) {
        rule_list_free(&fresh);
        return false;
    }

    rule_list_complete(&fresh, &list->embedded_lines, &list->builtin_lines);
    ARRAY_EACH (rule, list->rules) {
        rule_id id = rule_list_find(&fresh, rule->text);
        if (id != NO_ID) {
            fresh.rules.items[id].is_enabled = rule->is_enabled;
            fresh.rules.items[id].is_deleted = rule->is_deleted;
        }
    }
    rule_list_free(list);
    *list = fresh;
    return true;
}

/* Appending to some other kind of file, such as a trace named by mistake, would spoil it. */
static bool check_is_rule_file(const char *path, const char *content, struct error *error)
{
    if (valgrind_recognises(content))
        return error_set(error, "%s is a Valgrind file, which is only read; choose another name",
                         path);

    size_t rules = 0;
    size_t others = 0;
    for (struct span text, ending; rule_text_next_line(&content, &text, &ending);) {
        struct rule_line line = rule_line_parse(text, error);
        rules += line.kind == LINE_RULE;
        others += line.kind == LINE_UNKNOWN;
        free(line.rule);
    }
    return rules > 0 || others == 0 ||
           error_set(error, "%s exists and is not a rule file; choose another name", path);
}

bool rule_list_save(struct rule_list *list, const char *path, struct error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (strcmp(path, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
        return error_set(error, "%s is not a regular file; choose another name", path);

    char *old_content = exists ? rule_text_read(path, error) : string_copy("");
    bool is_saved = old_content && check_is_rule_file(path, old_content, error) &&
                    write_file(list, path, old_content, error) && reload(list, path, error);
    free(old_content);
    return is_saved;
}
