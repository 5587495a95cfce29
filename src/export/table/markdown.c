#include "../syntax/escape.h"
#include "table.h"

static void write_cell(FILE *out, const char *text)
{
    fputs("| ", out);
    markdown_write_text(out, text);
    fputc(' ', out);
}

void table_write_markdown(const struct export_job *job, const struct table *table)
{
    FILE *out = job->out;
    facts_write_markdown(job, table->pruning);

    struct table_cursor cursor = table_start(job, table);
    for (size_t i = 0; i < cursor.count; i++)
        write_cell(out, cursor.fields[i].title);
    fputs("|\n", out);
    for (size_t i = 0; i < cursor.count; i++)
        fputs(cursor.fields[i].is_number ? "|---:" : "|---", out);
    fputs("|\n", out);

    while (table_next(&cursor)) {
        for (size_t i = 0; i < cursor.count; i++)
            write_cell(out, cursor.fields[i].value ? cursor.fields[i].value : "");
        fputs("|\n", out);
    }
    table_finish(&cursor);
}
