/* Exporting the selection, through the same query and writers as the `export` command. */
#include "dialogs.h"

#include "analysis/accounts/meaning.h"
#include "analysis/time/counters.h"
#include "export/destination.h"
#include "model/names/names.h"

#include <ctype.h>
#include <string.h>

enum {
    SUGGESTED_NAME_LIMIT = 40
};

static void ask_for_path(struct explorer *explorer, const char *suggestion);

static const struct sheet *panel_sheet(const struct explorer *explorer)
{
    return explorer->panel ? explorer->panel->sheet : NULL;
}

static const struct sheet *exported_sheet(const struct explorer *explorer)
{
    return panel_sheet(explorer) ? panel_sheet(explorer) : explorer->view->sheet;
}

/* NULL where the whole view is written. */
static const struct outline_row *exported_row(const struct explorer *explorer)
{
    return panel_sheet(explorer) || explorer->view->exports_everything
               ? NULL
               : explorer_selected_row(explorer);
}

static label_id choose_item(struct explorer *explorer, struct export_options *options)
{
    const struct view *view = explorer->view;
    return view->choose_item && !panel_sheet(explorer) ? view->choose_item(explorer, options)
                                                       : NO_ID;
}

static bool export_selection(struct explorer *explorer, const struct export_format *format,
                             FILE *out, struct error *error)
{
    struct export_options options = { .sheet = exported_sheet(explorer),
                                      .format = format,
                                      .source_maps = explorer->source_maps };
    choose_item(explorer, &options);
    struct query query = query_copy(&explorer->adopted->query);
    const struct outline_row *row = exported_row(explorer);
    if (format && format->is_of_rules)
        options.sheet = format->own_sheet;
    else if (row)
        string_replace(&query.subtree, path_format(explorer->result->tree, row->node));

    struct result *result = result_vary(explorer->adopted, &query, explorer->progress, error);
    bool is_written = result && export_write(result, &options, out, explorer->progress, error);
    result_free(result);
    query_free(&query);
    return is_written;
}

static struct guard guard_of(const struct explorer *explorer)
{
    return (struct guard){ &explorer->adopted->query, explorer->identify, OVERWRITE_SAFELY };
}

static bool write_file(struct explorer *explorer, const char *path, struct error *error)
{
    struct output output;
    if (!destination_open(&output, guard_of(explorer), path, error))
        return false;
    if (!export_selection(explorer, export_format_of_path(path), output.stream, error)) {
        output_discard(&output);
        return false;
    }

    bool keeps_former = output.former != NULL;
    if (!output_commit(&output, error))
        return false;
    size_t lost = export_format_of_path(path) == export_format_named("lsan", error)
                      ? export_count_lost_on_lsan(&explorer_query(explorer)->rules)
                      : 0;
    char *told = lost > 0
                     ? string_format("Wrote %s without %zu rule%s that LeakSanitizer cannot match",
                                     path, lost, text_plural(lost))
                     : string_format("Wrote %s", path);
    if (keeps_former)
        string_replace(&told, string_format("%s; the former file is %s" FORMER_SUFFIX, told, path));
    explorer_tell(explorer, lost > 0 ? ROLE_WARNING : ROLE_PLAIN, "%s", told);
    free(told);
    return true;
}

static void ask_again(struct explorer *explorer, const char *path, const struct error *error)
{
    ask_for_path(explorer, path);
    prompt_refuse(explorer, error);
    explorer->prompt.has_unreported_change = false;
}

static void write_and_close(struct explorer *explorer, const char *path)
{
    struct error error;
    if (write_file(explorer, path, &error))
        prompt_close(&explorer->prompt);
    else
        ask_again(explorer, path, &error);
}

static void answer_overwrite(struct explorer *explorer, key_code key)
{
    const char *path = explorer->prompt.state;
    if (key == 'y')
        write_and_close(explorer, path);
    else if (key == 'n')
        ask_for_path(explorer, path);
}

static bool check_target(const struct explorer *explorer, const char *path, struct error *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return error_set(error, "%s is not a regular file; choose another name", path);
    return destination_check(guard_of(explorer), path, error);
}

