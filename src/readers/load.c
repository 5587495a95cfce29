#include "readers/load.h"

#include "counters/counters.h"
#include "foreign.h"
#include "leaks/leaks.h"
#include "series/folder.h"
#include "series/names.h"
#include "snapshots.h"

#include <string.h>
#include <sys/stat.h>

const struct reader *const all_readers[] = {
    &heaptrack_reader,  &counters_reader,
    &massif_reader,     &dhat_reader,
    &hpctoolkit_reader, &otf2_reader,
    &perf_data_reader,  &v8_reader,
    &cpuprofile_reader, &heapprofile_reader,
    &speedscope_reader, &clr_reader,
    &firefox_reader,    &old_pprof_reader,
    &pprof_reader,      &perf_script_reader,
    &folded_reader,     &jemalloc_reader,
    &tcmalloc_reader,   &go_heap_reader,
    &leak_log_reader,   NULL,
};

static bool list_known_formats(struct error *error)
{
    string_list names = { 0 };
    for (const struct reader *const *reader = all_readers; *reader; reader++)
        if (!string_list_has(&names, (*reader)->name))
            string_list_add(&names, (*reader)->name);
    char *listed = string_list_join(&names, ", ");
    error_format(error,
                 "this is not a trace that stackdive reads (%s). Record one with 'heaptrack "
                 "PROGRAM' or 'perf record -g PROGRAM', and open the file that it names. A log "
                 "without a leak report does not show that a check ran",
                 listed);
    free(listed);
    string_list_free(&names);
    return false;
}

static bool explain_unrecognised(const struct input *input, struct span start, struct error *error)
{
    if (input->ending == INPUT_CORRUPT)
        return error_set(error, "its compressed data is damaged (%s); copy or record it again",
                         input->problem.message);
    if (span_trim(start).length == 0)
        return error_set(error,
                         "%s. A recorder holds its output back: wait for a running one, or stop "
                         "the program normally and open the file again",
                         input->ending == INPUT_CUT_OFF ? "it is cut off before the first record"
                                                        : "it is empty");
    return foreign_check(start, error) && list_known_formats(error);
}

static void warn_of_early_end(const struct input *input, struct builder *builder)
{
    if (input->ending == INPUT_CORRUPT)
        builder_warn_incomplete(
            builder,
            "the trace is damaged, so figures may be wrong: it is read up to a fault in "
            "its compressed data (%s)",
            input->problem.message);
    else if (input->ending == INPUT_CUT_OFF || input->has_partial_line)
        builder_warn_incomplete(
            builder, "the trace is cut off, or still being written: it is read as far as it goes%s",
            trace_metric_of_kind(builder_trace(builder), METRIC_LEAK) != NO_ID
                ? ", and memory freed later counts as leaked"
                : "");
}

const struct reader *reader_of_start(const struct reader *const *readers, struct span start)
{
    const struct reader *surest = NULL;
    enum certainty highest = CERTAINTY_NONE;
    for (const struct reader *reader; (reader = *readers); readers++) {
        enum certainty certainty = reader->recognise(start);
        if (certainty > highest ||
            (surest && certainty == highest && strcmp(reader->name, surest->name) < 0)) {
            surest = reader;
            highest = certainty;
        }
    }
    return surest;
}

/* The names in a directory are all equally sure. NULL if no reader knows it. */
static const struct reader *reader_of_directory(const char *path)
{
    const struct reader *first = NULL;
    for (const struct reader *const *reader = all_readers; *reader; reader++)
        if ((*reader)->recognises_directory &&
            (!first || strcmp((*reader)->name, first->name) < 0) &&
            (*reader)->recognises_directory(path))
            first = *reader;
    return first;
}

/* Any text may be a log with a leak report further on. */
static bool read_unrecognised(struct input *input, struct span start, struct builder *builder,
                              struct error *error)
{
    explain_unrecognised(input, start, error);
    if (foreign_is_known(start) || !leak_log_may_start(start))
        return false;

