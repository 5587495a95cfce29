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
    for (size_t i = floor->end; i-- > 1;) {
        double rise = floor->kept[i + 1] - floor->kept[i];
        if (rise <= (floor_length_from(floor, i) < 2.0 / TREND_BUCKETS ? late_noise : noise))
            continue;
        if (count == 0 || stairs[count - 1].first != i + 1 || rise > stairs[count - 1].height / 4)
            stairs[count++] = (struct stair){ .end = i + 1 };
        stairs[count - 1].first = i;
        stairs[count - 1].height += rise;
    }
    return count;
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

    /* Two or three may be mere events, unless they double, or are alike and have just begun. */
    if (count < LEAST_RISES && !(count == 3 && doubles && stairs[1].height >= first.height))
        is_even = span < 1.0 / PARTS && last.height <= first.height * 4;
    if (!is_even || longest_wait == 0 || last.height < (gain + first.height) / (double)count / 3)
        return false;

    /* An array that doubles waits twice as long each time. */
    double patience = longest_wait * 1.5;
    if (doubles)
        patience = MAX(patience, (slice_start(last.end) - slice_start(stairs[1].first)) * 2.2);
    double silence = floor_length_from(floor, last.end);
    return silence <= patience && silence * gain / span <= 4 * last.height &&
           floor_is_new_ground(floor, floor->kept[first.end] + gain / 2, gain / 6, span);
}

/* Rare steps go on for as long as the next one is not overdue. */
size_t stairs_start(const struct floor *floor)
{
    struct stair stairs[COURSE_SLICES];
    for (size_t count = find_stairs(floor, stairs); count >= 2; count--) {
        size_t start = stairs[count - 1].first;
        if (is_flight(floor, stairs, count))
            return floor_fades(floor, start) ? floor->end : start;
    }
    return floor->end;
}
