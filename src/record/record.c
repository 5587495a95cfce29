/* Whatever can fail is tried before the program starts, and no file is replaced until it has. */
#include "attachable.h"
#include "session.h"

#include "base/secrets.h"
#include "io/input.h"
#include "io/launch.h"
#include "io/output.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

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
            ARRAY_PUSH(words, span_copy(rest));
            rest = span_skip(rest, strlen(ARRAY_LAST(words)) + 1);
        }
        input_close(&input);
    }
    if (words.count == 0)
        string_list_add(&words, "process");
    free(path);
    return words;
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
    return string_format("heaptrack.%s.%ld%s", text_base_name(program), (long)session->program,
                         extension);
}

static bool check_writable(const struct session *session, const char *extension,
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

static bool prepare_counters(struct session *session, uid_t *owner, struct error *error)
{
    const struct record_options *options = session->options;
    *owner = geteuid();
    if (!session->attached)
        return poller_rehearse(&session->poller, &options->counters, error);

    char *path = string_format("/proc/%ld", (long)session->attached);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    free(path);
    if (!exists)
        return error_set(error, "there is no process %ld", (long)session->attached);

    *owner = status.st_uid;
    poller_init(&session->poller, &options->counters, session->attached);
    return poller_read(&session->poller, error);
}

static bool prepare(struct session *session, struct error *error)
{
    uid_t owner;
    if (!prepare_counters(session, &owner, error) || !check_writable(session, ".counters", error))
        return false;
    if (session->options->is_counters_only)
        return true;
    if (!heaptrack_locate(&session->tools, error) || !check_writable(session, ".zst", error))
        return false;

    session->has_pipe = true;
    return trace_pipe_open(&session->pipe, &session->tools, owner, error);
}

/* Gives up the caller's streams, whose readers would wait for us. */
static void redirect_streams(int output)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(output >= 0 ? output : nothing, STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    close(nothing);
}

static bool start_command(struct session *session, struct error *error)
{
    const struct record_options *options = session->options;
    if (options->output_path) {
        int output = open(options->output_path,
                          O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, DEFFILEMODE);
        if (output < 0)
            return error_set(error, "cannot write %s: %s", options->output_path, strerror(errno));
        redirect_streams(output);
        close(output);
    }

    string_list settings = { 0 };
    if (session->has_pipe)
        settings = heaptrack_settings(&session->tools, session->pipe.fifo);
    const sigset_t *mask = options->signal_mask ? options->signal_mask : &session->own_mask;
    bool is_started = spawn_command(&options->command, &settings, mask, &session->program, error);
    string_list_free(&settings);
    if (is_started)
        poller_follow(&session->poller, session->program);
    return is_started;
}

static bool attach(struct session *session, struct error *error)
{
    if (!session->has_pipe)
        return true;
    const char *warning = attachable_warning(session->attached);
    if (warning)
        string_list_add(&session->result.warnings, warning);
    return heaptrack_inject(&session->tools, session->pipe.fifo, session->attached, error);
}

/* A command that is started before we leave the caller's session stays in it, yet is our child. */
static bool start_program(struct session *session, struct error *error)
{
    if (!record_shares_terminal(session->options))
        setsid();
    bool is_started = prepare(session, error) &&
                      (session->attached ? attach(session, error) : start_command(session, error));
    setsid();
    redirect_streams(-1);
    return is_started;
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
    store_start(store);
}

static void create_files(struct session *session)
{
    const struct record_options *options = session->options;
    struct record_result *result = &session->result;
    string_list words = session->attached ? command_of_process(session->attached)
                                          : string_list_copy(&options->command);
    char *command = string_list_join(&words, " ");

    result->counters_path = file_name(session, words.items[0], ".counters");
    result->trace_path = session->has_pipe ? file_name(session, words.items[0], ".zst") : NULL;
    keeping_begin(&session->keeping, result);

    int failure = 0;
    counter_file_start(&session->counters,
                       create_file(session, KEPT_COUNTERS, result->counters_path, &failure),
                       &session->poller, command, session->has_pipe);
    if (failure != 0)
        session->counters.failure = failure;
    if (session->has_pipe)
        start_storing(session, command);
    result->program = string_copy(text_base_name(words.items[0]));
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

static bool close_files(struct session *session, struct error *error)
{
    struct record_result *result = &session->result;
    note_fatal_signal(session);
    warn_of_silent_counters(session);
    bool is_good =
        check_written(result->counters_path, counter_file_finish(&session->counters), error);
    if (session->has_pipe) {
        int failure = store_finish(&session->pipe.store);
        is_good = is_good && check_written(result->trace_path, failure, error);
        drop_empty_trace(session);
    }
    keeping_end(&session->keeping, is_good, result);
    return is_good;
}

static void send_files(struct session *session)
{
    int link = session->assignment->link;
    link_send(link, MESSAGE_TRACE_PATH, 0, session->result.trace_path);
    link_send(link, MESSAGE_COUNTERS_PATH, 0, session->result.counters_path);
    link_send(link, MESSAGE_FORMER_PATH, 0, session->result.former_path);
    ARRAY_EACH (warning, session->result.warnings)
        link_send(link, MESSAGE_WARNING, 0, *warning);
    string_list_free(&session->result.warnings);
}

/* The first of a run to get here starts the clock of all. */
static void set_clock(struct session *session)
{
    instant now = clock_nanoseconds();
    instant unset = 0;
    atomic_compare_exchange_strong(&session->assignment->board->epoch, &unset, now);
    session->start = session->assignment->board->epoch;
    session->delay = MAX(now - session->start, 0);
}

void session_run(const struct assignment *assignment)
{
    /* Whoever kills every stackdive by name does not mean to kill the program. */
    prctl(PR_SET_NAME, "trace-keeper");

    struct session session = { .assignment = assignment,
                               .options = assignment->options,
                               .attached = assignment->attached,
                               .program = assignment->attached };
    struct error error;
    bool is_good = session_catch_signals(&session, &error) && start_program(&session, &error);
    if (is_good) {
        set_clock(&session);
        create_files(&session);
        send_files(&session);
        link_send(assignment->link, MESSAGE_STARTED, session.program, session.result.program);
        session_watch(&session);
        is_good = close_files(&session, &error);
        send_files(&session);
    }
    if (session.has_pipe) {
        /* After a failed start nobody reads the interpreter, and the drain would wait for it. */
        if (!session.result.program && session.pipe.interpreter > 0)
            kill_tool(session.pipe.interpreter);
        trace_pipe_let_go(&session.pipe);
    }
    if (!is_good)
        link_send(assignment->link, MESSAGE_FAILURE, 0, error.message);
    link_send(assignment->link, MESSAGE_OVER, session.result.exit_status, NULL);

    if (session.has_pipe)
        trace_pipe_close(&session.pipe);
}
