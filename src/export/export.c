#include "writers.h"

#include "analysis/time/counters.h"
#include "base/choices.h"
#include "model/export_notes.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define MIN_PERCENT_FOR_PEOPLE 0.5

static const struct sheet *const sheets[] = {
    &tree_sheet,  &functions_sheet, &graph_sheet,   &timeline_sheet, &suspects_sheet,
    &sizes_sheet, &threads_sheet,   &objects_sheet, &modules_sheet,
};

/* The first is the default. */
static const struct export_format formats[] = {
    { "text",
      { ".txt", ".text" },
      FOR_PEOPLE,
      &tree_sheet,
      tree_text_write,
      .write_table = table_write_text },
    { "markdown",
      { ".md", ".markdown" },
      FOR_PEOPLE,
      &tree_sheet,
      tree_markdown_write,
      .write_table = table_write_markdown },
    { "json", { ".json" }, FOR_PROGRAMS, &tree_sheet, .write_table = table_write_json },
    { "csv", { ".csv" }, FOR_PROGRAMS, &tree_sheet, .write_table = table_write_csv },
    { "folded", { ".folded", ".collapsed" }, FOR_PROGRAMS, &tree_sheet, .write_own = folded_write },
    { "svg", { ".svg" }, FOR_PEOPLE, &tree_sheet, .write_own = svg_write },
    { "dot", { ".dot", ".gv" }, FOR_PEOPLE, &graph_sheet, .write_own = dot_write },
    { "pprof",
      { ".pb.gz", ".pprof" },
      FOR_PROGRAMS,
      &tree_sheet,
      pprof_write,
      .is_binary = true,
      .has_whole_stacks = true },
    { "massif", { ".massif" }, FOR_PEOPLE, &tree_sheet, .write_own = massif_write },
    { "lsan", { ".lsan" }, FOR_PROGRAMS, &tree_sheet, lsan_write, .is_of_rules = true },
};

/* NULL for a pair that makes no sense. */
static export_writer *writer_for(const struct sheet *sheet, const struct export_format *format)
{
    if (format->write_own && format->own_sheet == sheet)
        return format->write_own;
    return format->write_table ? sheet->write : NULL;
}

static struct export_options complete(struct export_options options)
{
    if (!options.format)
        options.format = &formats[0];
    if (!options.sheet)
        options.sheet = options.format->own_sheet;
    return options;
}

string_list export_sheet_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(sheets); i++)
        string_list_add(&names, sheets[i]->name);
    return names;
}

string_list export_format_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        string_list_add(&names, formats[i].name);
    return names;
}

const struct sheet *export_sheet_named(const char *name, struct error *error)
{
    uint32_t place = choice_find("view", name, export_sheet_names(), error);
    return place == NO_ID ? NULL : sheets[place];
}

const struct export_format *export_format_named(const char *name, struct error *error)
{
    uint32_t place = choice_find("format", name, export_format_names(), error);
    return place == NO_ID ? NULL : &formats[place];
}

const struct export_format *export_format_of_path(const char *path)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (size_t j = 0; j < COUNT_OF(formats[i].extensions); j++) {
            const char *known = formats[i].extensions[j];
            if (known && strlen(known) <= length &&
                strcasecmp(path + length - strlen(known), known) == 0)
                return &formats[i];
        }
    }
    return NULL;
}

string_list export_extensions(const struct sheet *sheet)
{
    string_list extensions = { 0 };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (writer_for(sheet, &formats[i]) && !formats[i].is_of_rules)
            string_list_add(&extensions, formats[i].extensions[0]);
    return extensions;
}

static bool refuse_pair(const struct export_options *options, struct error *error)
{
    string_list fitting = { 0 };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (writer_for(options->sheet, &formats[i]))
            string_list_add(&fitting, formats[i].name);

    char *listed = string_list_join(&fitting, ", ");
    error_format(error, "the %s view cannot be written as %s; choose from %s", options->sheet->name,
                 options->format->name, listed);
    free(listed);
    string_list_free(&fitting);
    return false;
}

