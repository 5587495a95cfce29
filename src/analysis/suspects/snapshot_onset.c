/*
 * A rise shows only in the snapshot that ends it, but it had the time since the one before. With
 * snapshots at these times, a course seems to gain 35 a unit since 8, and gains 10 since 3:
 *
 *     time    3    8    9   10
 *     level  30   80   90  100
 */
#include "snapshot_onset.h"

/* Paces within this factor are of one growth. */
#define LIKENESS 1.5

struct reading {
    double time; /* as a share of the range; below 0 before it */
    double level;
};

static struct reading reading_at(const struct course *course, struct time_range range, instant time)
{
    double share = (double)(time - range.from) / (double)(range.to - range.from);
    size_t slice = share < 0 ? 0 : MIN(slice_at(share) + 1, COURSE_END);
    return (struct reading){ share, (double)course->lowest[slice] };
}

static double pace_between(struct reading from, struct reading to)
{
    return (to.level - from.level) / (to.time - from.time);
}

void snapshot_onset_correct(struct trend *trend, const struct course *course,
                            struct time_range range, const instant_list *times)
{
    /* Of several in one slice only the last has a level, and before the first nothing is known. */
    size_t first = 0;
    for (size_t i = 1; i < times->count; i++) {
        double time = reading_at(course, range, times->items[i]).time;
        double first_time = reading_at(course, range, times->items[first]).time;
        if (time < slice_start(trend->since) ||
            (first_time >= 0 && slice_at(time) == slice_at(first_time)))
            first = i;
    }

    struct reading start = reading_at(course, range, times->items[first]);
    struct reading end = { slice_start(trend->until), (double)trend->held };
    if (start.time >= end.time || start.level >= end.level)
        return;

    /* A program that idles writes no dumps, and that time is no part of the growth. */
    if (first + 2 < times->count) {
        struct reading next = reading_at(course, range, times->items[first + 1]);
        if (next.time < end.time && next.level < end.level &&
            pace_between(start, next) < pace_between(next, end) / LIKENESS) {
            start = next;
            first++;
        }
    }
    trend->growth = MIN(trend->growth, pace_between(start, end));

    for (; first > 0 && start.time > 0; first--) {
        struct reading earlier = reading_at(course, range, times->items[first - 1]);
        double pace = pace_between(earlier, start);
        if (pace < trend->growth / LIKENESS || pace > trend->growth * LIKENESS)
            break;
        start = earlier;
    }
    trend->since = slice_at(start.time);
}
