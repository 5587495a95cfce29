#include "writers.h"

#include "analysis/time/counters.h"
#include "base/choices.h"
#include "table/table.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define MIN_PERCENT_FOR_PEOPLE 0.5

static const struct view {
    const char *name;
    export_writer *write_table;
    bool has_levels;
    bool is_one_sided;
} views[] = {
    [VIEW_TREE] = { "tree", tree_table_write, .has_levels = true },
    [VIEW_FUNCTIONS] = { "functions", .write_table = functions_table_write },
    [VIEW_GRAPH] = { "graph", .write_table = graph_table_write },
    [VIEW_TIMELINE] = { "timeline", timeline_table_write, .is_one_sided = true },
    [VIEW_SUSPECTS] = { "suspects", suspects_table_write, .is_one_sided = true },
    [VIEW_SIZES] = { "sizes", sizes_table_write, .is_one_sided = true },
    [VIEW_THREADS] = { "threads", .write_table = threads_table_write },
    [VIEW_OBJECTS] = { "objects", .write_table = objects_table_write },
};

/* A format draws one view in its own way, or holds any view as a table, or does both. */
static const struct format {
    const char *name;
    enum audience audience;
    const char *extensions[2];
    enum export_view own_view;
    export_writer *write_own; /* optional */
} formats[] = {
    [FORMAT_TEXT] = { "text", FOR_PEOPLE, { ".txt", ".text" }, VIEW_TREE, tree_text_write },
    [FORMAT_MARKDOWN] = { "markdown",
                          FOR_PEOPLE,
                          { ".md", ".markdown" },
                          VIEW_TREE,
                          tree_markdown_write },
    [FORMAT_JSON] = { "json", FOR_PROGRAMS, { ".json" }, VIEW_TREE, NULL },
    [FORMAT_CSV] = { "csv", FOR_PROGRAMS, { ".csv" }, VIEW_TREE, NULL },
    [FORMAT_FOLDED] = { "folded",
                        FOR_PROGRAMS,
                        { ".folded", ".collapsed" },
                        VIEW_TREE,
                        folded_write },
    [FORMAT_SVG] = { "svg", FOR_PEOPLE, { ".svg" }, VIEW_TREE, svg_write },
    [FORMAT_DOT] = { "dot", FOR_PEOPLE, { ".dot", ".gv" }, VIEW_GRAPH, dot_write },
    [FORMAT_PPROF] = { "pprof", FOR_PROGRAMS, { ".pb.gz", ".pprof" }, VIEW_TREE, pprof_write },
    [FORMAT_MASSIF] = { "massif", FOR_PEOPLE, { ".massif" }, VIEW_TREE, massif_write },
    [FORMAT_LSAN] = { "lsan", FOR_PROGRAMS, { ".lsan" }, VIEW_TREE, lsan_write },
};

/* NULL for a pair that makes no sense. */
static export_writer *writer_for(enum export_view view, enum export_format format)
{
    if (formats[format].write_own && formats[format].own_view == view)
        return formats[format].write_own;
    return table_can_be_written_as(format) ? views[view].write_table : NULL;
}

string_list export_view_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(views); i++)
        string_list_add(&names, views[i].name);
    return names;
}

string_list export_format_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        string_list_add(&names, formats[i].name);
    return names;
}

bool export_view_named(const char *name, enum export_view *view, struct error *error)
{
    uint32_t place = choice_find("view", name, export_view_names(), error);
    if (place != NO_ID)
        *view = (enum export_view)place;
    return place != NO_ID;
}

bool export_format_named(const char *name, enum export_format *format, struct error *error)
{
    uint32_t place = choice_find("format", name, export_format_names(), error);
    if (place != NO_ID)
        *format = (enum export_format)place;
    return place != NO_ID;
}

bool export_format_of_path(const char *path, enum export_format *format)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (size_t j = 0; j < COUNT_OF(formats[i].extensions); j++) {
            const char *known = formats[i].extensions[j];
            if (known && strlen(known) <= length &&
                strcasecmp(path + length - strlen(known), known) == 0) {
                *format = (enum export_format)i;
                return true;
            }
        }
    }
    return false;
}

enum export_view export_view_of_format(enum export_format format)
{
    return formats[format].own_view;
}

string_list export_extensions(enum export_view view)
{
    string_list extensions = { 0 };
    for (enum export_format format = 0; format < COUNT_OF(formats); format++)
        if (writer_for(view, format) && format != FORMAT_LSAN)
            string_list_add(&extensions, formats[format].extensions[0]);
    return extensions;
}

static bool refuse_pair(const struct export_options *options, struct error *error)
{
    string_list fitting = { 0 };
    for (enum export_format format = 0; format < COUNT_OF(formats); format++)
        if (writer_for(options->view, format))
            string_list_add(&fitting, formats[format].name);

    char *listed = string_list_join(&fitting, ", ");
    error_format(error, "the %s view cannot be written as %s; choose from %s",
                 views[options->view].name, formats[options->format].name, listed);
    free(listed);
    string_list_free(&fitting);
    return false;
}

bool export_check(const struct export_options *options, struct error *error)
{
    const struct view *view = &views[options->view];
    if (options->depth > 0 && !view->has_levels)
        return error_set(error, "the %s view has no levels for --depth to limit", view->name);
    if (options->format == FORMAT_PPROF && (options->depth > 0 || options->min_percent > 0))
        return error_set(error, "pprof holds whole stacks, so --depth and --min-percent do not "
                                "apply; shorten them with --collapse");
    return writer_for(options->view, options->format) || refuse_pair(options, error);
}

bool export_check_stream(const struct export_options *options, FILE *out, struct error *error)
{
    if (options->format == FORMAT_PPROF && isatty(fileno(out)))
        return error_set(error, "pprof is a binary format, and would garble the terminal; "
                                "name a file with -o FILE.pb.gz, or use a pipe");
    return true;
}

static char *reproducing_command(const struct query *query, const struct export_options *options)
{
    struct text_stream command;
    FILE *out = text_stream_open(&command);
    fputs("stackdive export", out);
    if (options->view != VIEW_TREE)
        fprintf(out, " --view %s", views[options->view].name);
    if (options->format != FORMAT_TEXT)
        fprintf(out, " --format %s", formats[options->format].name);
    if (options->depth > 0)
        fprintf(out, " --depth %" PRIu32, options->depth);
    if (options->has_min_percent)
        fprintf(out, " --min-percent %s", format_real(options->min_percent).text);
    query_write_arguments(query, out);
    return text_stream_close(&command);
}

bool export_write(const struct result *result, const struct export_options *options, FILE *out,
                  struct progress *progress, struct error *error)
{
    if (!export_check(options, error) || !export_check_stream(options, out, error))
        return false;
    if (options->view != VIEW_TIMELINE && counters_stand_alone(result->trace))
        return error_set(error, "a counter file has no stacks; export it with --view timeline");

    enum audience audience = formats[options->format].audience;
    double default_percent = audience == FOR_PEOPLE ? MIN_PERCENT_FOR_PEOPLE : 0;
    char *reproduce = reproducing_command(&result->query, options);
    struct export_job job = {
        .result = result,
        .options = options,
        .audience = audience,
        .min_percent = options->has_min_percent ? options->min_percent : default_percent,
        .reproduce = reproduce,
        .is_one_sided = views[options->view].is_one_sided,
        .out = out,
        .progress = progress,
    };
    bool is_written = writer_for(options->view, options->format)(&job, error);
    free(reproduce);
    return is_written && progress_check(progress, error);
}
