#include "table.h"

void table_write_json(const struct export_job *job, const struct table *table)
{
    struct json json = { .out = job->out };
    json_open_object(&json, NULL);
    facts_write_json(job, table->pruning, &json);
    if (table->describe_in_json)
        table->describe_in_json(job->result, &json);
    json_open_list(&json, table->name);

    struct table_cursor cursor = table_start(job, table);
    while (table_next(&cursor)) {
        json_open_object(&json, NULL);
        for (size_t i = 0; i < cursor.count; i++) {
            const struct field *field = &cursor.fields[i];
            if (field->is_number && field->value)
                json_literal(&json, field->title, field->value);
            else
                json_text(&json, field->title, field->value);
        }
        json_close_object(&json);
    }

    table_finish(&cursor);
    json_close_list(&json);
    json_close_object(&json);
}
