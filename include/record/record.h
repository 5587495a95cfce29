/*
 * Running or attaching to programs under heaptrack or jemalloc, while polling counters. Each is
 * recorded by a keeper: a process in a session of its own, so that nothing that befalls the caller
 * harms the program. If the caller vanishes, an attached program is detached, and a started one is
 * recorded to its end.
 */
#pragma once

#include "record/definition.h"

#include <signal.h>
#include <sys/types.h>

typedef ARRAY(pid_t) pid_list;

struct record_options {
    string_list command;
    pid_list attached;   /* instead of a command */
    bool takes_children; /* the workers of the attached processes too */
    const char *name;    /* of the files, without extension; NULL for heaptrack.PROGRAM.PID */
    bool is_counters_only;
    bool is_sampled; /* by jemalloc, into a folder of that name; only for a command */
    counter_definitions counters;
    instant period;
    bool stretches_period; /* as the run gets long, so that the counters stay small */
    instant duration;      /* 0 for no limit */

    /* If not NULL, the command writes to this file, reads /dev/null and leaves our terminal. */
    const char *output_path;
    const sigset_t *signal_mask; /* the command's; NULL for the caller's */
};

/* Of one process. The paths may change when the recording fails. */
struct record_result {
    pid_t process;
    pid_t keeper;
    char *program;    /* its name, without a directory */
    char *trace_path; /* a folder if sampled; NULL if there is no trace */
    char *counters_path;
    string_list warnings; /* they arrive while it runs */

    /* Once it is over. */
    char *former_path; /* of the earlier recording of that name; NULL if none was kept */
    int exit_status;   /* the command's; 0 for an attached process, or one that still runs */
    bool is_left_running;
};

typedef ARRAY(struct record_result) record_results;

/* Summed over the processes, as far as the files go. */
struct record_figures {
    instant elapsed;
    int64_t allocations;
    int64_t live_bytes;
    int64_t file_bytes;
};

struct recorder;

/*
 * Returns once the programs run and the files exist, empty as yet; NULL if nothing is recorded. It
 * forks, so call it before any thread is started.
 */
struct recorder *recorder_start(const struct record_options *options, struct error *error);

/* One for each process, in the order given. The calls below bring them up to date. */
const record_results *recorder_results(const struct recorder *recorder);
struct record_figures recorder_figures(const struct recorder *recorder);

/* Whether all files are closed. It does not wait. */
bool recorder_is_over(struct recorder *recorder);

/* Waits that long at most for news, or for `descriptor` (or -1) to become readable. */
void recorder_await_news(struct recorder *recorder, int descriptor, int milliseconds);

/* Waits until it is over. False if the files could not be written. */
bool recorder_wait(struct recorder *recorder, struct error *error);

/* Asks to detach and close the files. The programs run on, also one that we started. */
void recorder_stop(struct recorder *recorder);

/* Sends a signal to a program that we started. Once that has ended, this is recorder_stop. */
void recorder_signal(struct recorder *recorder, int number);

/* Whether a started command is in our process group, where the terminal's keys reach it. */
bool record_shares_terminal(const struct record_options *options);

/* Before the end, this detaches from attached programs and leaves a started one recording. */
void recorder_free(struct recorder *recorder);
