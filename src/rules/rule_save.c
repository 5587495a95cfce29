/*
 * Others may have changed the file since it was loaded. So a save does not write the list: it
 * applies to the file's present lines what the user has changed, and then loads the result.
 */
#include "rule_text.h"

#include "io/output.h"
#include "io/packing.h"

#include <string.h>
#include <unistd.h>

struct saving {
    const struct rule_list *list;
    FILE *out;
    bool *is_written;   /* by rule */
    struct span ending; /* the file's own style of line ending */
    bool is_line_open;
};

/* A deleted rule is switched off too, but may have been so before. */
bool rule_is_changed_by_user(const struct rule *rule)
{
    return rule->source == RULE_FROM_OPTION || rule->source == RULE_FROM_KEYBOARD ||
           rule->is_deleted || rule->is_enabled != rule->is_loaded_enabled;
}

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
    rule_id first_not_from_file = (rule_id)saving->list->file_rules.count;
    for (rule_id id = first_not_from_file; id < saving->list->rules.count; id++)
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
    } else if (rule && rule_is_changed_by_user(rule) && rule->is_enabled != line.is_enabled) {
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

/*
 * By file, whether its rules go into the saved one. A file that joins the list gets them all, so
 * that it can stand alone. A pipe cannot be read again, nor can a file that is gone.
 */
static bool *choose_files_to_copy(const struct rule_list *list, const char *path)
{
    bool is_new = !rule_list_has_file(list, path);
    bool *is_copied = NEW_ARRAY(bool, list->files.count);
    for (size_t i = 0; i < list->files.count; i++)
        is_copied[i] = is_new || !path_is_regular_file(list->files.items[i]);
    return is_copied;
}

/* For a rule that the file lacks. If it was loaded from there, someone has taken it out. */
static bool is_to_be_added(const struct rule *rule, const bool *is_file_copied)
{
    if (rule->source == RULE_FROM_TRACE || rule->source == RULE_BUILT_IN)
        return rule->is_enabled != rule->is_loaded_enabled;
    if (rule->source == RULE_FROM_FILE && !is_file_copied[rule->file])
        return rule->is_enabled && !rule->is_loaded_enabled;
    return !rule->is_deleted;
}

/* The caller frees it. It is incomplete after a cancellation. */
static char *updated_content(const struct rule_list *list, const char *path, const char *content,
                             struct progress *progress)
{
    struct text_stream updated;
    struct saving saving = {
        .list = list,
        .out = text_stream_open(&updated),
        .is_written = NEW_ARRAY(bool, list->rules.count),
        .ending = span_of("\n"),
    };
    for (struct span line, ending;
         !progress_is_cancelled(progress) && rule_text_next_line(&content, &line, &ending);)
        update_line(&saving, line, ending);

    bool *is_file_copied = choose_files_to_copy(list, path);
    for (rule_id id = 0; id < list->rules.count; id++)
        if (!saving.is_written[id] && is_to_be_added(&list->rules.items[id], is_file_copied))
            write_rule(&saving, id);
    free(is_file_copied);
    free(saving.is_written);
    return text_stream_close(&updated);
}

static bool refuse_irregular(const char *path, struct error *error)
{
    return error_set(error, "%s is not a regular file; choose another name", path);
}

static bool write_file(const char *path, const char *content, struct error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    if (!output.temporary) {
        output_discard(&output);
        return refuse_irregular(path, error);
    }

    enum packing packing = packing_of_file(path);
    packing_write(packing != PACKING_NONE ? packing : packing_of_name(path), span_of(content),
                  output.stream);
    return output_commit(&output, error);
}

/* Reads the files again, as the next run would, and puts the user's changes back on top. */
static bool reload(struct rule_list *list, const char *saved_path, struct error *error)
{
    struct rule_list fresh = {
        .disables_builtin = list->disables_builtin,
        .disables_embedded = list->disables_embedded,
        .knows_allocators = list->knows_allocators,
        .knows_leak_kinds = list->knows_leak_kinds,
    };
    bool is_read = true;
    ARRAY_EACH (path, list->files)
        if (path_is_regular_file(*path))
            is_read = is_read && rule_list_read_file(&fresh, *path, error);
    if (!rule_list_has_file(list, saved_path))
        is_read = is_read && rule_list_read_file(&fresh, saved_path, error);
    if (!is_read) {
        rule_list_free(&fresh);
        return error_prefix(error, "saved, but the rules no longer load");
    }

    rule_list_complete(&fresh, &list->embedded_lines, &list->builtin_lines);
    ARRAY_EACH (rule, list->rules) {
        rule_id id = rule_list_find(&fresh, rule->text);
        if (id != NO_ID && rule_is_changed_by_user(rule)) {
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
    for (struct span text, ending; rules == 0 && rule_text_next_line(&content, &text, &ending);) {
        struct rule_line line = rule_line_parse(text, error);
        rules += line.kind == LINE_RULE;
        others += line.kind == LINE_UNKNOWN;
        free(line.rule);
    }
    return rules > 0 || others == 0 ||
           error_set(error, "%s exists and is not a rule file; choose another name", path);
}

bool rule_list_has_file(const struct rule_list *list, const char *path)
{
    ARRAY_EACH (file, list->files)
        if (paths_are_same_file(*file, path))
            return true;
    return false;
}

bool rule_list_save(struct rule_list *list, const char *path, struct progress *progress,
                    struct error *error)
{
    bool exists = access(path, F_OK) == 0;
    if (strcmp(path, "-") == 0 || (exists && !path_is_regular_file(path)))
        return refuse_irregular(path, error);

    char *old_content = exists ? rule_text_read(path, error) : string_copy("");
    char *content = old_content && check_is_rule_file(path, old_content, error)
                        ? updated_content(list, path, old_content, progress)
                        : NULL;
    bool is_saved = content && progress_check(progress, error) &&
                    write_file(path, content, error) && reload(list, path, error);
    free(content);
    free(old_content);
    return is_saved;
}
