#include "batch.h"

#include "io/output.h"
#include "readers/load.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* The file that is being written, or "". Static, because a signal handler takes no argument. */
static char unfinished_file[PATH_MAX];

static void remove_unfinished_file(void)
{
    unlink(unfinished_file);
}

static void on_termination(int signal_number)
{
    remove_unfinished_file();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void remove_if_interrupted(const char *path)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    snprintf(unfinished_file, sizeof unfinished_file, "%s", path);
    memory_on_exhaustion(remove_unfinished_file);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signal(signals[i], on_termination) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}

void report(const char *kind, const char *message)
{
    char *printable = text_printable(message);
    fprintf(stderr, "stackdive: %s%s\n", kind, printable);
    free(printable);
}

static bool open_output(struct output *output, const struct request *request, struct error *error)
{
    const char *path = request->output_path;
    if (!output_open(output, path, error))
        return false;
    if (!output->temporary)
        return true;

    if (query_reads_file(&request->query, path)) {
        output_discard(output);
        return error_set(
            error, "%s is also an input, and would be overwritten; choose another name", path);
    }
    remove_if_interrupted(output->temporary);
    return true;
}

static void report_warnings(const struct analysis *analysis)
{
    string_list warnings = analysis_warnings(analysis);
    ARRAY_EACH (warning, warnings)
        report("warning: ", *warning);
    string_list_free(&warnings);
}

enum exit_status batch_run(const struct request *request, batch_writer *write_result,
                           struct error *error)
{
    struct output output;
    if (!open_output(&output, request, error))
        return STATUS_UNUSABLE;

    struct analysis *analysis = analysis_open(&request->query, trace_load, NULL, error);
    if (analysis)
        report_warnings(analysis);

    enum exit_status status =
        analysis ? write_result(analysis, request, output.stream, error) : STATUS_UNUSABLE;
    if (status == STATUS_UNUSABLE)
        output_discard(&output);
    else if (!output_commit(&output, error))
        status = STATUS_UNUSABLE;
    analysis_free(analysis);
    return status;
}
