/* The query's subtree over the query's range, beside the whole tree and RSS. */
#include "analysis/time_range.h"
#include "analysis/timeline.h"
#include "table.h"
#include "writers.h"

enum {
    BUCKETS_FOR_PEOPLE = 40,
    BUCKETS_FOR_PROGRAMS = 500,
};

enum {
    FROM,
    TO,
    AXIS,
    TOTAL,
    WHOLE,
    RSS,
    BAR,
};

struct rows {
    struct timeline timeline;
    int64_t highest;
};

/* Anything above zero shows. */
static const char *bar_of(int64_t value, int64_t highest)
{
    static const char full[] = "##############################";
    size_t width = sizeof full - 1;
    size_t length = value > 0 ? (size_t)((double)value / (double)highest * (double)width) : 0;
    return full + width - MAX(length, (size_t)(value > 0));
}

static void read_row(const struct export_job *job, const void *argument, size_t index,
                     struct cell *cells)
{
    const struct rows *rows = argument;
    const struct timeline *timeline = &rows->timeline;
    const struct timeline_bucket *bucket = &timeline->buckets[index];
    cells[FROM].number = bucket_start(timeline->range, timeline->bucket_count, index);
    cells[TO].number = bucket_start(timeline->range, timeline->bucket_count, index + 1);
    cells[AXIS].text = time_axis(job->analysis->trace)->name;
    cells[TOTAL].number = bucket->bands[0];
    cells[WHOLE].number = bucket->total;
    cells[RSS] = (struct cell){ .number = bucket->rss, .is_unknown = bucket->rss == UNKNOWN_RSS };
    cells[BAR].text = bar_of(bucket->bands[0], rows->highest);
}

static void write_rows(const struct export_job *job, const struct rows *rows)
{
    const struct analysis *analysis = job->analysis;
    const struct timeline *timeline = &rows->timeline;
    const struct unit *axis = time_axis(analysis->trace);
    instant step = bucket_start(timeline->range, timeline->bucket_count, 1) - timeline->range.from;
    const struct column columns[] = {
        [FROM] = { "from", "FROM", COLUMN_POSITION, .axis = axis, .step = step },
        [TO] = { "to", "TO", COLUMN_POSITION, .axis = axis, .step = step },
        [AXIS] = { .key = "axis", .type = COLUMN_TEXT },
        [TOTAL] = { .key = "total",
                    .heading = timeline_is_level(analysis) ? "MOST LIVE" : "TOTAL",
                    .type = COLUMN_AMOUNT },
        [WHOLE] = { .key = "whole",
                    .heading = analysis->top != ROOT_NODE ? "WHOLE" : NULL,
                    .type = COLUMN_AMOUNT },
        [RSS] = { .key = "rss", .heading = "RSS", .type = COLUMN_BYTES },
        [BAR] = { .heading = "CHART", .type = COLUMN_TEXT },
    };
    struct table table = {
        .name = "buckets",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = timeline->bucket_count,
        .read_row = read_row,
        .rows = rows,
    };
    table_write(job, &table);
}

bool timeline_table_write(const struct export_job *job, struct error *error)
{
    const struct analysis *analysis = job->analysis;
    if (!time_require_metric(analysis->trace, analysis->metric, error))
        return false;
    if (!time_is_known(analysis->trace))
        return error_set(error, "no time passes in this trace, so it has no timeline");

    instant most = job->audience == FOR_PEOPLE ? BUCKETS_FOR_PEOPLE : BUCKETS_FOR_PROGRAMS;
    struct rows rows = {
        .timeline.range = analysis->range,
        .timeline.bucket_count = (size_t)MIN(most, analysis->range.to - analysis->range.from),
    };
    if (timeline_of_node(&rows.timeline, analysis, analysis->top, job->progress)) {
        for (size_t i = 0; i < rows.timeline.bucket_count; i++)
            rows.highest = MAX(rows.highest, rows.timeline.buckets[i].bands[0]);
        write_rows(job, &rows);
    }
    timeline_free(&rows.timeline);
    return progress_check(job->progress, error);
}
