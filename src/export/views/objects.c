/* The types of a heap dump. They are always in bytes, whatever metric is chosen. */
#include "analysis/objects.h"
#include "../table/table.h"
#include "../writers.h"

enum {
    SHOWN_COUNT,
    SHOWN_SELF,
    SHOWN_RETAINED,
    SHOWN_BEFORE,
    SHOWN_AFTER,
    TYPE,
    COUNT,
    SELF,
    RETAINED,
    BEFORE,
    AFTER,
};

/* People get the amounts before the name, and programs after it. */
static const struct column columns[] = {
    [SHOWN_COUNT] = { .heading = "COUNT", .type = COLUMN_INTEGER, .is_change = true },
    [SHOWN_SELF] = { .heading = "SELF", .type = COLUMN_BYTES, .is_change = true },
    [SHOWN_RETAINED] = { .heading = "RETAINED", .type = COLUMN_BYTES, .is_change = true },
    [SHOWN_BEFORE] = { .heading = "BEFORE", .type = COLUMN_BYTES, .is_for_diffs = true },
    [SHOWN_AFTER] = { .heading = "AFTER", .type = COLUMN_BYTES, .is_for_diffs = true },
    [TYPE] = { .key = "type", .heading = "TYPE", .type = COLUMN_TEXT },
    [COUNT] = { .key = "count", .type = COLUMN_INTEGER },
    [SELF] = { .key = "self", .type = COLUMN_BYTES },
    [RETAINED] = { .key = "retained", .type = COLUMN_BYTES },
    [BEFORE] = { .key = "before", .type = COLUMN_BYTES, .is_for_diffs = true },
    [AFTER] = { .key = "after", .type = COLUMN_BYTES, .is_for_diffs = true },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    const struct type_row *row = (const struct type_row *)rows + index;
    cells[TYPE].text = export_name(job, row->label);
    cells[SHOWN_COUNT].number = cells[COUNT].number = row->amounts.count;
    cells[SHOWN_SELF].number = cells[SELF].number = row->amounts.self;
    cells[SHOWN_RETAINED].number = cells[RETAINED].number = row->amounts.retained;
    cells[SHOWN_BEFORE].number = cells[BEFORE].number = row->before;
    cells[SHOWN_AFTER].number = cells[AFTER].number = row->before + row->amounts.retained;
}

/* Retained sizes overlap, so the whole is counted by own sizes. */
static struct pruning prune(const struct export_job *job, type_rows *rows)
{
    double whole = 0;
    ARRAY_EACH (row, *rows)
        whole += (double)amount_magnitude(row->amounts.self);

    double threshold = whole * job->min_percent / 100;
    struct pruning pruning = { .singular = "type", .plural = "types", .unit = &UNIT_BYTES };
    size_t kept = 0;
    ARRAY_EACH (row, *rows)
        if (!pruning_takes(&pruning, threshold, row->amounts.retained, row->amounts.self))
            rows->items[kept++] = *row;
    rows->count = kept;
    return pruning;
}

bool objects_table_write(const struct export_job *job, struct error *error)
{
    if (!trace_has_objects(job->analysis->trace))
        return error_set(error, "this trace has no objects; the objects view needs a V8 heap "
                                "snapshot, or a CLR Profiler log with a heap dump");
    if (!census_take(job->analysis, job->progress))
        return progress_check(job->progress, error);

    type_rows rows = types_list(job->analysis, TYPES_BY_RETAINED);
    struct pruning pruning = prune(job, &rows);
    struct table table = {
        .name = "types",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = rows.count,
        .pruning = pruning,
        .read_row = read_row,
        .rows = rows.items,
    };
    table_write(job, &table);
    ARRAY_FREE(rows);
    return true;
}
