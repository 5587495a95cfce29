/*
 * A skyline is the live bytes of one set of kinds, chunk by chunk, as far as charts have needed
 * them. A log keeps the latest few and shares them with its snapshots, so a rule that is switched
 * back replays nothing, and a growing trace only what is new.
 */
#pragma once

#include "base/id_set.h"
#include "storage.h"

/* The events from one time on. The levels count from zero at the chunk's start. */
struct skyline_step {
    instant time;
    int64_t highest; /* the level before the events is included */
    int64_t last;
};

typedef ARRAY(struct skyline_step) skyline_steps;

struct chunk_levels {
    bool is_known;
    struct skyline_step whole;
    skyline_steps
        steps; /* one for each time that has events; empty if those are too many to keep */
};

struct skyline {
    struct id_set kinds;
    ARRAY(struct chunk_levels) chunks;
};

struct skylines *skylines_new(void);
void skylines_free(struct skylines *skylines);

/*
 * The skyline of the sites in a group (all, for NULL), with an entry for each of the log's chunks.
 * Other callers wait until it is given back.
 */
struct skyline *skyline_borrow(const struct heap_log *log, const uint32_t *group_of_site);
void skyline_give_back(const struct heap_log *log);

/*
 * Replaces `steps` by a chunk's, and keeps what it may of them. Threads may measure different
 * chunks at once.
 */
void skyline_measure(struct skyline *skyline, struct heap_replay *replay, size_t chunk,
                     skyline_steps *steps);

/* NULL if that chunk has to be measured. */
const struct chunk_levels *skyline_recall(const struct skyline *skyline, const struct heap_log *log,
                                          size_t chunk);
