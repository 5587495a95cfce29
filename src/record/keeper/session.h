/* A keeper's work: one recording, from its preparation to its files. */
#pragma once

#include "../counters/counter_file.h"
#include "../link.h"
#include "../processes/bypass.h"
#include "../processes/descriptor_watch.h"
#include "../processes/forks.h"
#include "../processes/lookout.h"
#include "../sampled/archive.h"
#include "../trace/trace_pipe.h"
#include "keeping.h"
#include "record/record.h"

struct assignment {
    const struct record_options *options;
    pid_t attached;      /* 0 to start the command */
    const pid_list *run; /* all that are attached to, this one included */
    int link;
    struct board *board;
    struct gauges *gauges;
};

struct sampling {
    struct spool spool;
    struct archive archive;
    struct forks forks; /* each is forgotten at its first dump */
    pid_t heir;         /* whom the counters follow once the program has ended; or 0 */
    bool is_over;       /* what still comes is discarded */
    int64_t checks_since_end;
    bool has_told_of_pace;
    bool has_told_of_forgetting;
};

struct session {
    const struct assignment *assignment;
    const struct record_options *options;
    pid_t attached;
    struct record_result result; /* with the warnings that are not sent yet */
    struct heaptrack_tools tools;
    bool has_pipe;
    struct trace_pipe pipe;
    struct sampling sampling;
    struct poller poller;
    struct counter_file counters;
    struct keeping keeping;
    struct lookout lookout;
    struct bypass bypass;
    struct descriptor_watch descriptor; /* the program's, for the FIFO */
    bool has_told_of_bypass;
    bool has_told_of_closing;
    bool has_told_of_workers;
    bool has_told_of_exec;
    bool has_noted_recorded_workers;

    sigset_t own_mask; /* as it was before we blocked every signal */
    int signals;
    pid_t program;
    bool has_program_ended;
    bool has_descendants;    /* a sampled program runs, or something that it started */
    instant last_seen_alive; /* of an attached process, on the monotonic clock */
    int fatal_signal;        /* that the program died of, or 0 */
    instant start;           /* of the run, on the monotonic clock */
    instant delay;           /* from then until this recording began */

    bool is_alone; /* the recorder has gone */
    bool is_told_to_stop;
    bool has_told_of_failure;
};

/* All that a keeper does. The process is to end afterwards, so nothing is freed. */
void session_run(const struct assignment *assignment);

bool session_catch_signals(struct session *session, struct error *error);

bool session_check_writable(const struct session *session, const char *extension,
                            struct error *error);
void session_create_files(struct session *session);

/* False if they could not be written. */
bool session_close_files(struct session *session, struct error *error);

/* Polls the counters until the program ends or we are to stop, and sees the trace's text end. */
void session_watch(struct session *session);

/* After the recording: empties the spool for as long as anything may write to it. */
void session_outlast_program(struct session *session);

instant session_elapsed(const struct session *session);

/* Warns the user at once, and every later reader of the trace by a RECORDING_NOTE. */
void session_note(struct session *session, const char *kind, const char *text);

/* Notes, once each, the forked workers, the exec and the allocator that the trace misses. */
void session_note_omissions(struct session *session);

/* Of those, what the trace's last lines may show: all but the workers. */
void session_note_traced_omissions(struct session *session);

/* All of them at the end, when a child that was just forked is given time to show what it is. */
void session_note_last_omissions(struct session *session);

/* The steps of a sampled recording, in their order. */
bool sampling_prepare(struct session *session, struct error *error);
string_list sampling_settings(const struct session *session);
void sampling_create_folder(struct session *session);
void sampling_take_dumps(struct session *session);
void sampling_check(struct session *session);
void sampling_store_note(struct session *session, const char *kind, const char *text);

/* Turns the counters to a daemon, which is our child once its parent has ended. */
void sampling_follow_heir(struct session *session);

/* Returns 0, or why not every dump was written. */
int sampling_finish(struct session *session);
