#include "facts.h"
#include "markdown.h"
#include "table.h"

void table_write_markdown(const struct export_job *job, const struct table *table)
{
    FILE *out = job->out;
    facts_write_markdown(job, table->pruning);

    struct table_cursor cursor;
    table_start(&cursor, job, table);
    for (size_t i = 0; i < cursor.count; i++)
        fprintf(out, "| %s ", cursor.fields[i].title);
    fputs("|\n", out);
    for (size_t i = 0; i < cursor.count; i++)
        fputs(cursor.fields[i].is_number ? "|---:" : "|---", out);
    fputs("|\n", out);

    while (table_next(&cursor)) {
        for (size_t i = 0; i < cursor.count; i++) {
            fputs("| ", out);
            markdown_write_text(out, cursor.fields[i].value ? cursor.fields[i].value : "");
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
}