static void accept_path(struct explorer *explorer, const char *typed)
{
    static const struct prompt_kind question = { .on_answer = answer_overwrite,
                                                 .free_state = free };
    char *path = prompt_path(typed);
    struct error error;
    struct stat status;
    if (!*path) {
        prompt_close(&explorer->prompt);
    } else if (!check_target(explorer, path, &error)) {
        ask_again(explorer, path, &error);
    } else if (lstat(path, &status) == 0) {
        prompt_open(&explorer->prompt, &question, string_copy(path), "Overwrite it? (y/n) ", "");
        prompt_note(&explorer->prompt, ROLE_WARNING, "%s exists", path);
    } else {
        write_and_close(explorer, path);
    }
    free(path);
}

static bool explain_formats(struct explorer *explorer, const char *typed)
{
    (void)typed;
    prompt_note(&explorer->prompt, ROLE_FAINT,
                "The extension chooses the format; Tab goes through them");
    return true;
}

static void next_extension(struct explorer *explorer)
{
    struct span name = span_of(explorer->prompt.editor.text);
    string_list extensions = export_extensions(exported_sheet(explorer));
    size_t next = 0;
    for (size_t i = 0; i < extensions.count; i++) {
        if (span_ends_with(name, extensions.items[i])) {
            name.length -= strlen(extensions.items[i]);
            next = (i + 1) % extensions.count;
            break;
        }
    }
    char *renamed = string_format("%.*s%s", (int)name.length, name.start, extensions.items[next]);
    prompt_set_text(&explorer->prompt, renamed);
    free(renamed);
    string_list_free(&extensions);
}

static void ask_for_path(struct explorer *explorer, const char *suggestion)
{
    static const struct prompt_kind kind = {
        .on_change = explain_formats,
        .on_accept = accept_path,
        .on_alternative = next_extension,
    };
    prompt_open(&explorer->prompt, &kind, NULL, "Write to: ", suggestion);
}

static const char *subject_word(const struct explorer *explorer)
{
    const struct result *result = explorer->result;
    return explorer->view->file_word ? explorer->view->file_word
                                     : meaning_of(result, result->metric).word;
}

/* Such as leaked-shop-audit.txt */
static char *suggest_name(struct explorer *explorer)
{
    if (panel_sheet(explorer))
        return string_format("%s.txt", explorer->panel->component.name);

    const struct result *result = explorer->result;
    const struct outline_row *row = exported_row(explorer);
    struct span subject =
        span_of(counters_stand_alone(result->trace) ? "counters" : explorer->view->component.name);
    struct export_options options = { 0 };
    label_id label = row ? tree_label(result->tree, row->node) : choose_item(explorer, &options);
    if (label != NO_ID)
        subject = name_bare(label_short_name(result->labels, label));

    const char *word = options.sheet ? options.sheet->name : subject_word(explorer);
    char *words = string_format("%s %.*s", word, (int)subject.length, subject.start);
    size_t length = 0;
    for (const char *cursor = words; *cursor && length < SUGGESTED_NAME_LIMIT; cursor++) {
        if (isascii(*cursor) && (isalnum(*cursor) || *cursor == '_'))
            words[length++] = *cursor;
        else if (length > 0 && words[length - 1] != '-')
            words[length++] = '-';
    }
    length -= length > 0 && words[length - 1] == '-';

    const char *extension = explorer->view->extension ? explorer->view->extension : ".txt";
    char *name = string_format("%.*s%s", (int)length, words, extension);
    free(words);
    return name;
}

void write_selection(struct explorer *explorer)
{
    char *name = suggest_name(explorer);
    ask_for_path(explorer, name);
    free(name);
}

void write_for_leak_sanitizer(struct explorer *explorer)
{
    ask_for_path(explorer, "leaks.lsan");
    prompt_note(&explorer->prompt, ROLE_FAINT,
                "A name that ends in .lsan gets the active leak rules, for LeakSanitizer");
    explorer->prompt.has_unreported_change = false;
}

void copy_selection(struct explorer *explorer)
{
    struct text_stream stream;
    struct error error;
    bool is_written = export_selection(explorer, NULL, text_stream_open(&stream), &error);
    char *text = text_stream_close(&stream);
    if (is_written)
        clipboard_send(explorer, text);
    else
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
    free(text);
}
