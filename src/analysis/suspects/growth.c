/*
 * Growth is judged by the floor, the lowest level in each slice, which short-lived blocks do not
 * raise, and by what is kept, the lowest level from a slice on. Every stretch that reaches to the
 * end is tried, both as a slope and as stairs, and the longest straight one tells since when.
 *
 *     time         0  1  2  3  4  5  6  7  8
 *     leak  floor  5  6  5  5  5  6  7  8  9
 *           kept   5  5  5  5  5  6  7  8  9    growing since time 5
 *     saw   floor  6  7  8  9  5  6  7  8  9
 *           kept   5  5  5  5  5  6  7  8  9    the same rise, but over old ground
 */
#include "cycles.h"

/* Leaves out the very end, where short-lived blocks pass for kept ones. */
static double pace_from(const struct floor *floor, size_t start)
{
    size_t last = slice_at(floor->end_time - floor_length_from(floor, start) / PARTS / 4);
    if (floor->slack[start] == 0 || last <= start || floor->kept[last] == floor->kept[start])
        last = floor->end;
    return (floor->kept[last] - floor->kept[start]) / (slice_start(last) - slice_start(start));
}

/* Moves a start past the level part of its stretch, or back over a gentler beginning. */
static size_t onset_near(const struct floor *floor, size_t start)
{
    double pace = pace_from(floor, start);
    double gain = floor->kept[floor->end] - floor->kept[start];
    double level = floor->kept[start] + MIN(floor_swing(floor), gain / 20);
    while (floor->kept[start + 1] <= level)
        start++;
    for (; start > 0; start--) {
        double earlier = (floor->kept[start] - floor->kept[start - 1]) / slice_length(start - 1);
        if (earlier < pace / 10 || earlier > pace * 1.5)
            break;
    }
    return start;
}

static struct growth slope_or_stairs(const struct floor *floor)
{
    size_t start = slope_start(floor);
    if (start == floor->end)
        return stairs_growth(floor);
    start = onset_near(floor, start);
    return (struct growth){ start, pace_from(floor, start) };
}

/* Rather than in a clean-up, which would count as a low trough. */
static bool ends_in_a_swing(const struct course *course)
{
    struct floor floor = floor_of(course, COURSE_END);
    struct cycles cycles = cycles_of(&floor);
    return cycles_are_level(&cycles);
}

struct growth growth_until(const struct course *course, size_t end)
{
    struct floor floor = floor_of(course, end);
    if (floor.kept[1] == floor.kept[end] || (end < COURSE_END && ends_in_a_swing(course)))
        return (struct growth){ 0 };

    struct cycles cycles = cycles_of(&floor);
    return cycles_correct(&cycles, slope_or_stairs(&floor));
}
