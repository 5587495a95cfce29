/* The tree for programs: its nodes depth-first, each with its depth. */
#include "../table/table.h"
#include "../writers.h"
#include "analysis/accounts/comparison.h"
#include "analysis/objects/objects.h"
#include "analysis/tree/node_frame.h"

enum {
    DEPTH,
    FUNCTION,
    SIGNATURE,
    MODULE,
    SOURCE_FILE,
    SOURCE_LINE,
    SELF,
    TOTAL,
    PERCENT,
    BEFORE,
    AFTER,
    FATE,
    ADDRESS,
    OFFSET,
    FIELD,
};

static const struct column columns[] = {
    [DEPTH] = { .key = "depth", .type = COLUMN_INTEGER },
    [FUNCTION] = { .key = "function", .type = COLUMN_TEXT },
    [SIGNATURE] = { .key = "signature", .is_signature = true },
    [MODULE] = { .key = "module", .type = COLUMN_TEXT },
    [SOURCE_FILE] = { .key = "file", .type = COLUMN_TEXT },
    [SOURCE_LINE] = { .key = "line", .type = COLUMN_INTEGER },
    [SELF] = { .key = "self", .type = COLUMN_AMOUNT },
    [TOTAL] = { .key = "total", .type = COLUMN_AMOUNT },
    [PERCENT] = { .key = "percent", .type = COLUMN_SHARE },
    [BEFORE] = { .key = "before", .type = COLUMN_AMOUNT, .is_for_diffs = true },
    [AFTER] = { .key = "after", .type = COLUMN_AMOUNT, .is_for_diffs = true },
    [FATE] = { .key = "status", .type = COLUMN_TEXT, .is_for_diffs = true },
    [ADDRESS] = { .key = "address", .type = COLUMN_ADDRESS },
    [OFFSET] = { .key = "offset", .type = COLUMN_ADDRESS },
    [FIELD] = { .key = "field", .type = COLUMN_TEXT, .is_for_dumps = true },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    const struct listing *listing = rows;
    const struct listing_row *row = &listing->rows.items[index];
    const struct result *result = job->result;
    struct weights *weights = result_weights(result, result->metric);
    label_id label = tree_label(result->tree, row->node);
    struct file_line place = node_source(result, row->node, listing->top_depth + row->depth);

    cells[DEPTH].number = row->depth;
    cells[FUNCTION].text = export_name(job, label);
    cells[SIGNATURE].text = label_signature(label_get(result->labels, label));
    cells[FIELD].text = node_field(result, row->node);
    cells[MODULE].text = label_get(result->labels, label)->module;
    cells[SOURCE_FILE].text = place.file;
    cells[SOURCE_LINE] = (struct cell){ .number = place.line, .is_unknown = place.line == 0 };
    cells[ADDRESS] =
        (struct cell){ .number = (int64_t)place.call.address, .is_unknown = !place.call.module };
    cells[OFFSET] =
        (struct cell){ .number = (int64_t)place.call.offset, .is_unknown = !place.call.has_offset };
    cells[SELF].number = tree_self(result->tree, weights, row->node);
    cells[TOTAL].number = tree_weight(result->tree, weights, row->node).total;
    cells[PERCENT] = cells[TOTAL];
    if (trace_base(result->trace)) {
        struct sides sides = comparison_sides(result, row->node);
        cells[BEFORE].number = sides.before;
        cells[AFTER].number = sides.after;
        cells[FATE].text = fate_name(sides.fate);
    }
}

static void write_rows(const struct export_job *job, const struct listing *listing)
{
    struct table table = {
        .name = "nodes",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = listing->rows.count,
        .pruning = pruning_of_listing(listing),
        .read_row = read_row,
        .rows = listing,
    };
    table_write(job, &table);
}

bool export_list_tree(const struct export_job *job,
                      void (*write)(const struct export_job *job, const struct listing *listing),
                      struct error *error)
{
    struct listing listing;
    struct listing_limits limits = { job->options->depth, job->min_percent };
    bool is_listed = listing_make(&listing, job->result, limits, job->progress, error);
    if (is_listed)
        write(job, &listing);
    listing_free(&listing);
    return is_listed;
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    return export_list_tree(job, write_rows, error);
}

const struct sheet tree_sheet = { .name = "tree", .write = write_sheet, .has_levels = true };
