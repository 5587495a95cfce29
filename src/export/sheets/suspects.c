/* The ranking of leak suspects. */
#include "analysis/suspects/suspects.h"
#include "../summary/parts.h"
#include "../table/table.h"
#include "analysis/time/time_range.h"
#include "analysis/tree/path.h"

enum {
    FUNCTION,
    MODULE,
    FILE_NAME,
    LINE,
    SHAPE,
    SHOWN_RATE_BEFORE,
    RATE,
    HELD,
    HIGHEST,
    PATH,
    SINCE,
    VIA,
    ADDRESS,
    OFFSET,
    RATE_BEFORE,
    SHOWN_FUNCTION,
    PLACE,
};

struct rows {
    struct suspects suspects;
    string_list texts; /* by row: the path for programs, the place for people */
};

static void read_row(const struct export_job *job, const void *table_rows, size_t index,
                     struct cell *cells)
{
    const struct rows *rows = table_rows;
    const struct suspect *suspect = &rows->suspects.ranked.items[index];
    cells[FUNCTION].text = cells[SHOWN_FUNCTION].text = export_name(job, suspect->label);
    cells[MODULE].text = label_get(job->result->labels, suspect->label)->module;
    cells[FILE_NAME].text = suspect->source.file;
    cells[LINE].number = suspect->source.line;
    cells[LINE].is_unknown = suspect->source.line == 0;
    struct call_site call = suspect->source.call;
    cells[ADDRESS] = (struct cell){ .number = (int64_t)call.address, .is_unknown = !call.module };
    cells[OFFSET] = (struct cell){ .number = (int64_t)call.offset, .is_unknown = !call.has_offset };
    cells[SHAPE].text = suspect_shape_name(suspect);
    cells[SHAPE].is_unknown = !suspect_has_shape(suspect) && job->audience == FOR_PROGRAMS;
    cells[RATE_BEFORE] = cells[SHOWN_RATE_BEFORE] =
        (struct cell){ .number = suspect->rate_before, .is_unknown = !suspect->grew_before };
    cells[RATE].number = suspect->rate;
    cells[RATE].is_unknown = suspect->trend.shape != TREND_GROWING;
    cells[HELD].number = suspect->trend.held;
    cells[HIGHEST].number = suspect->trend.highest;
    cells[HELD].is_unknown = cells[HIGHEST].is_unknown = suspect_is_gone(suspect);
    cells[SINCE].number = suspect->since;
    cells[SINCE].is_unknown = cells[RATE].is_unknown;
    cells[VIA].text = suspect->allocator == NO_ID ? "" : export_name(job, suspect->allocator);
    cells[PATH].text = cells[PLACE].text = rows->texts.items[index];
}

/* What grows, or grew, is never pruned, however small it still is. */
static struct pruning prune(const struct export_job *job, struct suspects *suspects)
{
    double total = 0;
    ARRAY_EACH (suspect, suspects->ranked)
        total += (double)suspect_size(suspect);

    struct pruning pruning = { .singular = "line", .plural = "lines", .unit = &UNIT_BYTES };
    size_t kept = 0;
    ARRAY_EACH (suspect, suspects->ranked) {
        if (suspect->trend.shape == TREND_GROWING || suspect->grew_before ||
            (double)suspect_size(suspect) >= total * job->min_percent / 100) {
            suspects->ranked.items[kept++] = *suspect;
        } else {
            pruning.amount += suspect_size(suspect);
            pruning.count++;
        }
    }
    suspects->ranked.count = kept;
    return pruning;
}

static void describe_in_json(const struct result *result, struct json *json)
{
    json_integer(json, "unplaced_growth", suspects_unplaced_growth(result));
}

static void write_caveat(const struct suspects *suspects, FILE *out)
{
    bool is_due = false;
    ARRAY_EACH (suspect, suspects->ranked)
        is_due |= !suspect_has_shape(suspect) && !suspect_is_gone(suspect);
    if (is_due)
        fputs("\nToo little was recorded for some trends. What is rising rose in each snapshot.\n",
              out);
}

