/* The keeper's main thread, which may wait for gdb or a slow counter while the drain goes on. */
#include "session.h"

#include "io/launch.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_PERIOD (NANOSECONDS_PER_SECOND / 10)
#define LONGEST_PARTING (NANOSECONDS_PER_SECOND / 2)
#define CLOSING_PERIOD (2 * NANOSECONDS_PER_MILLISECOND)

/* An idle program fills heaptrack's buffer in 3 s. */
#define LONGEST_SILENCE (4 * NANOSECONDS_PER_SECOND)

/* The interpreter is silent while it loads a debug file. */
#define LONGEST_STALL (30 * NANOSECONDS_PER_SECOND)

#define INTERPRETER_FAILURE "heaptrack's interpreter died or stalled"

/* A stretched period is this part of the run so far. */
enum {
    PERIODS_PER_RUN = 10000
};

bool session_catch_signals(struct session *session, struct error *error)
{
    /* If it were ignored, the program's exit status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &session->own_mask);
    session->signals = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    return session->signals >= 0 ||
           error_set(error, "cannot watch for signals: %s", strerror(errno));
}

void session_note(struct session *session, const char *kind, const char *text)
{
    if (session->has_pipe)
        store_add_note(&session->pipe.store, kind, text);
    else if (session->options->is_sampled)
        sampling_store_note(session, kind, text);
    link_send(session->assignment->link, MESSAGE_WARNING, 0, text);
}

instant session_elapsed(const struct session *session)
{
    return clock_nanoseconds() - session->start;
}

static void note_program_end(struct session *session, int status)
{
    session->has_program_ended = true;
    session->result.exit_status = exit_status_of(status);
    session->fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void reap_descendants(struct session *session)
{
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
        if (ended == session->program && !session->has_program_ended)
            note_program_end(session, status);
    session->has_descendants = ended == 0;
    if (session->has_program_ended && session->has_descendants)
        sampling_follow_heir(session);
}

static void take_signals(struct session *session)
{
    for (struct signalfd_siginfo signal; read(session->signals, &signal, sizeof signal) > 0;)
        session->is_told_to_stop |= session->attached && signal.ssi_signo == SIGTERM;

    int status;
    if (session->options->is_sampled)
        reap_descendants(session);
    else if (!session->attached && !session->has_program_ended &&
             waitpid(session->program, &status, WNOHANG) == session->program)
        note_program_end(session, status);
}

static void take_orders(struct session *session)
{
    struct message order;
    enum link_state state;
    while ((state = link_receive(session->assignment->link, &order)) == LINK_MESSAGE) {
        if (order.kind == MESSAGE_SIGNAL && !session->attached && !session->has_program_ended)
            kill(session->program, order.number);
        else
            session->is_told_to_stop = true;
    }
    session->is_alone = state == LINK_CLOSED;
    session->is_told_to_stop |= session->is_alone && session->attached;
}

static void await_events(struct session *session, instant longest_wait)
{
    struct pollfd sources[] = {
        { .fd = session->signals, .events = POLLIN },
        { .fd = session->is_alone ? -1 : session->assignment->link, .events = POLLIN },
        { .fd = session->options->is_sampled ? session->sampling.spool.watch : -1,
          .events = POLLIN },
    };
    longest_wait = MAX(longest_wait, 0);
    struct timespec timeout = { longest_wait / NANOSECONDS_PER_SECOND,
                                longest_wait % NANOSECONDS_PER_SECOND };
    ppoll(sources, COUNT_OF(sources), &timeout, NULL);
    if (sources[0].revents)
        take_signals(session);
    if (sources[1].revents)
        take_orders(session);
    if (sources[2].revents)
        sampling_take_dumps(session);
    if (session->options->duration > 0 && session_elapsed(session) >= session->options->duration)
        session->is_told_to_stop = true;
}

static void poll_counters(struct session *session, instant time)
{
    struct error ignored;
    poller_read(&session->poller, &ignored);
    counter_file_add_round(&session->counters, &session->poller, time);
}

/* An attached process is no child of ours, and stays a zombie until its own parent waits. */
static void check_attached_process(struct session *session)
{
    if (!session->attached)
        return;

    char *link = string_format("/proc/%ld/exe", (long)session->program);
    char target;
    instant now = clock_nanoseconds();
    session->has_program_ended |= readlink(link, &target, 1) < 0 && errno == ENOENT;
    if (!session->has_program_ended)
        session->last_seen_alive = now;
    free(link);
}

static void tell_of_failure(struct session *session, const char *cause)
{
    if (session->has_told_of_failure)
        return;
    session->has_told_of_failure = true;
    char *text =
        string_format("%s, so the later events are missing; the program is not affected", cause);
    session_note(session, NOTE_KIND_INCOMPLETE, text);
    free(text);
}

static void check_trace(struct session *session)
{
    if (session->options->is_sampled)
        sampling_check(session);
    if (!session->has_pipe)
        return;
    if (session->pipe.store.failure != 0) {
        char *cause = string_format("the trace cannot be written (%s)",
                                    strerror(session->pipe.store.failure));
        tell_of_failure(session, cause);
        free(cause);
    }
    if (session->pipe.drain.has_given_up)
        tell_of_failure(session, INTERPRETER_FAILURE);
}

static void watch_program(struct session *session)
{
    instant next_round = session->delay + session->options->period;
    instant next_check = CHECK_PERIOD;
    instant next_look = 0;
    while ((!session->has_program_ended || session->has_descendants) && !session->is_told_to_stop) {
        instant now = session_elapsed(session);
        if (now >= next_round) {
            poll_counters(session, now);
            next_round = (now / session->options->period + 1) * session->options->period;
            if (session->options->stretches_period)
                next_round = MAX(next_round, now + now / PERIODS_PER_RUN);
        }
        if (now >= next_check) {
            check_attached_process(session);
            check_trace(session);
            next_check = now + CHECK_PERIOD;
        }
        if (now >= next_look) {
            session_note_omissions(session);
            next_look = now + LOOKOUT_PERIOD;
        }
        await_events(session, MIN(MIN(next_round, next_check), next_look) - now);
    }
    poll_counters(session, session_elapsed(session));
}

/* heaptrack stays in a program that we started. Its buffer holds events from before this moment. */
static void cut_trace(struct session *session)
{
    instant now = session_elapsed(session);
    session->pipe.drain.last_millisecond = now / NANOSECONDS_PER_MILLISECOND;
    while (!session->pipe.drain.is_cut && session_elapsed(session) < now + LONGEST_SILENCE)
        await_events(session, CLOSING_PERIOD);
    if (!session->has_program_ended)
        store_add_note(&session->pipe.store, "stopped",
                       "the program ran on after the recording, so leaked means live at its end");
}

/* The clock runs on after the events have been paused, which would look like the end of a leak. */
static void detach(struct session *session)
{
    session->pipe.store.closing_millisecond =
        MAX(session_elapsed(session) / NANOSECONDS_PER_MILLISECOND, 1);
    if (!heaptrack_withdraw(session->program))
        session_note(session, NOTE_KIND_INCOMPLETE,
                     "gdb could not end heaptrack's work in the process, so the last events "
                     "are missing; what it still sends is discarded until it exits");
}

/* A child that outlives the program holds the FIFO open, and is waited for until we are to stop. */
static void await_text_end(struct session *session)
{
    struct trace_pipe *pipe = &session->pipe;
    trace_pipe_let_go(pipe);
    uint64_t length = 0;
    instant last_progress = session_elapsed(session);
    for (instant pause = CLOSING_PERIOD; !pipe->store.has_ended;
         pause = MIN(pause + pause / 8, CHECK_PERIOD)) {
        pipe->drain.ends_when_dry = session->is_told_to_stop || session->attached;
        if (!pipe->drain.is_cut || pipe->store.text_length != length)
            last_progress = session_elapsed(session);
        length = pipe->store.text_length;
        if (pipe->drain.has_given_up || session_elapsed(session) > last_progress + LONGEST_STALL)
            kill(-pipe->interpreter, SIGKILL);
        await_events(session, pause);
    }
    check_trace(session);
    session_note_traced_omissions(session);
    if (wait_for_tool(pipe->interpreter, NULL) != 0)
        tell_of_failure(session, INTERPRETER_FAILURE);
}

/* The Ctrl-C that has ended a server may be ending its workers, whose last dumps are to come. */
static void await_last_dumps(struct session *session)
{
    instant end = session_elapsed(session) + LONGEST_PARTING;
    while (session->has_program_ended && session->has_descendants && session_elapsed(session) < end)
        await_events(session, CHECK_PERIOD);
}

void session_outlast_program(struct session *session)
{
    while (session->has_descendants)
        await_events(session, NANOSECONDS_PER_SECOND);
    spool_close(&session->sampling.spool);
}

void session_watch(struct session *session)
{
    watch_program(session);
    await_last_dumps(session);
    session_note_last_omissions(session);
    check_attached_process(session);
    if (session->has_pipe && !session->has_program_ended) {
        if (!session->attached)
            cut_trace(session);
        else
            detach(session);
    }
    if (session->has_pipe)
        await_text_end(session);
    if (!session->has_program_ended)
        link_send(session->assignment->link, MESSAGE_LEFT_RUNNING, 0, NULL);
}
