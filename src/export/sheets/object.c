/* The path that holds one object. The text of strings stays out: it may be anybody's data. */
#include "../table/table.h"
#include "analysis/objects/objects.h"

#include <string.h>

enum {
    FIELD,
    TYPE,
    ADDRESS,
    RETAINED,
    SELF,
    REPEATS,
    NOTE,
    WIDEST_FIELD = 32,
};

struct rows {
    instance_list path;
    string_list fields;
    string_list addresses;
    string_list notes;
};

static void read_row(const struct export_job *job, const void *table_rows, size_t index,
                     struct cell *cells)
{
    const struct rows *rows = table_rows;
    struct instance step = rows->path.items[index];
    const struct object_graph *graph =
        retention_of(job->result, NULL)->dumps.items[step.dump].graph;
    cells[FIELD].text = rows->fields.items[index];
    cells[TYPE].text = export_name(job, instance_type(job->result, step));
    cells[ADDRESS].text = rows->addresses.items[index];
    cells[RETAINED].number = step.retained;
    cells[SELF].number = graph->size.items[step.object];
    cells[REPEATS].number = step.repeats;
    cells[NOTE].text = rows->notes.items[index];
}

static void write_path(const struct export_job *asked, const struct rows *rows)
{
    size_t field_width = 0;
    ARRAY_EACH (field, rows->fields)
        field_width = MAX(field_width, strlen(*field));
    bool has_notes = false;
    ARRAY_EACH (step, rows->path)
        has_notes |= step->repeats > 0;

    const struct column columns[] = {
        [FIELD] = { "field", field_width > 0 ? "FIELD" : NULL, COLUMN_TEXT,
                    .text_width = (int)CLAMP(field_width, strlen("FIELD"), WIDEST_FIELD) },
        [TYPE] = { "type", "TYPE", .type = COLUMN_TEXT },
        [ADDRESS] = { "object", "OBJECT", COLUMN_TEXT, .aside = "" },
        [RETAINED] = { "retained", "RETAINED", .type = COLUMN_BYTES },
        [SELF] = { "self", "SELF", .type = COLUMN_BYTES },
        [REPEATS] = { .key = "repeats", .type = COLUMN_INTEGER },
        [NOTE] = { .heading = has_notes ? "NOTE" : NULL, .type = COLUMN_TEXT, .aside = "" },
    };
    struct table table = {
        .name = "holders",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = rows->path.count,
        .read_row = read_row,
        .rows = rows,
    };

    struct instance object = ARRAY_LAST(rows->path);
    fact_list findings = { 0 };
    fact_add(&findings, "object", "%s %s",
             result_name(asked->result, instance_type(asked->result, object)),
             ARRAY_LAST(rows->addresses));
    fact_add(&findings, "retains", "%s", format_bytes(object.retained).text);
    fact_add(&findings, "rows", "the shortest path from the root to it");
    struct export_job job = *asked;
    job.findings = &findings;
    table_write(&job, &table);
    fact_list_free(&findings);
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    const struct result *result = job->result;
    struct instance object;
    if (!retention_of(result, job->progress))
        return progress_check(job->progress, error);
    if (!instance_find(result, job->options->item, &object, error))
        return error_prefix(error, "--object");

    struct rows rows = { 0 };
    instance_path(result, object, &rows.path);
    ARRAY_EACH (step, rows.path) {
        ARRAY_PUSH(rows.fields, field_format(result->trace, step->field));
        string_list_add(&rows.addresses, instance_format(result, *step).text);
        if (step->repeats > 0)
            string_list_format(&rows.notes, "last of %s in a row",
                               format_count((int64_t)step->repeats + 1).text);
        else
            string_list_add(&rows.notes, "");
    }
    write_path(job, &rows);
    ARRAY_FREE(rows.path);
    string_list_free(&rows.fields);
    string_list_free(&rows.addresses);
    string_list_free(&rows.notes);
    return true;
}

const struct sheet object_sheet = {
    .name = "object",
    .write = write_sheet,
    .needs = HAS_OBJECTS,
    .lack = "this trace has no objects; --object needs a V8 heap snapshot, or a CLR Profiler log "
            "with a heap dump",
    .has_no_metric = true,
    .is_of_item = true,
};
