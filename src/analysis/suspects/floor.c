#include "floor.h"

struct floor floor_of(const struct course *course, size_t end)
{
    struct floor floor = { .course = course, .end = end, .end_time = slice_start(end) };
    floor.kept[end] = (double)course->lowest[end];
    for (size_t i = end; i-- > 0;) {
        double level = (double)course->lowest[i];
        floor.kept[i] = MIN(floor.kept[i + 1], level);
        floor.slack[i] = floor.slack[i + 1] + (level - floor.kept[i]) * slice_length(i);
    }
    return floor;
}

double floor_length_from(const struct floor *floor, size_t start)
{
    return floor->end_time - slice_start(start);
}

double floor_noise_from(const struct floor *floor, size_t start)
{
    return floor->slack[start] / floor_length_from(floor, start);
}

double floor_kept_at(const struct floor *floor, double time)
{
    return floor->kept[MIN(slice_at(time), floor->end)];
}

/* How long the course spent between `level` and its last one, before it came to keep `level`. */
static double time_in_band(const struct floor *floor, double level)
{
    double time = 0;
    for (size_t i = 0; floor->kept[i] < level; i++) {
        double low = (double)floor->course->lowest[i];
        double high = (double)floor->course->highest[i];
        double overlap = MIN(high, floor->kept[floor->end]) - MAX(low, level);
        if (overlap >= 0)
            time += slice_length(i) * (overlap + 1) / (high - low + 1);
    }
    return time;
}

bool floor_is_new_ground(const struct floor *floor, double level, double margin, double length)
{
    const struct course *course = floor->course;
    double part = length / PARTS;
    double time_above = 0;
    double top = 0;
    for (size_t i = 0; floor->kept[i] < level;) {
        double from = slice_start(i);
        int64_t block = slice_length(i) > part ? course->highest[i] : course->lowest[i];
        for (i++; i < floor->end && slice_start(i + 1) <= from + part; i++)
            block = MIN(block, course->lowest[i]);
        top = MAX(top, (double)block);
        time_above += (double)block >= level ? slice_start(i) - from : 0;
    }
    if (time_above < length / 4 || top < level + margin)
        return true;

    /* The slice in which a saw falls hides how long it was at its tip. */
    bool may_be_tip = length < 1.0 / PARTS && top < 2 * floor->kept[floor->end] - floor->kept[1];
    return !may_be_tip && time_in_band(floor, level) < length / 5;
}

double floor_swing(const struct floor *floor)
{
    size_t first = slice_at(floor->end_time - 1.0 / PARTS);
    double area = 0;
    for (size_t i = first; i < floor->end; i++)
        area += ((double)floor->course->highest[i] - floor->kept[i + 1]) * slice_length(i);
    return area / floor_length_from(floor, first);
}

static double kept_smoothly_at(const struct floor *floor, double time)
{
    size_t slice = slice_at(time);
    if (slice >= floor->end)
        return floor->kept[floor->end];
    double share = (time - slice_start(slice)) / slice_length(slice);
    return floor->kept[slice] + share * (floor->kept[slice + 1] - floor->kept[slice]);
}

/* Such a tail is nearly straight, but each of four steps back in time gains clearly more. */
static bool fades_in_steps(const struct floor *floor, double step)
{
    double end = floor->end_time - step / 4;
    double later_gain = 0;
    for (int back = 0; back < 4; back++) {
        double to = end - step * back;
        double gain = kept_smoothly_at(floor, to) - kept_smoothly_at(floor, to - step);
        if (to < step || (back > 0 && gain <= later_gain * 1.5))
            return false;
        later_gain = gain;
    }
    return true;
}

bool floor_fades(const struct floor *floor, size_t start)
{
    double length = floor_length_from(floor, start);
    double step = length / 2;
    while (step < MIN(length * 8, 0.25)) {
        if (fades_in_steps(floor, step))
            return true;
        step *= 1.5;
    }
    return false;
}
