/* A recording's two files: their names, their making, and what is said of them at the end. */
#include "session.h"

#include "base/secrets.h"
#include "io/input.h"
#include "io/output.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_EXIT (200 * NANOSECONDS_PER_MILLISECOND)

enum {
    COMMAND_LINE_LENGTH = 4096
};

static string_list command_of_process(pid_t pid)
{
    string_list words = { 0 };
    char *path = string_format("/proc/%ld/cmdline", (long)pid);
    struct input input;
    struct error ignored;
    if (input_open(&input, path, NULL, &ignored)) {
        for (struct span rest = input_peek(&input, COMMAND_LINE_LENGTH); rest.length > 0;) {
            struct span word;
            span_split(rest, '\0', &word, &rest);
            if (span_trim(word).length > 0)
                ARRAY_PUSH(words, span_copy(span_trim(word)));
        }
        input_close(&input);
    }
    if (words.count == 0)
        string_list_add(&words, "process");
    free(path);
    return words;
}

/* A server may have put a title in place of its first word, as in "nginx: master process ...". */
static char *program_name(const struct session *session, const char *first_word)
{
    char *file = session->attached && strchr(first_word, ' ')
                     ? process_program_path(session->program)
                     : NULL;
    char *name = string_copy(text_base_name(file ? file : first_word));
    free(file);
    return name;
}

static char *file_name(const struct session *session, const char *program, const char *extension)
{
    if (session->options->name) {
        struct span name = span_of(session->options->name);
        if (!span_take_suffix(&name, ".zst"))
            span_take_suffix(&name, ".counters");
        if (session->assignment->run->count > 1)
            return string_format("%.*s.%ld%s", (int)name.length, name.start, (long)session->program,
                                 extension);
        return string_format("%.*s%s", (int)name.length, name.start, extension);
    }
    return string_format("heaptrack.%s.%ld%s", program, (long)session->program, extension);
}

bool session_check_writable(const struct session *session, const char *extension,
                            struct error *error)
{
    char *path = file_name(session, "program", extension);
    struct output output;
    bool is_writable = output_open(&output, path, error);
    if (is_writable)
        output_discard(&output);
    free(path);
    return is_writable;
}

/* The program is running by now, so a file that cannot be made is reported only at the end. */
static int create_file(const struct session *session, enum kept_part part, const char *path,
                       int *failure)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE);
    if (descriptor >= 0) {
        keeping_hand_on(&session->keeping, part, descriptor);
        return descriptor;
    }
    *failure = errno;
    return open("/dev/null", O_WRONLY | O_CLOEXEC);
}

static char *trace_head(const struct session *session, const char *command)
{
    struct text_stream head;
    FILE *out = text_stream_open(&head);
    fputs(session->counters.mark, out);
    if (session->assignment->run->count > 1) {
        char *masked = secrets_mask(command);
        fprintf(out, RECORDING_PROCESS "%ld ", (long)session->program);
        text_write_printable(out, masked);
        fputc('\n', out);
        free(masked);
    }
    return text_stream_close(&head);
}

static void start_storing(struct session *session, const char *command)
{
    struct store *store = &session->pipe.store;
    int failure = 0;
    int trace = create_file(session, KEPT_TRACE, session->result.trace_path, &failure);
    store->failure = failure;
    store->file = memory_require(fdopen(trace, "w"));
    store->head = trace_head(session, command);
    store->gauges = session->assignment->gauges;
    store->moves_clock = session->attached;
    store->first_millisecond = session->delay / NANOSECONDS_PER_MILLISECOND;
    module_notes_start(&session->pipe.modules, session->program);
    store_start(store);
}

