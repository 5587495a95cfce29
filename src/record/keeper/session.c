/* Whatever can fail is tried before the program starts, and no file is replaced until it has. */
#include "session.h"
#include "../attaching/attachable.h"
#include "../processes/sanitizer.h"

#include "io/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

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
    if (!prepare_counters(session, &owner, error))
        return false;
    if (session->options->is_sampled)
        return sanitizer_check(&session->options->command, 0, error) &&
               sampling_prepare(session, error);
    if (!session_check_writable(session, ".counters", error))
        return false;
    if (session->options->is_counters_only)
        return true;
    if (!sanitizer_check(&session->options->command, session->attached, error) ||
        !heaptrack_locate(&session->tools, error) ||
        !session_check_writable(session, ".zst", error))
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
    else if (options->is_sampled)
        settings = sampling_settings(session);
    const sigset_t *mask = options->signal_mask ? options->signal_mask : &session->own_mask;
    bool is_started = spawn_command(&options->command, &settings, mask, &session->program, error);
    string_list_free(&settings);
    session->has_descendants = is_started && options->is_sampled;
    if (is_started)
        poller_follow(&session->poller, session->program);
    return is_started;
}

static bool attach(struct session *session, struct error *error)
{
    return !session->has_pipe ||
           heaptrack_inject(&session->tools, session->pipe.fifo, session->attached, error);
}

/* A command that is started before we leave the caller's session stays in it, yet is our child. */
static bool start_program(struct session *session, struct error *error)
{
    if (!record_shares_terminal(session->options))
        setsid();
    bool is_started = prepare(session, error) &&
                      (session->attached ? attach(session, error) : start_command(session, error));
    if (is_started && session->has_pipe)
        lookout_start(&session->lookout, session->program, session->attached != 0);
    setsid();
    redirect_streams(-1);
    return is_started;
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
        /* The counters are read first, since a short program may end while the files are made. */
        set_clock(&session);
        poller_read(&session.poller, &(struct error){ 0 });
        session_create_files(&session);
        counter_file_add_round(&session.counters, &session.poller, session.delay);
        send_files(&session);
        link_send(assignment->link, MESSAGE_STARTED, session.program, session.result.program);
        session_watch(&session);
        is_good = session_close_files(&session, &error);
        send_files(&session);
    }
    if (session.has_pipe) {
        /* After a failed start nobody reads the interpreter, and the drain would wait for it. */
        if (!session.result.program && session.pipe.interpreter > 0)
            kill_tool(session.pipe.interpreter);
        trace_pipe_let_go(&session.pipe);
    }
    if (!session.has_descendants)
        spool_close(&session.sampling.spool);
    if (!is_good)
        link_send(assignment->link, MESSAGE_FAILURE, 0, error.message);
    link_send(assignment->link, MESSAGE_OVER, session.result.exit_status, NULL);

    if (session.has_pipe)
        trace_pipe_close(&session.pipe);
    if (session.has_descendants)
        session_outlast_program(&session);
}
