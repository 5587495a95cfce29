/* One suspect, with all that a ticket needs: the verdict, a chart, the stack and the source. */
#include "../syntax/escape.h"
#include "../table/table.h"
#include "analysis/reports/source_file.h"
#include "analysis/suspects/suspects.h"
#include "analysis/time/time_range.h"

#include <inttypes.h>
#include <string.h>

enum {
    CHART_ROWS = 6,
    CHART_MARGIN = 9,
    CONTEXT_LINES = 3,
    QUOTED_FRAMES = 4, /* the suspect's own and its nearest callers */
    LONGEST_QUOTE = 160,
};

struct report {
    const struct export_job *job;
    const struct suspect *suspect;
    struct suspect_stack stack;
};

static void write_chart(const struct report *report, FILE *out)
{
    const struct suspect *suspect = report->suspect;
    int64_t top = suspect->levels[series_first_highest(suspect->levels, TREND_BUCKETS)];
    for (int row = CHART_ROWS; row > 0; row--) {
        char bars[TREND_BUCKETS];
        int length = 0;
        for (int i = 0; i < TREND_BUCKETS; i++) {
            double filled =
                (double)suspect->levels[i] * CHART_ROWS / (double)MAX(top, 1) - (row - 1);
            bars[i] = (char)(filled > 0.5 ? '#' : filled > 0 ? '.' : ' ');
            length = filled > 0 ? i + 1 : length;
        }
        fprintf(out, "%*s |%.*s\n", CHART_MARGIN, row == CHART_ROWS ? format_bytes(top).text : "",
                length, bars);
    }

    const struct unit *axis = time_axis(report->job->result->trace);
    struct amount_text from = format_amount(axis, suspect->range.from);
    fprintf(out, "%*s  %s%*s\n", CHART_MARGIN, "", from.text,
            TREND_BUCKETS - (int)strlen(from.text), format_with_unit(axis, suspect->range.to).text);
}

static void write_stack(const struct report *report, FILE *out)
{
    const struct result *result = report->job->result;
    for (size_t i = 0; i < report->stack.frames.count; i++) {
        struct suspect_frame frame = report->stack.frames.items[i];
        char *place = file_line_or_call_format(frame.source, result->query.has_full_names);
        const char *module = text_base_name(label_get(result->labels, frame.label)->module);
        line_continue(out, i == report->stack.own ? "> " : "  ", result_name(result, frame.label));
        if (*place || *module)
            line_continue(out, *place ? "  at " : "  in ", *place ? place : module);
        fputc('\n', out);
        free(place);
    }
}

/* A trace can name any file, and a ticket is read by others, so only code is ever quoted. */
static bool is_named_like_code(const char *path)
{
    static const char *const extensions[] = { ".c",  ".h",   ".cc",  ".cpp",   ".cxx", ".c++",
                                              ".hh", ".hpp", ".hxx", ".inl",   ".ipp", ".tcc",
                                              ".cu", ".m",   ".mm",  ".rs",    ".go",  ".zig",
                                              ".d",  ".f",   ".f90", ".swift", ".pyx", ".py",
                                              ".js", ".ts",  ".cs" };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        if (strcasecmp(extension, extensions[i]) == 0)
            return true;
    return false;
}

/* Of a long line only the start, which ends with a whole character. */
static char *quote_of(const char *line)
{
    const char *end = line;
    while (*end && end - line < LONGEST_QUOTE)
        text_next_character(&end);
    return span_copy(span_between(line, end));
}

static void quote_lines(const struct source_file *file, size_t marked, size_t context, FILE *out)
{
    size_t last = MIN(marked + context, file->lines.count);
    line_write(out, "", file->path);
    for (size_t line = marked - MIN(context, marked - 1); line <= last; line++) {
        char *text = quote_of(file->lines.items[line - 1]);
        fprintf(out, "%c %5zu", line == marked ? '>' : ' ', line);
        line_write(out, *text ? "  " : "", text);
        free(text);
    }
}

static void write_source(const struct report *report, FILE *out)
{
    const struct export_job *job = report->job;
    const struct suspect_stack *stack = &report->stack;
    for (size_t i = stack->own; i < MIN(stack->frames.count, stack->own + QUOTED_FRAMES); i++) {
        struct file_line place = stack->frames.items[i].source;
        if (place.line == 0 || !is_named_like_code(place.file))
            continue;
        struct source_file file =
            source_file_read(place.file, job->options->source_maps, job->result->trace);
        if (place.line <= file.lines.count)
            quote_lines(&file, place.line, i == stack->own ? CONTEXT_LINES : 0, out);
        source_file_free(&file);
    }
}

/* Nothing, not even the title, if there are no lines. */
static void write_section(const struct report *report, const char *title,
                          void (*write)(const struct report *report, FILE *out))
{
    const struct export_job *job = report->job;
    struct text_stream stream;
    write(report, text_stream_open(&stream));
    char *lines = text_stream_close(&stream);
    if (*lines && export_is_markdown(job)) {
        fprintf(job->out, "\n%s:\n\n", title);
        markdown_write_fenced(job->out, "text", lines);
    } else if (*lines) {
        fprintf(job->out, "\n%s:\n%s", title, lines);
    }
    free(lines);
}

