#include "batch.h"

#include "analysis/reports/source_file.h"

#include <ctype.h>
#include <string.h>

static bool set_sheet(void *owner, const char *name, struct error *error)
{
    struct request *request = owner;
    request->export.sheet = export_sheet_named(name, error);
    return request->export.sheet != NULL;
}

static bool set_item(struct export_options *export, const struct sheet *sheet, const char *item,
                     struct error *error)
{
    if (strlen(item) >= sizeof export->item)
        return error_set(error, "'%s' is too long to name one %s", item, sheet->name);
    export->sheet = sheet;
    snprintf(export->item, sizeof export->item, "%s", item);
    return true;
}

static bool set_suspect(void *owner, const char *rank, struct error *error)
{
    return set_item(&((struct request *)owner)->export, &suspect_sheet, rank, error);
}

static bool set_object(void *owner, const char *name, struct error *error)
{
    return set_item(&((struct request *)owner)->export, &object_sheet, name, error);
}

static bool set_format(void *owner, const char *name, struct error *error)
{
    struct request *request = owner;
    request->export.format = export_format_named(name, error);
    return request->export.format != NULL;
}

static bool set_output(void *owner, const char *path, struct error *error)
{
    struct request *request = owner;
    if (!*path)
        return error_set(error, "the file name is empty");

    request->output_path = path;
    return true;
}

static bool set_depth(void *owner, const char *text, struct error *error)
{
    struct request *request = owner;
    char *end;
    unsigned long long depth = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || depth == 0)
        return error_set(error, "'%s' is not a number of levels, 1 or more", text);

    request->export.depth = (uint32_t)MIN(depth, UINT32_MAX);
    return true;
}

static bool set_min_percent(void *owner, const char *text, struct error *error)
{
    struct request *request = owner;
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && !text_equals(end, "%")) || !(percent >= 0 && percent <= 100))
        return error_set(error, "'%s' is not a percentage from 0 to 100, such as 0.5", text);

    request->export.has_min_percent = true;
    request->export.min_percent = percent;
    return true;
}

/* The rows of the objects sheet are the heap dump's, so its heading should be too. */
static struct result *choose_held(const struct result *result, struct error *error)
{
    struct query query = query_copy(&result->query);
    string_replace(&query.metric, string_copy(METRIC_HELD));
    struct result *held = result_vary(result, &query, NULL, error);
    query_free(&query);
    return held;
}

/* Whoever asks for app.png or app.html does not expect text. */
static void warn_of_extension(const char *path)
{
    if (!strchr(text_base_name(path), '.'))
        return;

    char *message = string_format(
        "%s will be plain text, since no format has its extension; choose one with --format", path);
    report("warning: ", message);
    free(message);
}

static enum exit_status write_export(const struct result *result, const struct request *request,
                                     FILE *out, struct error *error)
{
    if (request->output_path && !request->export.format)
        warn_of_extension(request->output_path);
    const struct sheet *sheet = request->export.sheet;
    bool needs_held = sheet && sheet->needs == HAS_OBJECTS && !request->query.metric &&
                      trace_has(result->trace, HAS_OBJECTS);
    struct result *held = needs_held ? choose_held(result, error) : NULL;
    const struct result *exported = needs_held ? held : result;
    bool is_written = exported && export_write(exported, &request->export, out, NULL, error);
    result_free(held);
    return is_written ? STATUS_SUCCESS : STATUS_UNUSABLE;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    struct request completed = *request;
    completed.export.source_maps = &request->source_maps;
    if (!request->export.format && request->output_path)
        completed.export.format = export_format_of_path(request->output_path);
    if (!export_check(&completed.export, error))
        return STATUS_UNUSABLE;
    if (!request->output_path && !export_check_stream(&completed.export, stdout, error))
        return STATUS_UNUSABLE;
    return batch_run(&completed, write_export, error);
}

static const struct example examples[] = {
    { "export --subtree 'main;serve' -o leak.md app.zst", "one subtree, for a ticket" },
    { "export --suspect 1 -o leak.md app.zst",
      "the fastest leak, with its chart, stack and source" },
    { "export --invert --depth 3 --metric peak app.zst",
      "what held memory at the peak, with two levels of callers" },
    { "export --view functions -o functions.csv app.zst", "a flat profile for a spreadsheet" },
    { "export -o app.svg app.zst", "a flame graph" },
    { "export --format dot --fold-runtime app.zst | dot -Tpng >app.png", "a call graph" },
    { "export -o app.pb.gz app.zst", "a small file with every metric, for pprof or to merge" },
    { 0 },
};

static const struct known_option options[] = {
    { "view", OPTION_TEXT, "VIEW", .parse = set_sheet, .choices = export_sheet_names },
    { "suspect", OPTION_TEXT, "RANK", "just that suspect, in full", .parse = set_suspect },
    { "object", OPTION_TEXT, "ID", "the path that holds that object, such as @123",
      .parse = set_object },
    { "source-map", OPTION_PATH_MAP, "OLD=NEW", "look for sources from directory OLD in NEW",
      REQUEST_FIELD(source_maps), .parse = source_map_add },
    { "format", OPTION_TEXT, "FORMAT", .parse = set_format, .choices = export_format_names },
    { "output", OPTION_PATH, "FILE", "write there, in the format of its extension", .letter = 'o',
      .parse = set_output },
    { "force", OPTION_SWITCH, NULL, "let -o write over a recording", REQUEST_FIELD(is_forced) },
    { "depth", OPTION_TEXT, "N", "list only N levels of the tree", .parse = set_depth },
    { "min-percent", OPTION_TEXT, "P", "prune below P%; 0.5 for people, 0 for programs",
      .parse = set_min_percent },
    { .name = "" },
};

const struct command export_command = {
    .name = "export",
    .purpose = "write one view, for people or for programs",
    .examples = examples,
    .options = options,
    .run = run,
};
