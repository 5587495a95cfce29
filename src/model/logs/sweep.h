/*
 * Answers a series request from a log that moves in steps, such as snapshots. A step costs as much
 * as it changes, however many groups there are.
 */
#pragma once

#include "model/logs/event_log.h"

struct swept_group {
    int64_t level;
    int64_t highest; /* in the bucket at hand, as the request means it */
    int64_t lowest;
    bool has_moved;
};

struct sweep {
    const struct series_request *request;
    struct swept_group *groups;
    id_list moved; /* the groups whose extremes have not seen their level */
    int64_t sum;
    int64_t highest_sum;
};

struct sweep sweep_start(const struct series_request *request);
void sweep_free(struct sweep *sweep);

void sweep_raise(struct sweep *sweep, site_id site, int64_t amount);
void sweep_clear(struct sweep *sweep);

/* Makes the present levels the only ones that the bucket has seen. */
void sweep_start_bucket(struct sweep *sweep);

/* The present levels count for the extremes. Of equal sums the first stays, unless one wins ties.
 */
void sweep_end_step(struct sweep *sweep, bool wins_ties);

/* Adds the extremes to the request's arrays. */
void sweep_end_bucket(const struct sweep *sweep, size_t bucket);