    input_stop_following(input);
    builder_set_format(builder, leak_log_reader.name);
    bool is_found;
    return leak_log_search(input, builder, &is_found, error);
}

static bool read_as(const struct reader *reader, struct input *input, struct builder *builder,
                    struct error *error)
{
    if (!reader->gives_snapshots)
        input_stop_following(input);
    builder_set_format(builder, reader->name);
    moment_note(reader, builder);
    return reader->read(input, builder, error);
}

/* A log's lines can pass for folded stacks, until a leak report shows what it is. */
static bool read_guessed(const struct reader *reader, struct input *input, struct builder *builder,
                         struct error *error)
{
    input->stops_at = leak_log_is_proved_by;
    bool is_read = read_as(reader, input, builder, error);
    input->stops_at = NULL;
    if (!input->has_stopped)
        return is_read;

    snapshots_offer(input, NULL, NULL);
    builder_restart(builder);
    return read_as(&leak_log_reader, input, builder, error);
}

static bool read_input(struct input *input, struct builder *builder, struct error *error)
{
    struct span start =
        input->listener ? snapshots_await_start(input) : input_peek(input, RECOGNITION_LENGTH);
    if (!input_check(input, error))
        return false;

    const struct reader *reader = reader_of_start(all_readers, start);
    bool is_read;
    bool is_guess = reader && reader->recognise(start) == CERTAINTY_GUESS;
    if (!reader || (is_guess && foreign_has_text_before_json(start)))
        is_read = read_unrecognised(input, start, builder, error);
    else if (is_guess)
        is_read = read_guessed(reader, input, builder, error);
    else
        is_read = read_as(reader, input, builder, error);
    warn_of_early_end(input, builder);
    return input_check(input, error) && is_read;
}

static bool read_file(const char *path, struct trace_watcher *watcher, struct builder *builder,
                      struct error *error)
{
    struct snapshots snapshots;
    if (watcher)
        snapshots_init(&snapshots, watcher, builder);
    struct input input;
    if (!input_open_watched(&input, path, watcher ? &snapshots.listener : NULL,
                            builder_progress(builder), error))
        return false;
    bool is_read = read_input(&input, builder, error);
    if (watcher) {
        watcher->is_replaced = input.is_replaced;
        snapshots_free(&snapshots);
    }
    input_close(&input);
    return is_read;
}

static bool read_directory(const struct reader *reader, const char *path, struct builder *builder,
                           struct error *error)
{
    builder_set_format(builder, reader->name);
    return reader->read_directory(path, builder, error);
}

const char *trace_format(const char *path, bool is_directory)
{
    char *buffer = memory_resize(NULL, RECOGNITION_LENGTH + INPUT_PADDING, 1);
    const struct reader *reader =
        is_directory ? reader_of_directory(path)
                     : reader_of_start(all_readers, input_sample(path, buffer, RECOGNITION_LENGTH));
    free(buffer);
    if (reader)
        return reader->name;
    return is_directory ? dump_folder_format(path) : NULL;
}

struct trace *trace_load(const char *path, struct progress *progress, struct error *error)
{
    return trace_follow(path, NULL, progress, error);
}

struct trace *trace_follow(const char *path, struct trace_watcher *watcher,
                           struct progress *progress, struct error *error)
{
    struct stat status;
    bool is_standard_input = strcmp(path, "-") == 0;
    bool is_directory = !is_standard_input && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const struct reader *of_directory = is_directory ? reader_of_directory(path) : NULL;
    if (is_directory && !of_directory)
        return dump_folder_load(path, watcher, progress, error);

    struct builder *builder = builder_new(path, progress);
    struct trace *trace = NULL;
    if (is_directory ? read_directory(of_directory, path, builder, error)
                     : read_file(path, watcher, builder, error))
        trace = builder_finish(builder, error);
    else
        builder_abandon(builder);

    if (trace && !check_inlining(trace, error)) {
        trace_free(trace);
        trace = NULL;
    }
    if (trace)
        counters_add_beside(trace, path, NULL);
    else
        error_prepend(error, "%s", is_standard_input ? "standard input" : path);
    return trace;
}
