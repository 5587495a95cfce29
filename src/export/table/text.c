/* Numbers stand in aligned columns, and texts follow unaligned: their width is the terminal's. */
#include "table.h"

#include <string.h>

static void measure(const struct export_job *job, const struct table *table, int *widths)
{
    struct table_cursor cursor = table_start(job, table);
    for (size_t i = 0; i < cursor.count; i++)
        widths[i] = (int)strlen(cursor.fields[i].title);

    while (table_next(&cursor))
        for (size_t i = 0; i < cursor.count; i++)
            if (cursor.fields[i].is_number && cursor.fields[i].value)
                widths[i] = MAX(widths[i], (int)strlen(cursor.fields[i].value));
    table_finish(&cursor);
}

/* Texts after the first go in parentheses, since no column sets them apart. */
static void write_line(FILE *out, const struct table_cursor *cursor, const int *widths)
{
    bool has_text = false;
    for (size_t i = 0; i < cursor->count; i++) {
        const struct field *field = &cursor->fields[i];
        const struct column *column = &cursor->table->columns[field->column];
        const char *gap = i > 0 ? "  " : "";
        if (field->is_number) {
            const char *value = field->value ? field->value : "-";
            fprintf(out, "%s%*s", gap, widths[i] - (int)strlen(value), "");
            text_write_printable(out, value);
        } else if (column->text_width > 0) {
            char *printable = text_printable(field->value ? field->value : "");
            fprintf(out, "%s%-*s", gap, column->text_width, printable);
            free(printable);
        } else if (column->aside) {
            if (field->value && cursor->rows_read > 0) {
                fprintf(out, "%s%s", gap, column->aside);
                text_write_printable(out, field->value);
            }
        } else if (field->value) {
            fprintf(out, "%s%s", gap, has_text ? "(" : "");
            text_write_printable(out, field->value);
            fputs(has_text ? ")" : "", out);
            has_text = true;
        }
    }
    fputc('\n', out);
}

void table_write_text(const struct export_job *job, const struct table *table)
{
    int *widths = NEW_ARRAY(int, table->column_count);
    measure(job, table, widths);
    facts_write_text(job, table->pruning);

    struct table_cursor cursor = table_start(job, table);
    for (size_t i = 0; i < cursor.count; i++)
        cursor.fields[i].value = cursor.fields[i].title;
    do
        write_line(job->out, &cursor, widths);
    while (table_next(&cursor));
    table_finish(&cursor);
    free(widths);
}
