/*
 * How far sites' levels have moved from the sampled instant of one bucket to that of the next.
 * There are millions, nearly all small, so a change is two packed numbers: the step
 * from the site before, and the amount. With sites in rising order, that is about three bytes.
 */
#pragma once

#include "base/packed_numbers.h"
#include "model/ids.h"

enum {
    /* A log stops listing at this size, and the list is then of no use. */
    LEVEL_CHANGE_BYTES = 128 * 1000 * 1000
};

/* The changes of one log in one bucket. */
struct level_run {
    size_t bucket;
    site_id first_site; /* from which its sites count */
    size_t begin;       /* in the bytes */
    size_t end;
};

struct level_changes {
    ARRAY(struct level_run) runs;
    packed_numbers bytes;
    site_id last_site;
};

void level_changes_start_run(struct level_changes *changes, size_t bucket);

/* To the latest run, in which a site may come more than once. */
void level_changes_add(struct level_changes *changes, site_id site, int64_t amount);
void level_changes_free(struct level_changes *changes);

/* Adds a run's changes to the levels of their sites' groups. NO_ID leaves a site out. */
void level_changes_apply(const struct level_changes *changes, const struct level_run *run,
                         const uint32_t *group_of_site, int64_t *levels);