/* A rise is no rate, so it stays out of that column. The caller frees it. */
static char *format_note(const struct result *result, const struct suspect *suspect)
{
    char *note = suspect_format_place(result, suspect, false);
    if (suspect->trend.shape == TREND_RISING)
        string_replace(&note, string_format("%s%s%s", note, *note ? "  " : "",
                                            suspect_format_rate(result->trace, suspect).text));
    return note;
}

static void write_rows(const struct export_job *job, struct rows *rows)
{
    const struct result *result = job->result;
    struct pruning pruning = prune(job, &rows->suspects);
    ARRAY_EACH (suspect, rows->suspects.ranked)
        ARRAY_PUSH(rows->texts, job->audience == FOR_PEOPLE
                                    ? format_note(result, suspect)
                                    : path_format(result->tree, suspect_node(result, suspect)));

    struct rate_period period = suspects_period(result->trace);
    char *before_key = string_format("%s_before", period.key);
    const struct column columns[] = {
        [FUNCTION] = { .key = "function", .type = COLUMN_TEXT },
        [MODULE] = { .key = "module", .type = COLUMN_TEXT },
        [FILE_NAME] = { .key = "file", .type = COLUMN_TEXT },
        [LINE] = { .key = "line", .type = COLUMN_INTEGER },
        [SHAPE] = { "shape", "SHAPE", COLUMN_TEXT, .text_width = 8 },
        [RATE] = { .key = period.key, .heading = period.heading, .type = COLUMN_BYTES },
        [RATE_BEFORE] = { .key = before_key, .type = COLUMN_BYTES, .is_for_diffs = true },
        [SHOWN_RATE_BEFORE] = { .heading = "BEFORE", .type = COLUMN_BYTES, .is_for_diffs = true },
        [HELD] = { .key = "held", .heading = "HELD", .type = COLUMN_BYTES },
        [HIGHEST] = { .key = "highest", .heading = "HIGHEST", .type = COLUMN_BYTES },
        [PATH] = { .key = "path", .type = COLUMN_TEXT },
        [SINCE] = { .key = period.since_key,
                    .heading = "SINCE",
                    .type = COLUMN_POSITION,
                    .axis =
                        job->audience == FOR_PEOPLE ? time_axis(result->trace) : &period.since_unit,
                    .step = result->range.to - result->range.from },
        [VIA] = { .key = "via", .type = COLUMN_TEXT },
        [ADDRESS] = { .key = "address", .type = COLUMN_ADDRESS },
        [OFFSET] = { .key = "offset", .type = COLUMN_ADDRESS },
        [SHOWN_FUNCTION] = { .heading = "FUNCTION", .type = COLUMN_TEXT },
        [PLACE] = { .heading = "PLACE", .type = COLUMN_TEXT, .aside = "" },
    };
    struct table table = {
        .name = "suspects",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = rows->suspects.ranked.count,
        .pruning = pruning,
        .read_row = read_row,
        .rows = rows,
        .describe_in_json = describe_in_json,
    };
    table_write(job, &table);
    free(before_key);
    if (job->audience == FOR_PEOPLE) {
        summary_write_unplaced_growth(result, job->out);
        write_caveat(&rows->suspects, job->out);
    }
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    struct rows rows = { 0 };
    bool is_complete = suspects_rank(job->result, &rows.suspects, job->progress) &&
                       suspects_compare(job->result, &rows.suspects, job->progress) &&
                       (job->audience == FOR_PEOPLE ||
                        suspects_locate(job->result, &rows.suspects, job->progress));
    if (is_complete)
        write_rows(job, &rows);
    suspects_free(&rows.suspects);
    string_list_free(&rows.texts);
    return progress_check(job->progress, error);
}

const struct sheet suspects_sheet = {
    .name = "suspects",
    .write = write_sheet,
    .needs = HAS_LIVE_HEAP,
    .lack = "suspects need live bytes over time, which this trace lacks",
    .is_one_sided = true,
    .has_no_metric = true,
};
