/* Growth in steps that are too rare to make a slope. */
#include "floor.h"

/* A run of slices over which what is kept rises. */
struct stair {
    size_t first;
    size_t end;
    double height;
};

/* Latest first. Just before the end, even a short-lived block looks kept. */
static size_t find_stairs(const struct floor *floor, struct stair *stairs)
{
    double swing = 2 * floor_swing(floor);
    double trifle = (floor->kept[floor->end] - floor->kept[1]) / 64;
    double noise =
        MAX(NOISE_FACTOR * floor_noise_from(floor, TREND_BUCKETS / 2), MIN(swing, trifle));
    double late_noise = MAX(noise, swing);
    size_t count = 0;
    for (size_t i = floor->end; i-- > 0;) {
        double rise = floor->kept[i + 1] - floor->kept[i];
        if (rise <= (floor_length_from(floor, i) < 0.5 / TREND_BUCKETS ? late_noise : noise))
            continue;
        if (i == 0 && (count == 0 || rise > stairs[count - 1].height * 2))
            break; /* a base that is there from the start is no stair */
        if (count == 0 || stairs[count - 1].first != i + 1 || rise > stairs[count - 1].height / 4)
            stairs[count++] = (struct stair){ .end = i + 1 };
        stairs[count - 1].first = i;
        stairs[count - 1].height += rise;
    }
    return count;
}

/*
 * Stairs without a wait between them are one climb, as a working day's are. The latest is taken
 * whole only after two that compare with it: a warm-up and one long fill are mere events.
 */
static double last_step(const struct stair *stairs, size_t count)
{
    double latest = 0;
    double climb = 0;
    size_t comparable = 0;
    for (size_t i = 0; i < count; i++) {
        climb += stairs[i].height;
        if (i + 1 < count && stairs[i + 1].end == stairs[i].first)
            continue;
        latest = latest > 0 ? latest : climb;
        comparable += climb >= latest / 2;
        climb = 0;
    }
    return comparable >= 3 ? latest : stairs[0].height;
}

/* Of the latest `count` stairs, two at least. */
static bool is_flight(const struct floor *floor, const struct stair *stairs, size_t count)
{
    double gain = 0;
    double longest_wait = 0;
    for (size_t i = 1; i < count; i++) {
        gain += stairs[i - 1].height;
        double wait = slice_start(stairs[i - 1].first) - slice_start(stairs[i].end);
        longest_wait = MAX(longest_wait, wait);
    }

    struct stair first = stairs[count - 1];
    struct stair last = stairs[0];
    double span = slice_start(last.end) - slice_start(first.first);
    bool doubles = last.height > stairs[1].height * 1.4;
    bool is_even = longest_wait <= span * 2 / 3 && last.height <= gain * 3 / 4;

    /* Two or three may be mere events, unless they are alike or double. Two must be recent too. */
    bool is_alike = last.height <= first.height * 4 && first.height <= last.height * 4;
    if (count == 2)
        is_even = is_alike && span < 1.0 / PARTS;
    else if (count == 3 && !(doubles && stairs[1].height >= first.height))
        is_even = is_alike && (is_even || span < 1.0 / PARTS);
    double step = last_step(stairs, count);
    if (!is_even || longest_wait == 0 || step < (gain + first.height) / (double)count / 3)
        return false;

    /* An array that doubles waits twice as long each time. */
    double patience = longest_wait * 1.5;
    if (doubles)
        patience = MAX(patience, (slice_start(last.end) - slice_start(stairs[1].first)) * 2.2);
    double silence = floor_length_from(floor, last.end);
    return silence <= patience && silence * gain / span <= 4 * step &&
           floor_is_new_ground(floor, floor->kept[first.end] + gain / 2, gain / 6, span);
}

/* The first stair only marks the start: the time in which it built up is unknown. */
static struct growth growth_of_flight(const struct floor *floor, struct stair first,
                                      struct stair last)
{
    double top = floor->kept[last.end];
    double pace = (top - floor->kept[first.end]) / (slice_start(last.end) - slice_start(first.end));
    double bound = (top - floor->kept[first.first]) / floor_length_from(floor, first.first);
    return (struct growth){ first.first, MIN(pace, bound) };
}

/* Rare steps go on for as long as the next one is not overdue. */
struct growth stairs_growth(const struct floor *floor)
{
    struct stair stairs[COURSE_SLICES];
    for (size_t count = find_stairs(floor, stairs); count >= 2; count--) {
        if (!is_flight(floor, stairs, count))
            continue;
        if (floor_fades(floor, stairs[count - 1].first))
            break;
        return growth_of_flight(floor, stairs[count - 1], stairs[0]);
    }
    return (struct growth){ 0 };
}
