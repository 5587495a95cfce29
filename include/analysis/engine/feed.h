/*
 * Reads a query's files on threads of its own, and gives the newest source until they end.
 * All of these functions are for one thread at a time, but for those that only look.
 *
 *     feed_ask ──▶ there is news ──▶ the descriptor is readable ──▶ feed_take
 *
 * A source from before the end has recordings that are `is_partial`. The last one needs no asking,
 * and equals what source_open gives. A format without snapshots gives only that. Finished files
 * give a few early sources (trace_is_early), if reading them takes long.
 */
#pragma once

#include "analysis/engine/source.h"
#include "model/building/watcher.h"

/* As trace_loader, and hands snapshots to the watcher meanwhile. */
typedef struct trace *trace_follower(const char *path, struct trace_watcher *watcher,
                                     struct progress *progress, struct error *error);

struct feed_options {
    trace_loader *load;
    trace_follower *follow;
    bool follows;                              /* a file's end is waited at */
    bool (*gives_snapshots)(const char *path); /* of a finished file; NULL if none is to */
};

enum feed_state {
    FEED_WAITING,  /* no source has been taken yet */
    FEED_LIVE,     /* the source taken last is partial */
    FEED_ENDED,    /* the last source has been taken */
    FEED_FAILED,   /* no more sources come */
    FEED_REPLACED, /* the same, because a file shrank or another took its place */
};

/* It changes only in feed_take. */
struct feed_status {
    enum feed_state state;
    instant time;       /* the duration of the source taken last; 0 without a clock */
    struct error error; /* for FEED_FAILED and FEED_REPLACED */
};

/* Whether any file is followed, or is a pipe. */
bool feed_can_grow(const struct query *query, struct feed_options options);

/* Whether the files are finished, and their start is worth a look. */
bool feed_can_show_early(const struct query *query, struct feed_options options);

/* Starts reading, and asks for the first source. Any fault comes as news. */
struct feed *feed_open(const struct query *query, struct feed_options options);

/* Stops reading. The sources that were taken live on. Accepts NULL. */
void feed_close(struct feed *feed);

/* Asks for a snapshot, as soon as there is anything new. Reading goes on whether asked or not. */
void feed_ask(struct feed *feed);

/* Readable from when there is news until feed_take. */
int feed_descriptor(const struct feed *feed);

/* Never waits for input. NULL if there is no newer source, though the status may have changed. */
struct source *feed_take(struct feed *feed);

struct feed_status feed_status(struct feed *feed);

/* Whether the last source, or the failure, is there to be taken or has been. */
bool feed_has_ended(struct feed *feed);

/* How many bytes have been read. It lives as long as the feed. */
const struct progress *feed_progress(const struct feed *feed);

/* For when the writer is known to have gone: each file is read to its present end, and no more. */
void feed_stop_following(struct feed *feed);
