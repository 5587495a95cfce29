#include "batch.h"

#include "analysis/engine/naming.h"
#include "export/destination.h"
#include "readers/identify.h"
#include "readers/load.h"
#include "symbols/namer.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* No command writes more files than print. Static, because a signal handler takes no argument. */
static char unfinished_files[PRINT_FILE_COUNT][PATH_MAX];
static size_t unfinished_count;

static void remove_unfinished_files(void)
{
    for (size_t i = 0; i < unfinished_count; i++)
        unlink(unfinished_files[i]);
}

static void on_termination(int signal_number)
{
    remove_unfinished_files();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void remove_if_interrupted(const char *path)
{
    static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    snprintf(unfinished_files[unfinished_count++], PATH_MAX, "%s", path);
    memory_on_exhaustion(remove_unfinished_files);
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

bool batch_open_output(struct output *output, const struct request *request, const char *path,
                       struct error *error)
{
    struct guard guard = {
        .query = &request->query,
        .identify = file_identify,
        .overwriting = request->is_forced ? OVERWRITE_BY_FORCE : OVERWRITE_SAFELY_OR_ADVISE,
    };
    if (!destination_open(output, guard, path, error))
        return false;
    if (output->temporary)
        remove_if_interrupted(output->temporary);
    return true;
}

bool batch_commit_output(struct output *output, struct error *error)
{
    char *former = string_copy(output->former);
    bool is_written = output_commit(output, error);
    if (is_written && former)
        report("kept the former file as ", former);
    free(former);
    return is_written;
}

static struct source *open_named_source(const struct query *query, struct error *error)
{
    struct source *source = source_open(query, trace_load, NULL, error);
    if (!source || !source_wants_names(source, query, false))
        return source;

    struct namer *namer = namer_new();
    struct source *named = source_name(source, query, namer, NULL, error);
    namer_free(namer);
    shared_release(source);
    return named;
}

struct result *batch_load(const struct query *query, struct error *error)
{
    struct source *source = open_named_source(query, error);
    struct result *result = source ? result_start(source, query, NULL, error) : NULL;
    shared_release(source);
    if (!result)
        return NULL;

    string_list warnings = result_warnings_with_advice(result);
    ARRAY_EACH (warning, warnings)
        report("warning: ", *warning);
    string_list_free(&warnings);
    return result;
}

enum exit_status batch_run(const struct request *request, batch_writer *write_result,
                           struct error *error)
{
    struct output output;
    if (!batch_open_output(&output, request, request->output_path, error))
        return STATUS_UNUSABLE;

    struct result *result = batch_load(&request->query, error);
    enum exit_status status =
        result ? write_result(result, request, output.stream, error) : STATUS_UNUSABLE;
    if (status == STATUS_UNUSABLE)
        output_discard(&output);
    else if (!batch_commit_output(&output, error))
        status = STATUS_UNUSABLE;
    result_free(result);
    return status;
}

enum exit_status batch_finish_printing(struct error *error)
{
    struct output output = { .stream = stdout };
    return output_commit(&output, error) ? STATUS_SUCCESS : STATUS_UNUSABLE;
}
