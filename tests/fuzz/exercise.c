#include "exercise.h"

#include "analysis/engine/engine.h"
#include "cli/print/options.h"
#include "export/export.h"
#include "export/summary.h"
#include "io/input.h"

#include <math.h>
#include <string.h>

/* One option a line. */
static const char *const variations[] = {
    "",
    "invert\nfull-names\nfull-stacks",
    "fold-runtime\nsqueeze\ncounter-rate",
    "group=class\ncounter-delta",
    "group=line\ntime=1ms..",
    "group=module\nsuppress=hide:b\nhide-threads=,1",
    "tail=class\nmatch=~a\nno-callers\ntime=..2",
    "types=~a\nmerge=e\ncollapse-module=l",
};

enum {
    PRINT_PERIOD = 8, /* in rounds; a power of two, so that EVERY_ROUND is one */
};

bool query_add_option(struct query *query, struct span option, struct error *error)
{
    char *name = span_copy(option);
    char *equals = strchrnul(name, '=');
    const char *argument = *equals ? equals + 1 : "";
    *equals = '\0';

    const struct known_option *known = option_find(query_options, name);
    bool is_added = known && known->type != OPTION_PATH
                        ? option_parse(known, query, argument, error)
                        : error_set(error, "no such option");
    free(name);
    return is_added;
}

static void require(bool holds, const char *promise, const char *evidence)
{
    if (holds)
        return;
    fprintf(stderr, "ERROR: it is not true that %s:\n%s\n", promise, text_printable(evidence));
    abort();
}

static void write_export(struct result *result, const struct export_options *options, FILE *out)
{
    struct error error = { "" };
    struct text_stream export;
    bool is_written = export_write(result, options, text_stream_open(&export), NULL, &error);
    char *text = text_stream_close(&export);
    require(is_written || *error.message, "a refusal has a cause", text);
    require(options->format->is_binary || !memchr(text, '\033', export.length),
            "an export sends no command to a terminal", text);
    fputs(is_written ? text : error.message, out);
    free(text);
}

static bool is_extreme(double number)
{
    return !(fabs(number) < 0x1p48);
}

/* Huge figures bring no new coverage, so the fuzzer will not come back to them for other views. */
static bool has_extremes(const struct trace *trace)
{
    ARRAY_EACH (metric, trace->metrics)
        ARRAY_EACH (cost, metric->costs)
            if (is_extreme((double)*cost))
                return true;
    return is_extreme((double)trace_duration(trace));
}

static void write_exports(struct result *result, uint32_t round, FILE *out)
{
    string_list sheets = export_sheet_names();
    string_list formats = export_format_names();
    struct export_options *pairs = NEW_ARRAY(struct export_options, sheets.count * formats.count);
    size_t count = 0;
    ARRAY_EACH (sheet, sheets) {
        ARRAY_EACH (format, formats) {
            struct error error;
            pairs[count].sheet = export_sheet_named(*sheet, &error);
            pairs[count].format = export_format_named(*format, &error);
            count += export_check(&pairs[count], &error);
        }
    }
    string_list_free(&sheets);
    string_list_free(&formats);

    size_t step = round == EVERY_ROUND ? 1 : has_extremes(result->trace) ? 4 : MAX(count, 1);
    for (size_t i = round % step; i < count; i += step)
        write_export(result, &pairs[i], out);
    free(pairs);
    if (round % step < 2) {
        summary_write_text(result, out);
        summary_write_json(result, out);
    }
}

static void vary(struct result *result, const struct query *original, const char *variation,
                 metric_id metric, uint32_t round, FILE *out)
{
    struct error error;
    struct query query = query_copy(original);
    if (!query.metric)
        query.metric = string_copy(result->trace->metrics.items[metric].name);
    struct span options = span_of(variation);
    for (struct span option; span_next_line(&options, &option);)
        if (!query_add_option(&query, option, &error))
            fputs(error.message, out);

    struct result *varied = result_vary(result, &query, NULL, &error);
    if (varied)
        write_exports(varied, round, out);
    else
        fputs(error.message, out);
    result_free(varied);
    query_free(&query);
}

void exercise_print(struct result *result, const struct print_options *options, FILE *out)
{
    struct error error;
    if (!print_check(result, &error) || !print_report(result, options, out, &error) ||
        !print_histogram(result, options, out, &error) ||
        !print_flame_graph(result, options, out, &error) ||
        !print_massif(result, options, out, &error))
        fputs(error.message, out);
}

/* `print` has no option that reshapes a tree. */
static void print_plainly(struct result *result, const struct query *original, FILE *out)
{
    struct query plain = { .files = original->files,
                           .base = original->base,
                           .rules = original->rules };
    struct error error;
    struct result *varied = result_vary(result, &plain, NULL, &error);
    if (varied)
        exercise_print(varied, &print_defaults, out);
    result_free(varied);
}

void exercise(struct result *result, uint32_t round, FILE *out)
{
    struct query original = query_copy(&result->query);
    uint32_t metric_count = (uint32_t)result->trace->metrics.count;
    uint32_t choices = metric_count * (uint32_t)COUNT_OF(variations);
    for (uint32_t i = 0; i < choices; i++)
        if (round == EVERY_ROUND || (round >> 16) % choices == i)
            vary(result, &original, variations[i / metric_count], i % metric_count, round, out);
    if (round % PRINT_PERIOD == PRINT_PERIOD - 1)
        print_plainly(result, &original, out);
    query_free(&original);
}
