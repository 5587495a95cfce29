/* One recording, from its preparation to its files. */
#pragma once

#include "counter_file.h"
#include "keeping.h"
#include "record/record.h"
#include "trace_pipe.h"

#include <signal.h>

struct session {
    const struct record_options *options;
    struct record_result *result;
    struct heaptrack_tools tools;
    bool has_pipe;
    struct trace_pipe pipe;
    struct poller poller;
    struct counter_file counters;
    struct keeping keeping;

    sigset_t own_mask; /* as it was before we blocked the signals that `signals` delivers */
    int signals;
    pid_t program;
    int fatal_signal; /* that the program died of, or 0 */
    int64_t start;    /* on the monotonic clock; heaptrack's own starts at the same moment */
};

/* Blocks the signals that are to be passed on. False if that is impossible. */
bool session_catch_signals(struct session *session);
void session_release_signals(struct session *session);

/* Polls the counters and stores the trace until the program ends, or the user detaches from it. */
void session_watch(struct session *session);
