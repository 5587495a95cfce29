/* The flat profile. */
#include "analysis/reports/functions.h"
#include "../table/table.h"
#include "analysis/accounts/meaning.h"

enum {
    FUNCTION,
    SIGNATURE,
    MODULE,
    SELF,
    SELF_PERCENT,
    TOTAL,
    PERCENT,
    BEFORE,
    AFTER,
    FATE,
};

static const struct column columns[] = {
    [FUNCTION] = { "function", NAME_HEADING, .type = COLUMN_TEXT },
    [SIGNATURE] = { "signature", "SIGNATURE", COLUMN_TEXT, .is_signature = true },
    [MODULE] = { "module", "MODULE", .type = COLUMN_TEXT },
    [SELF] = { "self", "SELF", COLUMN_AMOUNT, .is_change = true },
    [SELF_PERCENT] = { .heading = "%", .type = COLUMN_SHARE },
    [TOTAL] = { "total", "TOTAL", COLUMN_AMOUNT, .is_change = true },
    [PERCENT] = { "percent", "%", .type = COLUMN_SHARE },
    [BEFORE] = { "before", "BEFORE", COLUMN_AMOUNT, .is_for_diffs = true },
    [AFTER] = { "after", "AFTER", COLUMN_AMOUNT, .is_for_diffs = true },
    [FATE] = { "status", "STATUS", COLUMN_TEXT, .is_for_diffs = true },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    const struct function_row *row = (const struct function_row *)rows + index;
    const char *module = label_get(job->result->labels, row->label)->module;
    cells[FUNCTION].text = export_name(job, row->label);
    cells[SIGNATURE].text = label_signature(label_get(job->result->labels, row->label));
    cells[MODULE].text = job->audience == FOR_PEOPLE ? text_base_name(module) : module;
    cells[SELF].number = cells[SELF_PERCENT].number = row->self;
    cells[TOTAL].number = cells[PERCENT].number = row->total;
    cells[BEFORE].number = row->before;
    cells[AFTER].number = row->before + row->total;
    cells[FATE].text = fate_name(row->fate);
}

static struct pruning prune(const struct export_job *job, function_rows *rows)
{
    const struct result *result = job->result;
    struct weights *weights = result_weights(result, result->metric);
    int64_t top_magnitude = tree_weight(result->tree, weights, result->top).magnitude;
    double threshold = (double)top_magnitude * job->min_percent / 100;

    struct pruning pruning = { .singular = "function", .plural = "functions" };
    size_t kept = 0;
    ARRAY_EACH (row, *rows)
        if (!pruning_takes(&pruning, threshold, row->total, row->self))
            rows->items[kept++] = *row;
    rows->count = kept;
    return pruning;
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    (void)error;
    function_rows rows = functions_list(job->result, BY_SELF, NULL);
    struct pruning pruning = prune(job, &rows);
    struct table table = {
        .name = "functions",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = rows.count,
        .name_heading = meaning_of_rows(job->result).heading,
        .pruning = pruning,
        .read_row = read_row,
        .rows = rows.items,
    };
    table_write(job, &table);
    ARRAY_FREE(rows);
    return true;
}

const struct sheet functions_sheet = { .name = "functions", .write = write_sheet };
