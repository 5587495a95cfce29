#include "snapshots.h"

#include "model/logs/breakdowns.h"

/* Paces within this factor are of one growth. */
#define LIKENESS 1.5

struct reading {
    double time; /* as a share of the range; below 0 before it */
    double level;
};

static double share_of(struct time_range range, instant time)
{
    return (double)(time - range.from) / (double)(range.to - range.from);
}

/* The first that starts with the snapshot's level. */
static size_t slice_after(struct time_range range, instant time)
{
    return time < range.from ? 0 : MIN(slice_at(share_of(range, time)) + 1, COURSE_END);
}

static struct reading reading_at(const struct course *course, struct time_range range, instant time)
{
    return (struct reading){ share_of(range, time),
                             (double)course->lowest[slice_after(range, time)] };
}

instant_list snapshots_by_slice(const struct recording *recording, struct time_range range)
{
    instant_list times = breakdown_times(recording);
    size_t kept = 0;
    ARRAY_EACH (time, times) {
        if (*time >= range.to)
            break;
        kept -= kept > 0 && slice_after(range, times.items[kept - 1]) == slice_after(range, *time);
        times.items[kept++] = *time;
    }
    times.count = kept;
    return times;
}

void snapshots_level_overshoots(struct course *course, struct time_range range,
                                const instant_list *times)
{
    for (size_t i = 1; i + 1 < times->count; i++) {
        size_t next = slice_after(range, times->items[i + 1]);
        int64_t after = course->lowest[next];
        if (after <= course->lowest[slice_after(range, times->items[i - 1])])
            continue;
        for (size_t slice = slice_after(range, times->items[i]); slice < next; slice++)
            course->lowest[slice] = MIN(course->lowest[slice], after);
    }
}

static double pace_between(struct reading from, struct reading to)
{
    return (to.level - from.level) / (to.time - from.time);
}

/*
 * A rise shows only in the snapshot that ends it, but it had the time since the one before. With
 * snapshots at these times, a course seems to gain 35 a unit since 8, and gains 10 since 3:
 *
 *     time    3    8    9   10
 *     level  30   80   90  100
 */
void snapshots_correct_onset(struct trend *trend, const struct course *course,
                             struct time_range range, const instant_list *times)
{
    size_t first = 0;
    while (first + 1 < times->count &&
           share_of(range, times->items[first + 1]) < slice_start(trend->since))
        first++;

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
