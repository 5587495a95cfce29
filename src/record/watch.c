#include "session.h"

#include "io/launch.h"

#include <errno.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLUSH_PERIOD (NANOSECONDS_PER_SECOND / 2)

bool session_catch_signals(struct session *session)
{
    static const int numbers[] = { SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 };
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&caught, numbers[i]);

    /* If it were ignored, the program's exit status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &caught, &session->own_mask);
    session->signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    return session->signals >= 0;
}

void session_release_signals(struct session *session)
{
    for (struct signalfd_siginfo late; read(session->signals, &late, sizeof late) > 0;)
        continue;
    close(session->signals);
    sigprocmask(SIG_SETMASK, &session->own_mask, NULL);
}

/* Waits until there is something to do, and does the trace's part. True if a signal came. */
static bool wait_for_signal(struct session *session, int64_t nanoseconds,
                            struct signalfd_siginfo *signal)
{
    struct pollfd sources[] = {
        { .fd = session->signals, .events = POLLIN },
        { .fd = session->has_pipe ? session->pipe.text : -1, .events = POLLIN },
    };
    nanoseconds = MAX(nanoseconds, 0);
    struct timespec timeout = { nanoseconds / NANOSECONDS_PER_SECOND,
                                nanoseconds % NANOSECONDS_PER_SECOND };
    ppoll(sources, COUNT_OF(sources), &timeout, NULL);
    if (sources[1].revents)
        trace_pipe_pump(&session->pipe);
    return sources[0].revents && read(session->signals, signal, sizeof *signal) > 0;
}

/* False once the recording is over. */
static bool take_signal(struct session *session, const struct signalfd_siginfo *signal)
{
    int number = (int)signal->ssi_signo;
    if (session->options->attached)
        return number == SIGCHLD || number == SIGUSR1 || number == SIGUSR2;

    int status;
    if (number == SIGCHLD && waitpid(session->program, &status, WNOHANG) == session->program) {
        session->result->exit_status = exit_status_of(status);
        session->fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        return false;
    }

    /* The terminal's keys have reached the program already, as it is in our process group. */
    bool is_from_keyboard = signal->ssi_code == SI_KERNEL && number != SIGHUP;
    if (number != SIGCHLD && !is_from_keyboard)
        kill(session->program, number);
    return true;
}

static void poll_counters(struct session *session, instant time)
{
    struct error ignored;
    poller_read(&session->poller, &ignored);
    counter_file_add_round(&session->counters, &session->poller, time);
}

/* An attached process is no child of ours, and stays a zombie until its own parent waits. */
static bool has_attached_process_ended(const struct session *session)
{
    if (!session->options->attached)
        return false;

    char *link = string_format("/proc/%ld/exe", (long)session->program);
    char target;
    bool has_ended = readlink(link, &target, 1) < 0 && errno == ENOENT;
    free(link);
    return has_ended;
}

/* The interpreter may lag, and a forked child may hold the FIFO. A signal ends the wait. */
static void drain(struct session *session)
{
    trace_pipe_let_go(&session->pipe);
    while (session->pipe.text >= 0) {
        struct signalfd_siginfo signal;
        if (wait_for_signal(session, FLUSH_PERIOD, &signal) && signal.ssi_signo != SIGCHLD)
            return;
    }
}

void session_watch(struct session *session)
{
    session->pipe.mark = session->counters.mark;

    instant next_round = 0;
    instant next_flush = FLUSH_PERIOD;
    for (bool is_running = true; is_running;) {
        instant now = clock_nanoseconds() - session->start;
        if (now >= next_round) {
            poll_counters(session, now);
            next_round = (now / session->options->period + 1) * session->options->period;
        }
        if (now >= next_flush) {
            if (session->has_pipe)
                trace_pipe_flush(&session->pipe);
            next_flush = now + FLUSH_PERIOD;
            is_running = !has_attached_process_ended(session);
        }

        struct signalfd_siginfo signal;
        if (is_running && wait_for_signal(session, MIN(next_round, next_flush) - now, &signal))
            is_running = take_signal(session, &signal);
    }
    poll_counters(session, clock_nanoseconds() - session->start);

    if (session->has_pipe && session->options->attached && !has_attached_process_ended(session))
        heaptrack_withdraw(session->program);
    if (session->has_pipe)
        drain(session);
}
