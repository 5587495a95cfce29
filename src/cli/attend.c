#include "attend.h"

#include "batch.h"
#include "status_line.h"

#include <errno.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    REFRESH_MILLISECONDS = 500
};

bool attendance_begin(struct attendance *attendance, struct error *error)
{
    static const int numbers[] = { SIGINT,  SIGQUIT, SIGTERM, SIGHUP,
                                   SIGUSR1, SIGUSR2, SIGTSTP, SIGWINCH };
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&caught, numbers[i]);

    *attendance =
        (struct attendance){ .signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK) };
    sigprocmask(SIG_BLOCK, &caught, &attendance->own_mask);
    return attendance->signals >= 0 ||
           error_set(error, "cannot watch for signals: %s", strerror(errno));
}

void attendance_end(struct attendance *attendance)
{
    for (struct signalfd_siginfo late; read(attendance->signals, &late, sizeof late) > 0;)
        continue;
    close(attendance->signals);
    sigprocmask(SIG_SETMASK, &attendance->own_mask, NULL);
}

void attend_announce(const record_results *results, const struct record_options *options)
{
    ARRAY_EACH (result, *results) {
        char *text =
            string_format("%s (process %ld) into %s", result->program, (long)result->process,
                          result->trace_path ? result->trace_path : result->counters_path);
        report("recording ", text);
        free(text);
    }
    if (options->is_sampled)
        report("", "jemalloc replaces its allocator and samples it: sizes are estimates");
    const char *keys = options->attached.count > 0 ? "Ctrl-C detaches, and leaves it running"
                                                   : "Ctrl-C goes to the program";
    char *text = options->duration > 0
                     ? string_format("for %s; %s",
                                     format_typed(&UNIT_NANOSECONDS, options->duration).text, keys)
                     : string_format("until it ends; %s", keys);
    report("", text);
    free(text);
}

static void suspend(void)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    sigprocmask(SIG_BLOCK, &stop, NULL);
}

static void pass_on(const struct signalfd_siginfo *signal, struct recorder *recorder,
                    const struct record_options *options)
{
    int number = (int)signal->ssi_signo;
    bool is_from_terminal = signal->ssi_code == SI_KERNEL;
    if (options->attached.count > 0) {
        if (number != SIGUSR1 && number != SIGUSR2)
            recorder_stop(recorder);
    } else if (number != SIGHUP) {
        /* If a key has reached the program, no signal is sent, but a wait for its children ends. */
        recorder_signal(recorder, is_from_terminal && record_shares_terminal(options) ? 0 : number);
    }
}

/* `told` counts for each process the warnings that are out. */
static void report_warnings(const record_results *results, size_t *told, struct status_line *line)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct record_result *result = &results->items[i];
        for (; told[i] < result->warnings.count; told[i]++) {
            char *label = results->count > 1
                              ? string_format("warning: process %ld: ", (long)result->process)
                              : string_copy("warning: ");
            status_line_hide(line);
            report(label, result->warnings.items[told[i]]);
            free(label);
        }
    }
}

static void show_figures(struct status_line *line, struct record_figures figures,
                         const struct record_options *options)
{
    long seconds = (long)(figures.elapsed / NANOSECONDS_PER_SECOND);
    char *text = string_format("recording %ld:%02ld", seconds / 60, seconds % 60);
    if (options->is_sampled)
        string_replace(&text, string_format("%s   heap about %s   dumps %s", text,
                                            format_bytes(figures.live_bytes).text,
                                            format_bytes(figures.file_bytes).text));
    else if (!options->is_counters_only)
        string_replace(&text, string_format("%s   heap %s   %s allocation%s   file %s", text,
                                            format_bytes(figures.live_bytes).text,
                                            format_count(figures.allocations).text,
                                            text_plural((uint64_t)figures.allocations),
                                            format_bytes(figures.file_bytes).text));
    status_line_show(line, text);
    free(text);
}

void attend(struct attendance *attendance, struct recorder *recorder,
            const struct record_options *options)
{
    const record_results *results = recorder_results(recorder);
    struct status_line line = { .is_shared = options->command.count > 0 };
    size_t *told = NEW_ARRAY(size_t, results->count);
    while (!recorder_is_over(recorder)) {
        report_warnings(results, told, &line);
        struct record_figures figures = recorder_figures(recorder);
        if (figures.elapsed >= NANOSECONDS_PER_SECOND)
            show_figures(&line, figures, options);
        recorder_await_news(recorder, attendance->signals, REFRESH_MILLISECONDS);

        for (struct signalfd_siginfo signal;
             read(attendance->signals, &signal, sizeof signal) > 0;) {
            status_line_hide(&line);
            attendance->is_dismissed |=
                signal.ssi_signo == SIGHUP ||
                (options->attached.count > 0 && signal.ssi_signo == SIGTERM);
            if (signal.ssi_signo == SIGTSTP)
                suspend();
            else if (signal.ssi_signo != SIGWINCH)
                pass_on(&signal, recorder, options);
        }
    }
    status_line_hide(&line);
    report_warnings(results, told, &line);
    free(told);
}
