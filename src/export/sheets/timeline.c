/* The query's subtree over the query's range, beside the whole tree and the counters. */
#include "analysis/time/timeline.h"
#include "../summary/parts.h"
#include "../table/table.h"
#include "analysis/time/counters.h"
#include "analysis/time/series.h"
#include "analysis/time/time_range.h"

#include <math.h>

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
    FIRST_COUNTER, /* the bar comes after the last */
};

struct rows {
    struct timeline timeline; /* without buckets if the metric has no times */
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

static struct cell cell_of_counter(const struct counter *counter, struct time_range range)
{
    struct counter_summary summary;
    if (!counter || !counter_summarize(counter, range, &summary))
        return (struct cell){ .is_unknown = true };
    union counter_value value = counter_extreme(counter, &summary);
    return (struct cell){ .reading = value,
                          .is_unknown = !isfinite(counter_quantity(counter, value)) };
}

static void read_row(const struct export_job *job, const void *argument, size_t index,
                     struct cell *cells)
{
    const struct trace *trace = job->result->trace;
    const struct rows *rows = argument;
    const struct timeline *timeline = &rows->timeline;
    struct time_range range = series_bucket_range(timeline->range, timeline->bucket_count, index);
    cells[FROM].number = range.from;
    cells[TO].number = range.to;
    cells[AXIS].text = time_axis(trace)->name;
    cells[TOTAL].is_unknown = cells[WHOLE].is_unknown = !timeline->buckets;
    if (timeline->buckets) {
        cells[TOTAL].number = timeline->buckets[index].bands[0];
        cells[WHOLE].number = timeline->buckets[index].total;
    }
    cells[RSS] = cell_of_counter(trace_find_counter(trace, COUNTER_RSS), range);
    for (size_t i = 0; i < trace->counters.count; i++)
        cells[FIRST_COUNTER + i] = cell_of_counter(counters_get(job->result, i), range);
    cells[FIRST_COUNTER + trace->counters.count].text = bar_of(cells[TOTAL].number, rows->highest);
}

/* Those before the counters. `rss` is the counter as it was recorded, whatever the query. */
static void describe_fixed_columns(const struct result *result, const struct timeline *timeline,
                                   struct column *columns)
{
    const struct unit *axis = time_axis(result->trace);
    const struct counter *rss = trace_find_counter(result->trace, COUNTER_RSS);
    const char *total = timeline_is_level(result) ? "MOST LIVE" : "TOTAL";
    bool has_whole = timeline->buckets && result->top != ROOT_NODE;
    instant step = bucket_start(timeline->range, timeline->bucket_count, 1) - timeline->range.from;
    columns[FROM] = (struct column){ "from", "FROM", COLUMN_POSITION, .axis = axis, .step = step };
    columns[TO] = (struct column){ "to", "TO", COLUMN_POSITION, .axis = axis, .step = step };
    columns[AXIS] = (struct column){ .key = "axis", .type = COLUMN_TEXT };
    columns[TOTAL] =
        (struct column){ "total", timeline->buckets ? total : NULL, .type = COLUMN_AMOUNT };
    columns[WHOLE] = (struct column){ "whole", has_whole ? "WHOLE" : NULL, .type = COLUMN_AMOUNT };
    columns[RSS] = (struct column){ .key = "rss", .type = COLUMN_READING, .counter = rss };
}

static void write_rows(const struct export_job *job, const struct rows *rows)
{
    const struct result *result = job->result;
    size_t bar = FIRST_COUNTER + result->trace->counters.count;
    struct column *columns = NEW_ARRAY(struct column, bar + 1);
    string_list keys = { 0 };
    describe_fixed_columns(result, &rows->timeline, columns);
    for (size_t i = FIRST_COUNTER; i < bar; i++) {
        const struct counter *counter = counters_get(result, i - FIRST_COUNTER);
        string_list_format(&keys, "counter:%s", counter->name);
        columns[i] =
            (struct column){ ARRAY_LAST(keys), counter->name, COLUMN_READING, .counter = counter };
    }
    columns[bar] =
        (struct column){ .heading = rows->timeline.buckets ? "CHART" : NULL, .type = COLUMN_TEXT };

    struct table table = {
        .name = "buckets",
        .columns = columns,
        .column_count = bar + 1,
        .row_count = rows->timeline.bucket_count,
        .read_row = read_row,
        .rows = rows,
        .describe_in_json = summary_write_counters_json,
    };
    table_write(job, &table);
    string_list_free(&keys);
    free(columns);
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    const struct result *result = job->result;
    bool is_timed = result_metric(result)->is_timed && trace_has(result->trace, HAS_TIMES);
    bool has_counters = trace_has(result->trace, HAS_COUNTERS);
    if (!has_counters && !time_require_metric(result->trace, result->metric, error))
        return false;
    if (!has_counters && !trace_has(result->trace, HAS_TIMES))
        return error_set(error, "no time passes in this trace, so it has no timeline");

    instant most = job->audience == FOR_PEOPLE ? BUCKETS_FOR_PEOPLE : BUCKETS_FOR_PROGRAMS;
    struct rows rows = {
        .timeline.range = result->range,
        .timeline.bucket_count = (size_t)MIN(most, result->range.to - result->range.from),
    };
    if (!is_timed) {
        write_rows(job, &rows);
    } else if (timeline_of_node(&rows.timeline, result, result->top, job->progress)) {
        for (size_t i = 0; i < rows.timeline.bucket_count; i++)
            rows.highest = MAX(rows.highest, rows.timeline.buckets[i].bands[0]);
        write_rows(job, &rows);
    }
    timeline_free(&rows.timeline);
    return progress_check(job->progress, error);
}

const struct sheet timeline_sheet = { .name = "timeline",
                                      .write = write_sheet,
                                      .is_one_sided = true };
