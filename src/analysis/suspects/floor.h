/*
 * A course's floor is its lowest level in each slice. What is kept in a slice is the part of that
 * which is never given back, so it only rises; growth is looked for there. Times are shares.
 *
 *     floor   1   4   2   5   3   6
 *     kept    1   2   2   3   3   6
 */
#pragma once

#include "analysis/suspects/trend.h"
#include "base/array.h"

enum {
    PARTS = 8, /* in which a stretch is looked at */
    LEAST_RISES = 4,
    NOISE_FACTOR = 3, /* by which a gain must stand out */
};

struct floor {
    const struct course *course;
    size_t end;
    double end_time;
    double kept[COURSE_SLICES];  /* the lowest level from a slice on */
    double slack[COURSE_SLICES]; /* the area between the floor and what is kept, from a slice on */
};

/* Of the course up to the start of the slice `end`. */
struct floor floor_of(const struct course *course, size_t end);

double floor_length_from(const struct floor *floor, size_t start);
double floor_kept_at(const struct floor *floor, double time);

/* How far the floor stands above what is kept, on average. */
double floor_noise_from(const struct floor *floor, size_t start);

/* How much of its height a slice gives back, on average over the last eighth. */
double floor_swing(const struct floor *floor);

/*
 * Whether the course has not spent long at `level` before it came to keep it, or has left all of
 * that behind by `margin`. Whatever is much briefer than the stretch in question does not count,
 * nor does time far above, as with a working set that was then released.
 */
bool floor_is_new_ground(const struct floor *floor, double level, double margin, double length);

/* Whether the gains from this slice on are the tail of a cache that fills ever more slowly. */
bool floor_fades(const struct floor *floor, size_t start);

/* Where a steady rise to the end starts; else floor->end. */
size_t slope_start(const struct floor *floor);

struct growth {
    size_t since; /* a slice */
    double pace;  /* bytes for the whole range; 0 if it is not growing */
};

struct growth stairs_growth(const struct floor *floor);

/* Whether a course is still breaking new ground at the start of the slice `end`, and since when. */
struct growth growth_until(const struct course *course, size_t end);
