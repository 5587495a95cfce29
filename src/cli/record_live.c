#include "record_live.h"

#include "batch.h"
#include "ui/ui.h"

#include <unistd.h>

bool record_live_check(const struct request *request, struct error *error)
{
    if (request->skips_explorer || request->record.is_counters_only)
        return error_set(error, "--live shows the heap in the explorer: leave out %s",
                         request->skips_explorer ? "--record-only" : "--counters-only");
    return isatty(STDOUT_FILENO) ||
           error_set(error, "--live needs a terminal; record without it, and open the trace "
                            "elsewhere with --follow");
}

char *record_live_output_path(const struct record_options *options)
{
    if (options->command.count == 0)
        return NULL;
    struct span name =
        span_of(options->name ? options->name : text_base_name(options->command.items[0]));
    span_take_suffix(&name, "/");
    return string_format("%.*s.output", (int)name.length, name.start);
}

static bool is_over(void *recorder)
{
    return recorder_is_over(recorder);
}

static void tell_how_to_return(const struct record_result *result, const char *path)
{
    char *text = string_format("%s is still being recorded, as process %ld; watch it with "
                               "'stackdive --follow %s'",
                               result->program, (long)result->process, path);
    report("", text);
    free(text);
}

bool record_live_explore(const struct request *request, struct recorder *recorder,
                         const char *output_path)
{
    string_list paths = { 0 };
    ARRAY_EACH (result, *recorder_results(recorder))
        if (result->trace_path)
            string_list_add(&paths, result->trace_path);

    struct ui_program program = {
        .output_path = output_path,
        .is_ours = request->record.command.count > 0,
        .is_over = is_over,
        .recorder = recorder,
    };
    struct error error;
    if (paths.count > 0 && !explore_recording(request, &paths, &program, &error))
        report("", error.message);

    bool goes_on =
        program.is_ours && !program.should_stop && paths.count > 0 && !recorder_is_over(recorder);
    if (goes_on)
        tell_how_to_return(&recorder_results(recorder)->items[0], paths.items[0]);
    else if (program.should_stop)
        recorder_signal(recorder, SIGTERM);
    else if (!program.is_ours)
        recorder_stop(recorder);
    if (output_path)
        report("the program's output is in ", output_path);
    string_list_free(&paths);
    return !goes_on;
}
