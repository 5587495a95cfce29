/*
 * The tallies of a stretch of the log, for the questions that a key asks. With a million kinds,
 * full tallies would cost more in cache misses and fresh pages than the counting does. So each of
 * two threads counts in 16 bits, and touches a full tally only for a kind that outgrows them.
 */
#pragma once

#include "storage.h"

enum {
    CENSUS_THREADS = 2
};

union low_tally {
    struct {
        uint16_t count[COUNTED_EVENTS];
        uint16_t has_rest;
    };
    uint64_t bits;
};

/* One thread's. Both are by kind. */
struct census_sheet {
    union low_tally *low;
    struct heap_tally *rest;
};

struct census {
    struct census_sheet sheets[CENSUS_THREADS];
};

struct census census_new(const struct heap_log *log);
void census_free(struct census *census);

/* Adds the events between two positions. */
void census_add(struct census *census, struct heap_replay *replay, log_position from,
                log_position to);

/* False for a kind without events, whose tally is then not set. */
static inline bool census_get(const struct census *census, kind_id kind, struct heap_tally *tally)
{
    if ((census->sheets[0].low[kind].bits | census->sheets[1].low[kind].bits) == 0)
        return false;

    *tally = (struct heap_tally){ 0 };
    for (size_t i = 0; i < CENSUS_THREADS; i++) {
        const union low_tally *low = &census->sheets[i].low[kind];
        tally_add(tally, (struct heap_tally){ { low->count[0], low->count[1], low->count[2] } });
        if (low->has_rest)
            tally_add(tally, census->sheets[i].rest[kind]);
    }
    return true;
}
