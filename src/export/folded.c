/*
 * Folded stacks, as flame graph tools read them: `main;parse;token 512`. A line holds what no
 * longer line does, so the lines add up to the subtree's total even when it is pruned or inverted.
 * A diff has two counts, before and after, on each line that changed: `main;parse 512 640`.
 */
#include "writers.h"

#include "model/names/folded_name.h"
#include "syntax/escape.h"

#include <string.h>

struct stack_line {
    const struct export_job *job;
    char **names;        /* by label; NULL until needed */
    ARRAY(char) path;    /* of the current row, each name followed by a semicolon */
    ARRAY(size_t) start; /* by depth: where in the path that name begins */
};

static bool looks_like_count(const char *word)
{
    size_t length = strspn(word, "-.0123456789");
    if (length > 0 && (word[length] == 'e' || word[length] == 'E'))
        length += 1 + strspn(word + length + 1, "+-0123456789");
    return word[length] == '\0';
}

/* Readers would see a count in `worker 12`, a comment in `# x` and two frames in `a;b`. */
static void disambiguate(char *name)
{
    char *space = strrchr(name, ' ');
    if (space && looks_like_count(space + 1))
        *space = '_';
    if (text_starts_with(name, "# "))
        name[1] = '_';
    while ((name = strchr(name, ';')))
        *name = ':';
}

static const char *folded_name(struct stack_line *line, label_id label)
{
    if (!line->names[label]) {
        line->names[label] = text_printable(export_name(line->job, label));
        disambiguate(line->names[label]);
    }
    return line->names[label];
}

static void step_to(struct stack_line *line, const struct listing_row *row)
{
    if (row->depth < line->start.count)
        line->path.count = line->start.items[row->depth];
    line->start.count = row->depth;
    ARRAY_PUSH(line->start, line->path.count);

    const char *name = folded_name(line, tree_label(line->job->result->tree, row->node));
    size_t length = strlen(name);
    ARRAY_RESERVE(line->path, line->path.count + length + 1);
    memcpy(line->path.items + line->path.count, name, length);
    line->path.count += length;
    ARRAY_PUSH(line->path, ';');
}

static void write_line(const struct export_job *job, struct span path,
                       const struct listing_row *row)
{
    const struct unit *unit = &result_metric(job->result)->unit;
    if (row->rest == 0)
        return;
    fwrite(path.start, 1, path.length, job->out);
    if (trace_base(job->result->trace))
        fprintf(job->out, " %s", format_exact(unit, row->rest_before).text);
    fprintf(job->out, " %s\n", format_exact(unit, row->rest_before + row->rest).text);
}

/* Such as `GC worker 5`, where no other stack starts so. */
static bool looks_like_title(struct stack_line *line, const struct listing_row *row)
{
    if (row->depth > 0 || row->listed_children > 0)
        return false;
    label_id label = tree_label(line->job->result->tree, row->node);
    return folded_name_is_prose(span_of(folded_name(line, label)));
}

static void write_rows(struct stack_line *line, const struct listing *listing, bool like_titles)
{
    for (size_t i = 0; i < listing->rows.count && export_is_wanted(line->job); i++) {
        const struct listing_row *row = &listing->rows.items[i];
        if (looks_like_title(line, row) != like_titles)
            continue;
        step_to(line, row);
        write_line(line->job, (struct span){ line->path.items, line->path.count - 1 }, row);
    }
}

/* The format has no comments, but its readers skip a line that does not end in a number. */
static void write_warnings(const struct export_job *job)
{
    string_list warnings = export_stored_warnings(job->result, CHOSEN_METRIC);
    ARRAY_EACH (warning, warnings) {
        line_continue(job->out, "# warning (", *warning);
        fputs(")\n", job->out);
    }
    string_list_free(&warnings);
}

/* A line that could be taken for a title at the top goes last. */
static void write_stacks(const struct export_job *job, const struct listing *listing)
{
    size_t label_count = job->result->labels->all.count;
    struct stack_line line = { .job = job, .names = NEW_ARRAY(char *, label_count) };
    write_warnings(job);
    write_rows(&line, listing, false);
    write_line(job, span_of("(pruned)"), &listing->root);
    write_rows(&line, listing, true);

    for (size_t label = 0; label < label_count; label++)
        free(line.names[label]);
    free(line.names);
    ARRAY_FREE(line.path);
    ARRAY_FREE(line.start);
}

bool folded_write(const struct export_job *job, struct error *error)
{
    return export_list_tree(job, write_stacks, error);
}
