/* The live bytes of groups of sites over the query's range, in the slices that a trend needs. */
#pragma once

#include "analysis/suspects/trend.h"
#include "analysis/time/series.h"
#include "base/packed_numbers.h"

struct courses {
    /*
     * By group, steps in any order: a slice, and how far its lowest and highest level are above
     * those of the one before. Of thousands of groups, most move in only a few slices.
     */
    packed_numbers *steps;
    size_t count;

    /* By group: the part of the range that its slices divide, and when its program ended. */
    struct course_span {
        struct time_range range;
        instant duration;
        size_t snapshot_count; /* as breakdown_count gives it */
    } * spans;

    instant_list snapshot_times; /* as snapshots_by_slice gives them, if there is one process */
    size_t process_count;
    size_t first;            /* the slice from which anything is held */
    size_t quiet;            /* the slice after which nothing at all is allocated */
    instant blink;           /* too short to do anything but exit; 0 where the axis is no time */
    int64_t sampling_period; /* the longest of any file; 0 where the levels are exact */
};

/*
 * Each file's slices divide the part of the range in which it was measured, so that its end does
 * not look like a plateau. False when cancelled; the courses must be freed even then. The groups
 * change meanwhile, and are put back.
 */
bool courses_measure(const struct result *result, struct site_groups groups,
                     struct courses *courses, struct progress *progress);
void courses_free(struct courses *courses);

/* The part of the range up to the file's end, or to its last snapshot that has stacks. */
struct time_range courses_known_range(const struct result *result,
                                      const struct recording *recording);

struct course courses_get(const struct courses *courses, uint32_t group);
struct trend courses_trend(const struct courses *courses, uint32_t group);
