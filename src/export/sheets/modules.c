/* The programs and libraries, with their builds and where their names are from. */
#include "analysis/reports/modules.h"
#include "../table/table.h"

enum {
    MODULE,
    BUILD_ID,
    TOTAL,
    PERCENT,
    UNNAMED,
    NAMES,
    EVIDENCE,
    FILE_NAME,
    PROBLEM,
    NAMES_IN_WORDS,
    SHOWN_MODULE,
    SHOWN_BUILD_ID,
};

static const struct column columns[] = {
    [MODULE] = { .key = "module", .type = COLUMN_TEXT },
    [BUILD_ID] = { .key = "build_id", .type = COLUMN_TEXT },
    [TOTAL] = { .key = "total", .heading = "TOTAL", .type = COLUMN_AMOUNT, .is_change = true },
    [PERCENT] = { .key = "percent", .heading = "%", .type = COLUMN_SHARE },
    [UNNAMED] = { .key = "unnamed",
                  .heading = "UNNAMED",
                  .type = COLUMN_AMOUNT,
                  .is_change = true },
    [NAMES] = { .key = "names", .type = COLUMN_TEXT },
    [EVIDENCE] = { .key = "evidence", .type = COLUMN_TEXT },
    [FILE_NAME] = { .key = "file", .type = COLUMN_TEXT },
    [PROBLEM] = { .key = "problem", .type = COLUMN_TEXT },
    [NAMES_IN_WORDS] = { .heading = "NAMES", .type = COLUMN_TEXT, .text_width = 28 },
    [SHOWN_MODULE] = { .heading = "MODULE", .type = COLUMN_TEXT },
    [SHOWN_BUILD_ID] = { .heading = "BUILD ID", .type = COLUMN_TEXT, .aside = "build id " },
};

struct rows {
    ARRAY(const struct module *) modules;
    string_list descriptions;
};

static void read_row(const struct export_job *job, const void *table_rows, size_t index,
                     struct cell *cells)
{
    const struct rows *rows = table_rows;
    const struct module *module = rows->modules.items[index];
    struct naming_outcome outcome = module_outcome(module);
    cells[MODULE].text = module->path;
    cells[BUILD_ID].text = cells[SHOWN_BUILD_ID].text = module->build_id;
    cells[TOTAL].number = cells[PERCENT].number = module->total;
    cells[UNNAMED].number = module->unnamed;
    cells[NAMES].text = module_origin_key(module);
    cells[EVIDENCE].text = module_evidence_key(module);
    cells[FILE_NAME].text = trace_text(job->result->trace, outcome.file);
    cells[PROBLEM].text = trace_text(job->result->trace, outcome.problem);
    cells[SHOWN_MODULE].text = *module->path ? module->path : "[unknown]";
    cells[NAMES_IN_WORDS].text = rows->descriptions.items[index];
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    if (job->options->has_min_percent)
        return error_set(error, "the modules view shows every module; leave out --min-percent");

    struct rows rows = { 0 };
    ARRAY_EACH (module, modules_of(job->result)->ranked) {
        ARRAY_PUSH(rows.modules, module);
        ARRAY_PUSH(rows.descriptions, module_describe_names(module));
    }

    struct table table = {
        .name = "modules",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = rows.modules.count,
        .read_row = read_row,
        .rows = &rows,
    };
    table_write(job, &table);
    ARRAY_FREE(rows.modules);
    string_list_free(&rows.descriptions);
    return true;
}

const struct sheet modules_sheet = { .name = "modules", .write = write_sheet };
