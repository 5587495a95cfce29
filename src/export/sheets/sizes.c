/* The histogram of allocation sizes. Empty bins between the others stay, to keep its shape. */
#include "analysis/reports/sizes.h"
#include "../table/table.h"

enum {
    FROM,
    TO,
    COUNT,
    COUNT_SHARE,
    BYTES,
    BYTES_SHARE,
};

static const struct column columns[] = {
    [FROM] = { .key = "from", .heading = "FROM", .type = COLUMN_INTEGER },
    [TO] = { .key = "to", .heading = "TO", .type = COLUMN_INTEGER },
    [COUNT] = { .key = "count", .heading = "ALLOCATIONS", .type = COLUMN_INTEGER },
    [COUNT_SHARE] = { .heading = "%", .type = COLUMN_PART },
    [BYTES] = { .key = "bytes", .heading = "BYTES", .type = COLUMN_BYTES },
    [BYTES_SHARE] = { .heading = "%", .type = COLUMN_PART },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    (void)job;
    const struct size_histogram *histogram = rows;
    size_t bin = histogram->first + index;
    cells[FROM].number = size_bin_smallest(bin);
    cells[TO].number = size_bin_largest(bin);
    cells[COUNT].number = cells[COUNT_SHARE].number = histogram->bins[bin].count;
    cells[BYTES].number = cells[BYTES_SHARE].number = histogram->bins[bin].bytes;
    cells[COUNT_SHARE].whole = histogram->total.count;
    cells[BYTES_SHARE].whole = histogram->total.bytes;
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    const struct result *result = job->result;
    if (job->options->has_min_percent)
        return error_set(error, "the sizes view shows every bin; leave out --min-percent");

    struct size_histogram histogram;
    if (!sizes_of_node(result, result->top, &histogram, job->progress))
        return progress_check(job->progress, error);

    struct table table = {
        .name = "sizes",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = histogram.end - histogram.first,
        .read_row = read_row,
        .rows = &histogram,
    };
    table_write(job, &table);
    return true;
}

const struct sheet sizes_sheet = {
    .name = "sizes",
    .write = write_sheet,
    .needs = HAS_SIZES,
    .lack = "this trace does not record the sizes of allocations",
    .is_one_sided = true,
};
