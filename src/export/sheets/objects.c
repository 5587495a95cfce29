/* The types of a heap dump. They are always in bytes, whatever metric is chosen. */
#include "analysis/objects/objects.h"
#include "../table/table.h"

enum {
    TYPE,
    COUNT,
    SELF,
    RETAINED,
    BEFORE,
    AFTER,
};

static const struct column columns[] = {
    [TYPE] = { "type", "TYPE", .type = COLUMN_TEXT },
    [COUNT] = { "count", "COUNT", COLUMN_INTEGER, .is_change = true },
    [SELF] = { "self", "SELF", COLUMN_BYTES, .is_change = true },
    [RETAINED] = { "retained", "RETAINED", COLUMN_BYTES, .is_change = true },
    [BEFORE] = { "before", "BEFORE", COLUMN_BYTES, .is_for_diffs = true },
    [AFTER] = { "after", "AFTER", COLUMN_BYTES, .is_for_diffs = true },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    const struct type_row *row = (const struct type_row *)rows + index;
    cells[TYPE].text = export_name(job, row->label);
    cells[COUNT].number = row->amounts.count;
    cells[SELF].number = row->amounts.self;
    cells[RETAINED].number = row->amounts.retained;
    cells[BEFORE].number = row->before;
    cells[AFTER].number = row->before + row->amounts.retained;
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

static bool write_sheet(const struct export_job *job, struct error *error)
{
    if (!retention_of(job->result, job->progress))
        return progress_check(job->progress, error);

    type_rows rows = types_list(job->result, TYPES_BY_RETAINED);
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

const struct sheet objects_sheet = {
    .name = "objects",
    .write = write_sheet,
    .needs = HAS_OBJECTS,
    .lack = "this trace has no objects; the objects view needs a V8 heap "
            "snapshot, or a CLR Profiler log with a heap dump",
};
