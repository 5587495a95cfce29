/* A thread that compresses the interpreter's output into a file that can be read as it grows. */
#pragma once

#include "../link.h"
#include "base/array.h"
#include "base/thread.h"
#include "module_notes.h"

#include <zstd.h>

struct store {
    /* Set these before the start. */
    int text; /* the interpreter's output */
    FILE *file;
    char *head; /* lines to put in after the first; owned */
    bool moves_clock;
    int64_t first_millisecond; /* what the first time is moved to */
    struct gauges *gauges;
    struct module_notes *modules;

    /* An order: a later time is written only if an event follows it. 0 until it is given. */
    _Atomic int64_t closing_millisecond;

    _Atomic int failure; /* the errno of the first write that failed */
    _Atomic uint64_t text_length;
    atomic_bool has_ended;

    pthread_t thread;
    pthread_mutex_t lock;
    string_list notes; /* under the lock, until they are written */

    /* The thread's own. */
    ZSTD_CCtx *compressor;
    ARRAY(char) unread;
    ARRAY(int64_t) sizes; /* of each kind of allocation */
    int64_t allocations;
    int64_t live_bytes;
    bool has_clock;
    int64_t clock_shift;
    int64_t held_millisecond; /* the time that waits for an event, or 0 */
};

void store_start(struct store *store);

/* Adds a RECORDING_NOTE, soon. */
void store_add_note(struct store *store, const char *kind, const char *text);

/* Closes the file once the text has ended. Returns 0, or why not everything was written. */
int store_finish(struct store *store);