void session_create_files(struct session *session)
{
    const struct record_options *options = session->options;
    struct record_result *result = &session->result;
    string_list words = session->attached ? command_of_process(session->attached)
                                          : string_list_copy(&options->command);
    char *command = string_list_join(&words, " ");

    result->program = program_name(session, words.items[0]);
    if (options->is_sampled) {
        sampling_create_folder(session);
    } else {
        result->counters_path = file_name(session, result->program, ".counters");
        result->trace_path = session->has_pipe ? file_name(session, result->program, ".zst") : NULL;
        keeping_begin(&session->keeping, result);
    }

    int failure = 0;
    counter_file_start(&session->counters,
                       create_file(session, KEPT_COUNTERS, result->counters_path, &failure),
                       &session->poller, command, !options->is_counters_only);
    if (failure != 0)
        session->counters.failure = failure;
    if (session->has_pipe)
        start_storing(session, command);
    free(command);
    string_list_free(&words);
}

static void warn_of_silent_counters(struct session *session)
{
    for (size_t i = 0; i < session->counters.counters.count; i++)
        if (session->counters.counters.items[i].sample_count == 0)
            string_list_format(&session->result.warnings, "counter '%s' never had a value in %s",
                               session->poller.counters.items[i].definition->name,
                               session->poller.counters.items[i].path);
}

/* Without any input, the interpreter still writes a few closing comments. */
static bool has_trace(const struct session *session)
{
    enum {
        CLOSING_LENGTH = 40
    };
    return session->pipe.store.text_length > CLOSING_LENGTH;
}

/* The interpreter closes the trace as if it were whole, so only we can tell. */
static void note_fatal_signal(struct session *session)
{
    if (session->fatal_signal == 0 || !has_trace(session))
        return;
    char *text = string_format("the program died of signal %d (%s), so its last events are missing",
                               session->fatal_signal, strsignal(session->fatal_signal));
    session_note(session, NOTE_KIND_INCOMPLETE, text);
    free(text);
}

/* A full buffer can end just as a flush does, but a process does not go on after its flush. */
static bool may_have_flushed(const struct session *session)
{
    const struct drain *drain = &session->pipe.drain;
    bool went_on = drain->last_short_read > 0 &&
                   session->last_seen_alive > drain->last_short_read + LONGEST_EXIT;
    return drain->has_seen_flush || (drain->may_end_in_flush && !went_on);
}

static void note_abrupt_end(struct session *session)
{
    if (session->has_program_ended && session->fatal_signal == 0 && !session->has_told_of_exec &&
        has_trace(session) && !may_have_flushed(session))
        session_note(session, NOTE_KIND_INCOMPLETE,
                     session->attached
                         ? "the program ended without heaptrack's last events, which are missing"
                         : "the program ended by _exit or an exec, so its last events are missing");
}

static void drop_empty_trace(struct session *session)
{
    struct record_result *result = &session->result;
    if (!result->trace_path || has_trace(session))
        return;

    /* A link is the user's, and may have to lead to the earlier recording again. */
    struct stat status;
    char *file = realpath(result->trace_path, NULL);
    if (file && stat(file, &status) == 0 && S_ISREG(status.st_mode))
        unlink(file);
    free(file);
    string_replace(&result->trace_path, NULL);
    string_list_add(&result->warnings,
                    "heaptrack recorded nothing: the program is linked "
                    "statically, is set-user-ID, or ended at once by a signal, _exit or exec. If "
                    "it is a script, record the program that it starts");
}

static bool check_written(const char *path, int failure, struct error *error)
{
    return failure == 0 || error_set(error, "cannot write %s: %s", path, strerror(failure));
}

bool session_close_files(struct session *session, struct error *error)
{
    struct record_result *result = &session->result;
    note_fatal_signal(session);
    note_abrupt_end(session);
    warn_of_silent_counters(session);
    bool is_good =
        check_written(result->counters_path, counter_file_finish(&session->counters), error);
    if (session->options->is_sampled) {
        int failure = sampling_finish(session);
        return is_good && check_written("the dumps", failure, error);
    }
    if (session->has_pipe) {
        int failure = store_finish(&session->pipe.store);
        is_good = is_good && check_written(result->trace_path, failure, error);
        drop_empty_trace(session);
    }
    keeping_end(&session->keeping, is_good, result);
    return is_good;
}
