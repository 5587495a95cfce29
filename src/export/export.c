#include "writers.h"

#include "analysis/counters.h"
#include "base/choices.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define MIN_PERCENT_FOR_PEOPLE 0.5

static const struct view {
    const char *name;
    bool has_levels;
    bool is_one_sided;
} views[] = {
    [VIEW_TREE] = { .name = "tree", .has_levels = true },
    [VIEW_FUNCTIONS] = { .name = "functions" },
    [VIEW_GRAPH] = { .name = "graph" },
    [VIEW_TIMELINE] = { .name = "timeline", .is_one_sided = true },
    [VIEW_SUSPECTS] = { .name = "suspects", .is_one_sided = true },
    [VIEW_SIZES] = { .name = "sizes", .is_one_sided = true },
    [VIEW_THREADS] = { .name = "threads" },
    [VIEW_OBJECTS] = { .name = "objects" },
};

static const struct format {
    const char *name;
    enum audience audience;
    const char *extensions[2];
} formats[] = {
    [FORMAT_TEXT] = { "text", FOR_PEOPLE, { ".txt", ".text" } },
    [FORMAT_MARKDOWN] = { "markdown", FOR_PEOPLE, { ".md", ".markdown" } },
    [FORMAT_JSON] = { "json", FOR_PROGRAMS, { ".json" } },
    [FORMAT_CSV] = { "csv", FOR_PROGRAMS, { ".csv" } },
    [FORMAT_FOLDED] = { "folded", FOR_PROGRAMS, { ".folded", ".collapsed" } },
    [FORMAT_SVG] = { "svg", FOR_PEOPLE, { ".svg" } },
    [FORMAT_DOT] = { "dot", FOR_PEOPLE, { ".dot", ".gv" } },
    [FORMAT_PPROF] = { "pprof", FOR_PROGRAMS, { ".pb.gz", ".pprof" } },
    [FORMAT_MASSIF] = { "massif", FOR_PEOPLE, { ".massif" } },
    [FORMAT_LSAN] = { "lsan", FOR_PROGRAMS, { ".lsan" } },
};

/* A pair without a writer makes no sense. */
static export_writer *const writers[COUNT_OF(views)][COUNT_OF(formats)] = {
    [VIEW_TREE] = {
        [FORMAT_TEXT] = tree_text_write,
        [FORMAT_MARKDOWN] = tree_markdown_write,
        [FORMAT_JSON] = tree_table_write,
        [FORMAT_CSV] = tree_table_write,
        [FORMAT_FOLDED] = folded_write,
        [FORMAT_SVG] = svg_write,
        [FORMAT_PPROF] = pprof_write,
        [FORMAT_MASSIF] = massif_write,
        [FORMAT_LSAN] = lsan_write,
    },
    [VIEW_FUNCTIONS] = {
        [FORMAT_TEXT] = functions_table_write,
        [FORMAT_MARKDOWN] = functions_table_write,
        [FORMAT_JSON] = functions_table_write,
        [FORMAT_CSV] = functions_table_write,
    },
    [VIEW_GRAPH] = {
        [FORMAT_TEXT] = graph_table_write,
        [FORMAT_MARKDOWN] = graph_table_write,
        [FORMAT_JSON] = graph_table_write,
        [FORMAT_CSV] = graph_table_write,
        [FORMAT_DOT] = dot_write,
    },
    [VIEW_TIMELINE] = {
        [FORMAT_TEXT] = timeline_table_write,
        [FORMAT_MARKDOWN] = timeline_table_write,
        [FORMAT_JSON] = timeline_table_write,
        [FORMAT_CSV] = timeline_table_write,
    },
    [VIEW_SUSPECTS] = {
        [FORMAT_TEXT] = suspects_table_write,
        [FORMAT_MARKDOWN] = suspects_table_write,
        [FORMAT_JSON] = suspects_table_write,
        [FORMAT_CSV] = suspects_table_write,
    },
    [VIEW_SIZES] = {
        [FORMAT_TEXT] = sizes_table_write,
        [FORMAT_MARKDOWN] = sizes_table_write,
        [FORMAT_JSON] = sizes_table_write,
        [FORMAT_CSV] = sizes_table_write,
    },
    [VIEW_THREADS] = {
        [FORMAT_TEXT] = threads_table_write,
        [FORMAT_MARKDOWN] = threads_table_write,
        [FORMAT_JSON] = threads_table_write,
        [FORMAT_CSV] = threads_table_write,
    },
    [VIEW_OBJECTS] = {
        [FORMAT_TEXT] = objects_table_write,
        [FORMAT_MARKDOWN] = objects_table_write,
        [FORMAT_JSON] = objects_table_write,
        [FORMAT_CSV] = objects_table_write,
    },
};

/* Adds a choice to the list that ends an error message. */
static void offer(struct error *error, const char *choice, bool is_first)
{
    struct error so_far = *error;
    error_format(error, "%s%s%s", so_far.message, is_first ? " " : ", ", choice);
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
    size_t view = 0;
    while (view + 1 < COUNT_OF(views) && !writers[view][format])
        view++;
    return (enum export_view)view;
}

string_list export_extensions(enum export_view view)
{
    string_list extensions = { 0 };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (writers[view][i] && i != FORMAT_LSAN)
            string_list_add(&extensions, formats[i].extensions[0]);
    return extensions;
}

bool export_check(const struct export_options *options, struct error *error)
{
    const struct view *view = &views[options->view];
    if (options->depth > 0 && !view->has_levels)
        return error_set(error, "the %s view has no levels for --depth to limit", view->name);
    if (options->format == FORMAT_PPROF && (options->depth > 0 || options->min_percent > 0))
        return error_set(error, "pprof holds whole stacks, so --depth and --min-percent do not "
                                "apply; shorten them with --collapse");
    if (writers[options->view][options->format])
        return true;

    error_format(error, "the %s view cannot be written as %s; choose from", view->name,
                 formats[options->format].name);
    for (size_t i = 0, offered = 0; i < COUNT_OF(formats); i++)
        if (writers[options->view][i])
            offer(error, formats[i].name, offered++ == 0);
    return false;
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

bool export_write(struct analysis *analysis, const struct export_options *options, FILE *out,
                  struct progress *progress, struct error *error)
{
    if (!export_check(options, error) || !export_check_stream(options, out, error))
        return false;
    if (options->view != VIEW_TIMELINE && counters_stand_alone(analysis->trace))
        return error_set(error, "a counter file has no stacks; export it with --view timeline");

    enum audience audience = formats[options->format].audience;
    double default_percent = audience == FOR_PEOPLE ? MIN_PERCENT_FOR_PEOPLE : 0;
    char *reproduce = reproducing_command(&analysis->query, options);
    struct export_job job = {
        .analysis = analysis,
        .options = options,
        .audience = audience,
        .min_percent = options->has_min_percent ? options->min_percent : default_percent,
        .reproduce = reproduce,
        .is_one_sided = views[options->view].is_one_sided,
        .out = out,
        .progress = progress,
    };
    bool is_written = writers[options->view][options->format](&job, error);
    free(reproduce);
    return is_written && progress_check(progress, error);
}
