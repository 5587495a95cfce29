/* The top node's cost on each kept track. Idle tracks stay, since they are what imbalance means. */
#include "../table/table.h"
#include "analysis/tracks/tracks.h"

enum {
    TOTAL,
    SHARE,
    ROW,
    PROCESS,
    THREAD,
    LABEL,
};

static const struct column columns[] = {
    [TOTAL] = { .key = "total", .heading = "TOTAL", .type = COLUMN_AMOUNT },
    [SHARE] = { .key = "share", .heading = "%", .type = COLUMN_PART },
    [ROW] = { .key = "index", .type = COLUMN_INTEGER },
    [PROCESS] = { .key = "process", .heading = "PROCESS", .type = COLUMN_IDENTIFIER },
    [THREAD] = { .key = "thread", .heading = "THREAD", .type = COLUMN_IDENTIFIER },
    [LABEL] = { .key = "label", .heading = "LABEL", .type = COLUMN_TEXT },
};

static void read_row(const struct export_job *job, const void *rows, size_t index,
                     struct cell *cells)
{
    const struct spread *spread = rows;
    const struct track_cost *row = &spread->tracks.items[index];
    const struct track *track = &job->result->trace->tracks.items[row->track];
    cells[TOTAL].number = cells[SHARE].number = row->cost;
    cells[SHARE].whole = spread->magnitude;
    cells[ROW].number = row->row;
    cells[PROCESS].number = track_process(track);
    cells[THREAD].number = track->thread;
    cells[LABEL].text = trace_text(job->result->trace, track->label);
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    if (trace_base(job->result->trace))
        return error_set(error, "the threads view shows one run; leave out --diff");
    if (job->options->has_min_percent)
        return error_set(error, "the threads view shows every track; leave out --min-percent, "
                                "and choose tracks with --threads");

    struct spread spread = spread_of_node(job->result, job->result->top);
    spread_sort_by_cost(&spread);
    const struct export_figure figures[] = {
        { "minimum", spread.minimum },
        { "mean", spread.mean },
        { "maximum", spread.maximum },
    };
    struct export_job with_figures = *job;
    with_figures.figures = figures;
    with_figures.figure_count = COUNT_OF(figures);

    struct table table = {
        .name = "threads",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = spread.tracks.count,
        .read_row = read_row,
        .rows = &spread,
    };
    table_write(&with_figures, &table);
    spread_free(&spread);
    return true;
}

const struct sheet threads_sheet = { .name = "threads", .write = write_sheet };
