/* The flat profile. */
#include "analysis/functions.h"
#include "../table/table.h"
#include "../writers.h"
#include "analysis/meaning.h"

enum {
    SHOWN_SELF,
    SHOWN_SELF_SHARE,
    SHOWN_TOTAL,
    SHOWN_TOTAL_SHARE,
    SHOWN_BEFORE,
    SHOWN_AFTER,
    FUNCTION,
    SIGNATURE,
    MODULE,
    SELF,
    TOTAL,
    PERCENT,
    BEFORE,
    AFTER,
    FATE,
};

/* People get the amounts before the name, and programs after it. */
static const struct column columns[] = {
    [SHOWN_SELF] = { .heading = "SELF", .type = COLUMN_CHANGE },
    [SHOWN_SELF_SHARE] = { .heading = "%", .type = COLUMN_SHARE },
    [SHOWN_TOTAL] = { .heading = "TOTAL", .type = COLUMN_CHANGE },
    [SHOWN_TOTAL_SHARE] = { .heading = "%", .type = COLUMN_SHARE },
    [SHOWN_BEFORE] = { .heading = "BEFORE", .type = COLUMN_AMOUNT, .is_for_diffs = true },
    [SHOWN_AFTER] = { .heading = "AFTER", .type = COLUMN_AMOUNT, .is_for_diffs = true },
    [FUNCTION] = { .key = "function", .heading = NAME_HEADING, .type = COLUMN_TEXT },
    [SIGNATURE] = { .key = "signature", .heading = "SIGNATURE", .is_signature = true },
    [MODULE] = { .key = "module", .heading = "MODULE", .type = COLUMN_TEXT },
    [SELF] = { .key = "self", .type = COLUMN_AMOUNT },
    [TOTAL] = { .key = "total", .type = COLUMN_AMOUNT },
    [PERCENT] = { .key = "percent", .type = COLUMN_SHARE },
    [BEFORE] = { .key = "before", .type = COLUMN_AMOUNT, .is_for_diffs = true },
    [AFTER] = { .key = "after", .type = COLUMN_AMOUNT, .is_for_diffs = true },
    [FATE] = { .key = "status", .heading = "STATUS", .type = COLUMN_TEXT, .is_for_diffs = true },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    const struct function_row *row = (const struct function_row *)rows + index;
    const char *module = label_get(&job->analysis->labels, row->label)->module;
    cells[FUNCTION].text = export_name(job, row->label);
    cells[SIGNATURE].text = label_signature(label_get(&job->analysis->labels, row->label));
    cells[MODULE].text = job->audience == FOR_PEOPLE ? text_base_name(module) : module;
    cells[SELF].number = row->self;
    cells[TOTAL].number = row->total;
    cells[SHOWN_BEFORE].number = cells[BEFORE].number = row->before;
    cells[SHOWN_AFTER].number = cells[AFTER].number = row->before + row->total;
    cells[FATE].text = fate_name(row->fate);
    cells[SHOWN_SELF] = cells[SHOWN_SELF_SHARE] = cells[SELF];
    cells[SHOWN_TOTAL] = cells[SHOWN_TOTAL_SHARE] = cells[PERCENT] = cells[TOTAL];
}

static struct pruning prune(const struct export_job *job, function_rows *rows)
{
    struct analysis *analysis = job->analysis;
    struct weights *weights = analysis_weights(analysis, analysis->metric);
    int64_t top_magnitude = tree_weight(analysis->tree, weights, analysis->top).magnitude;
    double threshold = (double)top_magnitude * job->min_percent / 100;

    struct pruning pruning = { .singular = "function", .plural = "functions" };
    size_t kept = 0;
    ARRAY_EACH (row, *rows)
        if (!pruning_takes(&pruning, threshold, row->total, row->self))
            rows->items[kept++] = *row;
    rows->count = kept;
    return pruning;
}

bool functions_table_write(const struct export_job *job, struct error *error)
{
    (void)error;
    function_rows rows = functions_list(job->analysis, BY_SELF);
    struct pruning pruning = prune(job, &rows);
    struct table table = {
        .name = "functions",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = rows.count,
        .name_heading = meaning_of_rows(job->analysis).heading,
        .pruning = pruning,
        .read_row = read_row,
        .rows = rows.items,
    };
    table_write(job, &table);
    ARRAY_FREE(rows);
    return true;
}