bool export_check(const struct export_options *asked, struct error *error)
{
    struct export_options options = complete(*asked);
    if (options.depth > 0 && !options.sheet->has_levels)
        return error_set(error, "the %s view has no levels for --depth to limit",
                         options.sheet->name);
    if (options.has_min_percent && options.sheet->is_of_item)
        return error_set(error, "--%s prunes nothing; leave out --min-percent",
                         options.sheet->name);
    if (options.format->has_whole_stacks && (options.depth > 0 || options.min_percent > 0))
        return error_set(error,
                         "%s holds whole stacks, so --depth and --min-percent do not "
                         "apply; shorten them with --collapse",
                         options.format->name);
    return writer_for(options.sheet, options.format) || refuse_pair(&options, error);
}

bool export_check_stream(const struct export_options *asked, FILE *out, struct error *error)
{
    const struct export_format *format = complete(*asked).format;
    if (format->is_binary && isatty(fileno(out)))
        return error_set(error,
                         "%s is a binary format, and would garble the terminal; "
                         "name a file with -o FILE%s, or use a pipe",
                         format->name, format->extensions[0]);
    return true;
}

static char *reproducing_command(const struct query *query, const struct export_options *options)
{
    struct text_stream command;
    FILE *out = text_stream_open(&command);
    fputs("stackdive export", out);
    if (options->sheet->is_of_item) {
        fprintf(out, " --%s ", options->sheet->name);
        text_write_shell_word(out, options->item);
    } else if (options->sheet != &tree_sheet) {
        fprintf(out, " --view %s", options->sheet->name);
    }
    if (options->sheet == &suspect_sheet && options->source_maps) {
        ARRAY_EACH (map, *options->source_maps) {
            fputs(" --source-map ", out);
            text_write_shell_word(out, *map);
        }
    }
    if (options->format != &formats[0])
        fprintf(out, " --format %s", options->format->name);
    if (options->depth > 0)
        fprintf(out, " --depth %" PRIu32, options->depth);
    if (options->has_min_percent)
        fprintf(out, " --min-percent %s", format_real(options->min_percent).text);
    query_write_arguments(query, out);
    return text_stream_close(&command);
}

bool export_write(const struct result *result, const struct export_options *asked, FILE *out,
                  struct progress *progress, struct error *error)
{
    struct export_options options = complete(*asked);
    if (!export_check(&options, error) || !export_check_stream(&options, out, error))
        return false;
    if (options.sheet != &timeline_sheet && counters_stand_alone(result->trace))
        return error_set(error, "a counter file has no stacks; export it with --view timeline");
    if (options.sheet->needs && !trace_has(result->trace, options.sheet->needs))
        return error_set(error, "%s", options.sheet->lack);

    enum audience audience = options.format->audience;
    double default_percent = audience == FOR_PEOPLE ? MIN_PERCENT_FOR_PEOPLE : 0;
    char *reproduce = reproducing_command(&result->query, &options);
    struct export_job job = {
        .result = result,
        .options = &options,
        .audience = audience,
        .min_percent = options.has_min_percent ? options.min_percent : default_percent,
        .reproduce = reproduce,
        .out = out,
        .progress = progress,
    };
    bool is_written = writer_for(options.sheet, options.format)(&job, error);
    free(reproduce);
    return is_written && progress_check(progress, error);
}

string_list export_stored_warnings(const struct result *result, enum stored_metrics metrics)
{
    bool is_incomplete = false;
    ARRAY_EACH (metric, result->trace->metrics)
        is_incomplete |= (metric->is_short || metric->is_short_in_base) &&
                         (metrics == EVERY_METRIC || metric == result_metric(result));
    ARRAY_EACH (recording, result->trace->recordings)
        is_incomplete |= recording_is_incomplete(recording);

    string_list warnings = result_warnings(result);
    if (is_incomplete && !string_list_has(&warnings, NOTE_INCOMPLETE))
        string_list_add(&warnings, NOTE_INCOMPLETE);
    return warnings;
}
