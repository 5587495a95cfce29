/*
 * Looks for a source's names on a thread of its own, which no key interrupts. That thread reads
 * only the trace, since a source belongs to the explorer's thread.
 */
#pragma once

#include "analysis/engine/naming.h"
#include "base/thread.h"

/* A zeroed one finds nothing, and is never pending. */
struct name_search {
    struct namer_maker maker;
    struct namer *namer;
    struct source *read;  /* the newest source, without added names */
    struct source *named; /* NULL until it is made, and if it never will be */
    bool is_pending;      /* the outcome has yet to be taken */
    bool is_declined;     /* by the user, for newer snapshots too */
    int64_t started_at;

    /* The thread's, until it is joined. */
    bool has_thread;
    pthread_t thread;
    struct symbol_places places;
    struct progress progress;
    struct trace *found;
    struct error error;
    atomic_bool has_ended;
};

/* Ends any search, and forgets what was learnt of the files, which may have changed. */
void name_search_reset(struct name_search *search);

/* Replaces any other search. It is pending from now on, if the query wants names. */
void name_search_start(struct name_search *search, struct source *source,
                       const struct query *query);
void name_search_decline(struct name_search *search);

/* Whether it has run for long enough to be worth a word. */
bool name_search_is_slow(const struct name_search *search);

/* Whether the outcome is there, after that long at most. */
bool name_search_wait(const struct name_search *search, int milliseconds);

/* Once it is there: the named source or, with none, the one that was read. It stays ours. */
struct source *name_search_outcome(struct name_search *search);
