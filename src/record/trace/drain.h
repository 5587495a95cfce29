/*
 * A thread that empties the FIFO into the interpreter. The program writes under the lock that every
 * allocation takes, and dies if nobody reads: so this reads until the last writer has gone,
 * whatever becomes of the interpreter, and waits for nothing else.
 */
#pragma once

#include "base/array.h"
#include "base/thread.h"
#include "base/units.h"
#include "model/ids.h"
#include "module_notes.h"

#include <stdatomic.h>

/* Starts the comments that push the interpreter's buffer out. They are not to be stored. */
#define PADDING_START "#~~~~~~~"

struct drain {
    int fifo;
    int interpreter; /* its input; -1 once that is closed */
    struct module_notes *modules;
    pthread_t thread;

    /* Orders to the thread, and its answers. */
    _Atomic int64_t last_millisecond; /* on the program's clock: what follows is dropped */
    atomic_bool ends_when_dry;
    atomic_bool is_cut; /* no more is taken in */
    atomic_bool has_given_up;
    atomic_bool has_stream;
    atomic_bool has_second_stream; /* another program began to write, and the text ends there */
    atomic_bool has_seen_flush;    /* heaptrack sent less than a full buffer, as it does at exit */
    atomic_bool may_end_in_flush;  /* the last read may hide one */
    _Atomic instant last_short_read; /* when the last read came; 0 if it was a long one */

    /* The thread's own. Whole lines from `sent` up to `whole` await the interpreter. */
    ARRAY(char) backlog;
    size_t sent;
    size_t whole;
    size_t credit; /* what may be read although the backlog is long */
    instant last_progress;
    instant last_padding;
    bool needs_padding;
};

/* Takes over both descriptors. */
void drain_start(struct drain *drain, int fifo, int interpreter, struct module_notes *modules);

/* Returns when every writer has closed the FIFO. */
void drain_join(struct drain *drain);

/* The time of a line `c MILLISECONDS`, which must end in a line feed; -1 for any other line. */
int64_t clock_of_line(const char *line);
