
#include "analysis/reports/source_file.h"
#include "analysis/time/counters.h"
#include "batch.h"
#include "export/summary.h"
#include "readers/identify.h"
#include "readers/load.h"
#include "symbols/namer.h"
#include "ui/ui.h"

#include <unistd.h>

static enum exit_status write_overview(const struct result *result, const struct request *request,
                                       FILE *out, struct error *error)
{
    summary_write_text(result, out);
    fputc('\n', out);
    struct export_options export = request->export;
    if (counters_stand_alone(result->trace))
        export.sheet = &timeline_sheet;
    return export_write(result, &export, out, NULL, error) ? STATUS_SUCCESS : STATUS_UNUSABLE;
}

bool explore_recording(const struct request *request, const string_list *paths,
                       struct ui_program *program, struct error *error)
{
    string_list source_maps = string_list_copy(&request->source_maps);
    ARRAY_EACH (map, request->defaults.source_maps)
        string_list_add(&source_maps, *map);
    struct ui_options options = {
        .feed = { trace_load, trace_follow, .follows = request->follows || program,
                  .gives_snapshots = trace_gives_snapshots },
        .namers = { namer_new, namer_free },
        .program = program,
        .identify = file_identify,
        .source_maps = &source_maps,
        .terminal = request->terminal,
    };

    struct query query = query_copy(&request->query);
    ARRAY_EACH (path, *paths)
        string_list_add(&query.files, *path);
    query.shaping.folding_follows_metric = query.shaping.folding == FOLDING_UNSET;
    options.resuming = resuming_new(
        &query, (struct resuming_request){ request->resumes, request->has_query_options }, error);
    options.feed.follows |= options.resuming && resuming_follows(options.resuming);
    options.preferred_metric = query.metric ? NULL : request->defaults.metric;
    bool has_run = options.resuming && ui_explore(&query, options, error);
    if (options.resuming)
        resuming_free(options.resuming);
    query_free(&query);
    string_list_free(&source_maps);
    return has_run;
}

bool explore_file(const struct request *request, const char *path, struct error *error)
{
    string_list paths = { 0 };
    if (path)
        string_list_add(&paths, path);
    bool has_run = explore_recording(request, &paths, NULL, error);
    string_list_free(&paths);
    return has_run;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    if (!isatty(STDOUT_FILENO) && request->resumes) {
        error_format(error, "--resume needs a terminal; over SSH, ask for one with ssh -t");
        return STATUS_UNUSABLE;
    }
    if (request->query.files.count == 0 && !request->resumes)
        return offer_traces(request, error);
    if (!isatty(STDOUT_FILENO) && request->follows) {
        error_format(error, "--follow needs a terminal; without it, you get the figures so far");
        return STATUS_UNUSABLE;
    }
    if (!isatty(STDOUT_FILENO))
        return batch_run(request, write_overview, error);
    return explore_file(request, NULL, error) ? STATUS_SUCCESS : STATUS_UNUSABLE;
}

static const struct example examples[] = {
    { "heaptrack.app.1234.zst", "see where the memory went; ? lists the keys" },
    { "--suppressions known.supp --invert app.zst",
      "start at the functions that allocate, without the known leaks" },
    { "--diff before.zst after.zst", "see what changed between two runs" },
    { "export --subtree 'main;serve' -o leak.md app.zst", "write one subtree for a ticket" },
    { 0 },
};

static const struct known_option options[] = {
    { "ascii", OPTION_SWITCH, NULL, "draw with ASCII characters only",
      REQUEST_FIELD(terminal.is_ascii), .config = CONFIG_REPLACED },
    { "no-mouse", OPTION_SWITCH, NULL, "leave the mouse to the terminal",
      REQUEST_FIELD(terminal.leaves_mouse), .config = CONFIG_REPLACED },
    { "follow", OPTION_SWITCH, NULL, "keep reading a file that grows", REQUEST_FIELD(follows) },
    { "resume", OPTION_SWITCH, NULL, "go on where this trace was left; alone, the last one",
      REQUEST_FIELD(resumes) },
    { "source-map", OPTION_PATH_MAP, "OLD=NEW", "look for sources from directory OLD in NEW",
      REQUEST_FIELD(source_maps), .parse = source_map_add, .config = CONFIG_ADDED_TO },
    { .name = "" },
};

const struct command explore_command = {
    .name = "explore",
    .purpose = "explore heap and call-stack traces in the terminal",
    .examples = examples,
    .options = options,
    .opens_explorer = true,
    .run = run,
};
