/* RFC 4180. CSV has no place for facts, so warnings get a column, which the first row fills. */
#include "table.h"

#include <string.h>

/* A spreadsheet would run such a cell as a formula. A leading apostrophe makes it text. */
static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    return first != '\0' && strchr("=+-@", first);
}

static void write_text(FILE *out, const char *text)
{
    /* Where lists are separated by semicolons, an unquoted one would start a new cell. */
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    fputs(quote, out);
    if (looks_like_formula(text))
        fputc('\'', out);

    for (const char *mark; (mark = strchr(text, '"')); text = mark + 1) {
        char *before = string_copy_span(text, (size_t)(mark - text));
        text_write_printable(out, before);
        fputs("\"\"", out);
        free(before);
    }
    text_write_printable(out, text);
    fputs(quote, out);
}

static void write_fields(FILE *out, const struct table_cursor *cursor)
{
    for (size_t i = 0; i < cursor->count; i++) {
        const struct field *field = &cursor->fields[i];
        if (i > 0)
            fputc(',', out);
        if (field->value && field->is_number)
            fputs(field->value, out);
        else if (field->value)
            write_text(out, field->value);
    }
}

void table_write_csv(const struct export_job *job, const struct table *table)
{
    FILE *out = job->out;
    string_list warnings = result_warnings(job->result);
    char *all_warnings = string_list_join(&warnings, " | ");

    struct table_cursor cursor = table_start(job, table);
    for (size_t i = 0; i < cursor.count; i++) {
        fputs(i > 0 ? "," : "", out);
        write_text(out, cursor.fields[i].title);
    }
    fputs(warnings.count > 0 ? ",warnings\r\n" : "\r\n", out);

    while (table_next(&cursor)) {
        write_fields(out, &cursor);
        if (warnings.count > 0) {
            fputc(',', out);
            write_text(out, cursor.rows_read == 1 ? all_warnings : "");
        }
        fputs("\r\n", out);
    }
    table_finish(&cursor);
    free(all_warnings);
    string_list_free(&warnings);
}
