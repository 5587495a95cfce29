/*
 * Growth under swings that dwarf it, as a server has with its daily load. Nothing is kept for long,
 * but each trough lies above the last, and so does each crest:
 *
 *     level    10   90   13   93   16   96   19   60    growing by 3 a cycle
 */
#include "floor.h"

#include <math.h>

enum {
    LEAST_TROUGHS = 3,
    SWINGS_PER_GAIN = 16, /* a smaller gain may be chance */
    GAINS_PER_SWING = 4,  /* and a larger one shows as a slope, which has an onset too */
};

struct turns {
    double time[COURSE_SLICES];
    double level[COURSE_SLICES];
    size_t count;
};

static void note_turn(struct turns *turns, size_t slice, int64_t level)
{
    turns->time[turns->count] = slice_start(slice);
    turns->level[turns->count] = (double)level;
}

/* A turn counts once the course has moved away from it by the swing. The first slice is left out.
 */
static void find_turns(const struct floor *floor, double swing, struct turns *troughs,
                       struct turns *crests)
{
    const struct course *course = floor->course;
    bool is_rising = true;
    note_turn(crests, 1, course->highest[1]);
    for (size_t i = 2; i < floor->end; i++) {
        if (is_rising && (double)course->lowest[i] < crests->level[crests->count] - swing) {
            if ((double)course->highest[i] > crests->level[crests->count])
                note_turn(crests, i, course->highest[i]);
            crests->count += crests->time[crests->count] > slice_start(1);
            note_turn(troughs, i, course->lowest[i]);
            is_rising = false;
        } else if (!is_rising && (double)course->lowest[i] < troughs->level[troughs->count]) {
            note_turn(troughs, i, course->lowest[i]);
        } else if (!is_rising &&
                   (double)course->highest[i] > troughs->level[troughs->count] + swing) {
            troughs->count++;
            note_turn(crests, i, course->highest[i]);
            is_rising = true;
        } else if (is_rising && (double)course->highest[i] > crests->level[crests->count]) {
            note_turn(crests, i, course->highest[i]);
        }
    }
}

static double pace_since(const struct turns *turns, size_t first)
{
    size_t last = turns->count - 1;
    return (turns->level[last] - turns->level[first]) / (turns->time[last] - turns->time[first]);
}

/* Whether they keep near a line of this pace, to the last one. */
static bool rise_steadily(const struct turns *turns, double pace)
{
    double gain = pace * (turns->time[turns->count - 1] - turns->time[0]);
    for (size_t i = 1; i < turns->count; i++)
        if (fabs(turns->level[i] - turns->level[0] - pace * (turns->time[i] - turns->time[0])) >
            gain / 5)
            return false;
    return pace_since(turns, (turns->count - 1) * 2 / 3) > pace * 2 / 3;
}

struct growth cycles_growth(const struct floor *floor)
{
    double deepest_fall = 0;
    for (size_t i = 1; i < floor->end; i++)
        deepest_fall = MAX(deepest_fall, (double)floor->course->highest[i] - floor->kept[i + 1]);

    struct turns troughs = { .count = 0 };
    struct turns crests = { .count = 0 };
    find_turns(floor, deepest_fall / 2, &troughs, &crests);
    if (troughs.count < LEAST_TROUGHS || crests.count < LEAST_TROUGHS - 1)
        return (struct growth){ 0 };

    double pace = pace_since(&troughs, 0);
    double span = troughs.time[troughs.count - 1] - troughs.time[0];
    double cycle = span / (double)(troughs.count - 1);
    if (pace * span <= deepest_fall / SWINGS_PER_GAIN ||
        pace * span > deepest_fall * GAINS_PER_SWING ||
        floor->end_time - span > 2.5 * cycle + 1.0 / PARTS || !rise_steadily(&troughs, pace) ||
        !rise_steadily(&crests, pace))
        return (struct growth){ 0 };
    return (struct growth){ 0, pace };
}
