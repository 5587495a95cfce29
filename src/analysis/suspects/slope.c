/* Growth that goes on in most parts of a stretch. */
#include "floor.h"

#include <math.h>

static double ceiling_between(const struct floor *floor, double from, double to)
{
    size_t first = slice_at(from);
    int64_t top = floor->course->highest[first];
    for (size_t i = first; i < MIN(slice_at(to), floor->end); i++)
        top = MAX(top, floor->course->highest[i]);
    return (double)top;
}

/* In the last part. Under a saw, at least one of what is kept and the ceiling does. */
static bool still_rises(const struct floor *floor, double part, double usual_rise)
{
    double end = floor->end_time;
    return floor_kept_at(floor, end - part / 2) - floor_kept_at(floor, end - part) >
               usual_rise / 5 ||
           ceiling_between(floor, end - part, end) -
                   ceiling_between(floor, end - 2 * part, end - part) >
               usual_rise / 3;
}

/* It gains from the start, in most parts and in none alone, clear of the noise, and has not slowed
 * down by half. */
static bool is_slope(const struct floor *floor, size_t start)
{
    double length = floor_length_from(floor, start);
    double kept[PARTS] = { floor->kept[start] };
    size_t rises = 0;
    double largest_rise = 0;
    for (size_t part = 1; part < PARTS; part++) {
        kept[part] = floor_kept_at(floor, slice_start(start) + length * (double)part / PARTS);
        rises += kept[part] > kept[part - 1];
        largest_rise = MAX(largest_rise, kept[part] - kept[part - 1]);
    }

    double last = kept[PARTS - 1];
    double gain = last - kept[0];
    double usual_rise = gain / (PARTS - 1);
    if (rises < LEAST_RISES || largest_rise > gain * 2 / 3 || kept[2] - kept[0] < usual_rise / 4 ||
        last - kept[PARTS - 3] < usual_rise)
        return false;

    bool is_unbroken = rises == PARTS - 1 && largest_rise < gain / 3;
    return gain > floor_noise_from(floor, start) * (is_unbroken ? 0.05 : NOISE_FACTOR) &&
           still_rises(floor, length / PARTS, usual_rise) &&
           floor_is_new_ground(floor, kept[0] + gain / 2, gain / 6, length);
}

/* How far what is kept strays from a straight line, as a share of its gain. */
static double crookedness(const struct floor *floor, size_t start)
{
    double gain = floor->kept[floor->end] - floor->kept[start];
    double furthest = 0;
    for (size_t i = start; i < floor->end; i++) {
        double share = 1 - floor_length_from(floor, i) / floor_length_from(floor, start);
        furthest = MAX(furthest, fabs((floor->kept[i] - floor->kept[start]) / gain - share));
    }
    return furthest;
}

/* The first slice is left out: a run starts from nothing, so everything gains there. */
size_t slope_start(const struct floor *floor)
{
    size_t best = floor->end;
    double best_score = 0;
    for (size_t start = 1; start + LEAST_RISES < floor->end; start++) {
        double length = floor_length_from(floor, start);
        if (length <= best_score || floor->kept[start] == floor->kept[floor->end])
            break;
        if (!is_slope(floor, start))
            continue;
        if (best == floor->end && floor_fades(floor, start))
            break;

        double score = length * pow(1 - crookedness(floor, start), 3);
        if (score > best_score) {
            best = start;
            best_score = score;
        }
    }
    return best;
}