static fact_list findings_of(const struct result *result, const struct suspect *suspect)
{
    const struct trace *trace = result->trace;
    char *place = suspect_format_place(result, suspect, false);
    char *verdict = suspect_format_verdict(trace, suspect);
    fact_list facts = { 0 };
    fact_add(&facts, "suspect", "%s%s%s", result_name(result, suspect->label), *place ? "  " : "",
             place);
    fact_add(&facts, "verdict", "%s", verdict);
    if (suspect->trend.shape == TREND_GROWING)
        fact_add(&facts, "rate", "%s", suspect_format_rate(trace, suspect).text);
    if (trace_base(trace))
        fact_add(&facts, "before", "%s",
                 suspect->grew_before ? suspect_format_rate_before(trace, suspect).text
                                      : "not growing");
    if (!suspect_is_gone(suspect))
        fact_add(&facts, "held", "%s%s", format_bytes(suspect->trend.held).text,
                 suspect->trend.has_clean_up ? "; what is freed at exit is not counted as leaked"
                                             : "");
    free(place);
    free(verdict);
    return facts;
}

static void write_for_people(const struct report *report)
{
    struct export_job job = *report->job;
    fact_list findings = findings_of(job.result, report->suspect);
    struct text_stream stream;
    job.findings = &findings;
    job.out = text_stream_open(&stream);
    (export_is_markdown(&job) ? facts_write_markdown : facts_write_text)(&job,
                                                                         (struct pruning){ 0 });
    char *facts = text_stream_close(&stream);
    fprintf(report->job->out, "%.*s", (int)strlen(facts) - 1, facts); /* sections open with a gap */

    bool is_gone = suspect_is_gone(report->suspect);
    char *title = string_format("Stack%s, innermost first", is_gone ? " in the base" : "");
    if (report->stack.stack_count > 1)
        string_replace(&title,
                       string_format("%s; of %s, the one that adds most", title,
                                     format_count((int64_t)report->stack.stack_count).text));
    if (!is_gone)
        write_section(report, "Its live bytes", write_chart);
    write_section(report, title, write_stack);
    if (!is_gone)
        write_section(report, "Source, as the files are now", write_source);
    free(title);
    free(facts);
    fact_list_free(&findings);
}

enum {
    FUNCTION,
    MODULE,
    FILE_NAME,
    LINE,
    IS_SUSPECT,
};

static const struct column columns[] = {
    [FUNCTION] = { .key = "function", .type = COLUMN_TEXT },
    [MODULE] = { .key = "module", .type = COLUMN_TEXT },
    [FILE_NAME] = { .key = "file", .type = COLUMN_TEXT },
    [LINE] = { .key = "line", .type = COLUMN_INTEGER },
    [IS_SUSPECT] = { .key = "blamed", .type = COLUMN_INTEGER },
};

static void read_frame(const struct export_job *job, const void *rows, size_t index,
                       struct cell *cells)
{
    const struct suspect_stack *stack = rows;
    struct suspect_frame frame = stack->frames.items[index];
    cells[FUNCTION].text = export_name(job, frame.label);
    cells[MODULE].text = label_get(job->result->labels, frame.label)->module;
    cells[FILE_NAME].text = frame.source.file;
    cells[LINE] =
        (struct cell){ .number = frame.source.line, .is_unknown = frame.source.line == 0 };
    cells[IS_SUSPECT].number = index == stack->own;
}

static void write_for_programs(const struct report *report)
{
    struct table table = {
        .name = "frames",
        .columns = columns,
        .column_count = COUNT_OF(columns),
        .row_count = report->stack.frames.count,
        .read_row = read_frame,
        .rows = &report->stack,
    };
    table_write(report->job, &table);
}

static bool write_ranked(const struct export_job *job, struct suspects *suspects,
                         struct error *error)
{
    const char *asked = job->options->item;
    size_t count = suspects->ranked.count;
    size_t rank = strspn(asked, "0123456789") == strlen(asked) ? strtoul(asked, NULL, 10) : 0;
    if (count == 0)
        return error_set(error, "there is no suspect: nothing here holds on to memory");
    if (rank == 0 || rank > count)
        return error_set(error,
                         "--suspect: '%s' is not a rank from 1 to %zu; --view suspects lists them",
                         asked, count);

    struct report report = { .job = job, .suspect = &suspects->ranked.items[rank - 1] };
    if (suspect_find_stack(job->result, suspects, rank - 1, &report.stack, job->progress))
        (job->audience == FOR_PEOPLE ? write_for_people : write_for_programs)(&report);
    ARRAY_FREE(report.stack.frames);
    return progress_check(job->progress, error);
}

static bool write_sheet(const struct export_job *job, struct error *error)
{
    struct suspects suspects;
    bool is_ranked = suspects_rank(job->result, &suspects, job->progress) &&
                     suspects_compare(job->result, &suspects, job->progress);
    bool is_written =
        is_ranked ? write_ranked(job, &suspects, error) : progress_check(job->progress, error);
    suspects_free(&suspects);
    return is_written;
}

const struct sheet suspect_sheet = {
    .name = "suspect",
    .write = write_sheet,
    .needs = HAS_LIVE_HEAP,
    .lack = "suspects need live bytes over time, which this trace lacks",
    .has_no_metric = true,
    .is_of_item = true,
};
