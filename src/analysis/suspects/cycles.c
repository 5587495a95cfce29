#include "cycles.h"

#include <math.h>

enum {
    LEAST_TROUGHS = 3,
    SWINGS_PER_GAIN = 16,     /* a smaller gain may be chance */
    SWINGS_PER_LATE_GAIN = 3, /* and more easily so in a few cycles of many */
    GAINS_PER_SWING = 4,      /* a larger one shows as a slope, which has an onset too */
};

static void note_turn(struct turns *turns, size_t slice, int64_t level)
{
    turns->time[turns->count] = slice_start(slice);
    turns->level[turns->count] = (double)level;
}

/* A turn counts once the course has left it by the swing. The first slice is left out. */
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

static double mean_wait(const struct turns *turns)
{
    return (turns->time[turns->count - 1] - turns->time[0]) / (double)(turns->count - 1);
}

/* The trough that the course ends in can only get deeper, so it counts if it is due or low. */
static void count_open_trough(struct turns *troughs, double end_time)
{
    size_t open = troughs->count;
    double wait = troughs->time[open] - troughs->time[open - 1];
    bool is_low = troughs->level[open] < troughs->level[open - 1] + wait * pace_since(troughs, 0);
    bool is_due = end_time - troughs->time[open - 1] > mean_wait(troughs) + slice_length(0) / 2;
    troughs->count += wait > 0 && (is_low || is_due);
}

static bool are_regular(const struct turns *turns)
{
    double mean = mean_wait(turns);
    for (size_t i = 1; i < turns->count; i++)
        if (fabs(turns->time[i] - turns->time[i - 1] - mean) > mean / 8 + slice_length(0))
            return false;
    return mean > 3 * slice_length(0);
}

struct cycles cycles_of(const struct floor *floor)
{
    struct cycles cycles = { .floor = floor };
    for (size_t i = 1; i < floor->end; i++)
        cycles.swing = MAX(cycles.swing, (double)floor->course->highest[i] - floor->kept[i + 1]);

    struct turns *troughs = &cycles.troughs;
    find_turns(floor, cycles.swing / 2, troughs, &cycles.crests);
    if (troughs->count < LEAST_TROUGHS - 1 || cycles.crests.count < LEAST_TROUGHS - 1)
        return cycles;
    if (floor->end == COURSE_END)
        count_open_trough(troughs, floor->end_time);
    if (troughs->count < LEAST_TROUGHS)
        return cycles;

    double length = mean_wait(troughs);
    double span = troughs->time[troughs->count - 1] - troughs->time[0];
    cycles.length = floor->end_time - span > 2.5 * length + 1.0 / PARTS ? 0 : length;
    cycles.is_regular = cycles.length > 0 && are_regular(troughs) && are_regular(&cycles.crests);
    return cycles;
}

/* Whether those from `first` on keep near a line of this pace, to the last one. */
static bool rise_steadily(const struct turns *turns, size_t first, double pace)
{
    if (first + 1 >= turns->count)
        return false;
    double gain = pace * (turns->time[turns->count - 1] - turns->time[first]);
    for (size_t i = first + 1; i < turns->count; i++) {
        double expected = turns->level[first] + pace * (turns->time[i] - turns->time[first]);
        if (fabs(turns->level[i] - expected) > gain / 5)
            return false;
    }
    return pace_since(turns, first + (turns->count - 1 - first) * 2 / 3) > pace * 2 / 3;
}

/* The gain of the troughs from `first` on, if it is steady and the crests share it; else 0. */
static double steady_gain(const struct cycles *cycles, size_t first)
{
    const struct turns *troughs = &cycles->troughs;
    size_t crest = 0;
    while (first > 0 && crest < cycles->crests.count &&
           cycles->crests.time[crest] < troughs->time[first])
        crest++;
    double pace = pace_since(troughs, first);
    return rise_steadily(troughs, first, pace) && rise_steadily(&cycles->crests, crest, pace)
               ? troughs->level[troughs->count - 1] - troughs->level[first]
               : 0;
}

static double highest_before(const struct turns *turns, size_t end)
{
    double highest = 0;
    for (size_t i = 0; i < end; i++)
        highest = MAX(highest, turns->level[i]);
    return highest;
}

/* From the earliest trough that a steady rise onto new ground starts at. */
static struct growth recent_growth(const struct cycles *cycles)
{
    const struct turns *troughs = &cycles->troughs;
    for (size_t first = 0; first + LEAST_TROUGHS <= troughs->count; first++) {
        double gain = steady_gain(cycles, first);
        if (gain > cycles->swing / SWINGS_PER_LATE_GAIN &&
            highest_before(troughs, first) < troughs->level[first] + gain / 3)
            return (struct growth){ slice_at(troughs->time[first]), pace_since(troughs, first) };
    }
    return (struct growth){ 0 };
}

/* Whether it ends above any crest that swings which rise at this pace would have reached. */
static bool has_outgrown(const struct cycles *cycles, double pace)
{
    const struct floor *floor = cycles->floor;
    double top = 0;
    for (size_t i = 1; i < slice_at(floor->end_time - 1.0 / PARTS); i++)
        top = MAX(top, (double)floor->course->highest[i]);
    return floor->kept[floor->end] - top > pace / 2 + (top - floor->kept[1]) / 16;
}

/* Over the last cycle, or as many as make up an eighth of the range. */
static double last_gain(const struct turns *turns)
{
    size_t last = turns->count - 1;
    size_t first = last - 1;
    while (first > 0 && turns->time[last] - turns->time[first] < 1.0 / PARTS)
        first--;
    return turns->level[last] - turns->level[first];
}

/* As a leak does whose steps are rarer than the cycles. */
static bool has_risen_after_a_pause(const struct turns *turns, double trifle)
{
    bool has_risen = false;
    bool has_paused = false;
    for (size_t i = 1; i < turns->count; i++) {
        bool rises = turns->level[i] - turns->level[i - 1] >= trifle;
        if (rises && has_paused)
            return true;
        has_paused |= has_risen && !rises;
        has_risen |= rises;
    }
    return false;
}

bool cycles_are_level(const struct cycles *cycles)
{
    const struct turns *crests = &cycles->crests;
    double trifle = cycles->swing / SWINGS_PER_GAIN;
    return cycles->is_regular && fabs(last_gain(&cycles->troughs)) < trifle / 2 &&
           !has_risen_after_a_pause(&cycles->troughs, trifle / 2) &&
           last_gain(crests) < 4 * trifle &&
           crests->level[crests->count] < crests->level[crests->count - 1] + trifle;
}

struct growth cycles_correct(const struct cycles *cycles, struct growth growth)
{
    if (cycles->length == 0)
        return growth;

    double gain = steady_gain(cycles, 0);
    if (gain > cycles->swing / SWINGS_PER_GAIN && gain <= cycles->swing * GAINS_PER_SWING) {
        double pace = pace_since(&cycles->troughs, 0);
        return growth.pace > 0 && has_outgrown(cycles, pace) ? growth : (struct growth){ 0, pace };
    }
    if (growth.pace == 0 && cycles->is_regular)
        return recent_growth(cycles);
    bool would_show = growth.pace * cycles->length > cycles->swing / SWINGS_PER_GAIN;
    return would_show && cycles_are_level(cycles) ? (struct growth){ 0 } : growth;
}
