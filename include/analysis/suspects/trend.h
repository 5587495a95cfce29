/* Telling from the course of some live bytes what kind of use they are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * A range is cut into 48 slices, then its last eighth into 48 finer ones, and so on, so that what
 * began just before the end still has a shape. The last slice has no length: it is the end itself.
 */
enum {
    TREND_BUCKETS = 48,
    COURSE_ZOOM = 8,
    COURSE_SCALES = 4,
    SLICES_PER_SCALE = TREND_BUCKETS - TREND_BUCKETS / COURSE_ZOOM,
    COURSE_END = (COURSE_SCALES - 1) * SLICES_PER_SCALE + TREND_BUCKETS,
    COURSE_SLICES,
};

/* With fewer, a leak may have no shape yet. */
enum {
    TREND_LEAST_SNAPSHOTS = 8
};

/* Live bytes in each slice. */
struct course {
    int64_t lowest[COURSE_SLICES];
    int64_t highest[COURSE_SLICES];
};

/* Where a slice starts, as a share of the range: from 0 to 1, which is COURSE_END's. */
double slice_start(size_t slice);

static inline double slice_length(size_t slice)
{
    return slice_start(slice + 1) - slice_start(slice);
}

/* The slice that holds such a share. */
size_t slice_at(double share);

enum trend_shape {
    TREND_GROWING,
    TREND_PLATEAU,
    TREND_SPIKE,
    TREND_START_UP,
    TREND_CHURN, /* comes and goes throughout, or is never there */

    /* Of too few snapshots, or too short a run, to tell a leak from a plateau. */
    TREND_RISING, /* from each snapshot to the next */
    TREND_UNCLEAR,
};

/* What a level that is not growing has done, apart from the clean-up. */
enum trend_motion {
    MOTION_LEVELLED,
    MOTION_ROSE_LATE, /* too close to the end to tell what follows */
    MOTION_SWINGS,
    MOTION_SHRANK,
};

struct trend {
    enum trend_shape shape;
    size_t since;  /* the slice in which the growth began */
    size_t until;  /* and that in which it ended: COURSE_END, unless a clean-up came */
    double growth; /* its pace since then, in bytes for the whole range; 0 unless growing */
    double doubtful_growth; /* the pace of a rise that sampling alone could have caused */
    int64_t held;           /* at the end, or before the clean-up if there is one */
    int64_t highest;
    int64_t rise; /* from the first snapshot to the last; 0 unless rising */
    bool has_clean_up;
    enum trend_motion motion;
};

/*
 * A fall from the slice `exit` on, or right to the end, may be clean-up. COURSE_END: none may.
 * The levels are estimates from one sample for every `period` bytes, or exact if that is 0.
 */
struct trend trend_of(const struct course *course, size_t exit, int64_t period);

/*
 * Takes back what so few snapshots cannot show. The slice `first` has the level of the first one.
 * The count is 0 where the course adds up several processes, whose steps cannot be told apart.
 */
struct trend trend_of_few(struct trend trend, const struct course *course, size_t first,
                          size_t snapshot_count, int64_t period);

const char *trend_shape_name(enum trend_shape shape);
