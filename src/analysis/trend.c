#include "analysis/trend.h"

#include "base/array.h"

#include <string.h>

enum {
    PERIODS = 8,
    STEADY_PERIODS = 5, /* of those, how many must gain */
    LATE_PERIODS = 2,   /* what counts as the recent past */
    DOUBLING_STEPS = 4,
    SPIKE_FACTOR = 4,
};

/* A course's floor up to any clean-up at exit. */
struct floor {
    const int64_t *levels;
    size_t count;
    int64_t kept[TREND_BUCKETS]; /* the lowest level from each bucket on: never given back */
};

/* A floor that only rose within the exit is a late spike, and its fall is no clean-up. */
static size_t count_before_clean_up(const int64_t *levels, size_t exit_buckets)
{
    size_t before_exit = TREND_BUCKETS - 1 - exit_buckets;
    size_t top = before_exit;
    for (size_t i = before_exit; i < TREND_BUCKETS; i++)
        if (levels[i] >= levels[top])
            top = i;
    return levels[before_exit] >= levels[top] / 3 ? top + 1 : TREND_BUCKETS;
}

static struct floor floor_of(const struct course *course, size_t exit_buckets)
{
    struct floor floor = { .levels = course->lowest,
                           .count = count_before_clean_up(course->lowest, exit_buckets) };
    int64_t kept = INT64_MAX;
    for (size_t i = floor.count; i-- > 0;)
        floor.kept[i] = kept = MIN(kept, floor.levels[i]);
    return floor;
}

static int compare_levels(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static int64_t median(const int64_t *values, size_t count)
{
    int64_t sorted[TREND_BUCKETS];
    memcpy(sorted, values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_levels);
    return sorted[count / 2];
}

/* The first bucket is left out: a run starts from nothing, so everything gains there. */
static size_t period_start(const struct floor *floor, size_t period)
{
    return 1 + (floor->count - 2) * period / PERIODS;
}

static int64_t gain_since(const struct floor *floor, size_t bucket)
{
    return floor->kept[floor->count - 1] - floor->kept[bucket];
}

static double pace_since(const struct floor *floor, size_t bucket)
{
    return (double)gain_since(floor, bucket) / (double)(floor->count - 1 - bucket);
}

/* How far the floor stands above what is kept, on average. */
static double noise_of(const struct floor *floor)
{
    double sum = 0;
    for (size_t i = 0; i < floor->count; i++)
        sum += (double)floor->levels[i] - (double)floor->kept[i];
    return sum / (double)floor->count;
}

static bool rises_steadily(const struct floor *floor, const int64_t *gains)
{
    size_t gaining = 0;
    for (size_t period = 0; period < PERIODS; period++)
        gaining += gains[period] > 0;

    int64_t recent = gain_since(floor, period_start(floor, PERIODS - LATE_PERIODS));
    return gaining >= STEADY_PERIODS && recent >= median(gains, PERIODS) &&
           (double)gain_since(floor, period_start(floor, PERIODS / 2)) > 2 * noise_of(floor);
}

/* It must break new ground, or it is just the last tooth of a saw. */
static bool rises_lately(const struct floor *floor, const int64_t *gains)
{
    for (size_t period = PERIODS - LATE_PERIODS - 1; period < PERIODS; period++)
        if (gains[period] <= 0)
            return false;

    size_t start = period_start(floor, PERIODS - LATE_PERIODS);
    int64_t earlier_top = 0;
    for (size_t i = 0; i <= start; i++)
        earlier_top = MAX(earlier_top, floor->levels[i]);
    int64_t new_ground = floor->kept[floor->count - 1] - earlier_top;
    return new_ground > gain_since(floor, start) / 2 && (double)new_ground > 2 * noise_of(floor) &&
           gains[PERIODS - 1] > gains[PERIODS - 2] / 2 &&
           gain_since(floor, start) > median(gains, PERIODS);
}

/* A growing array moves in ever rarer steps, and its next one is not due yet. */
static bool doubles(const struct floor *floor)
{
    size_t steps = 0;
    size_t last = 0;
    for (size_t i = 1; i < floor->count; i++) {
        if (floor->kept[i - 1] > 0 &&
            floor->kept[i] - floor->kept[i - 1] >= floor->kept[i - 1] / 5 * 2 + 1) {
            steps++;
            last = i;
        }
    }
    return steps >= DOUBLING_STEPS && last >= floor->count / 2 && noise_of(floor) == 0 &&
           gain_since(floor, last) == 0 && floor->kept[last - 1] == floor->kept[last * 3 / 4];
}

/* Bytes a bucket; 0 for a floor that is not growing. */
static double growth_of(const struct floor *floor)
{
    int64_t gains[PERIODS];
    for (size_t period = 0; period < PERIODS; period++)
        gains[period] =
            floor->kept[period_start(floor, period + 1)] - floor->kept[period_start(floor, period)];

    if (rises_steadily(floor, gains))
        return pace_since(floor, period_start(floor, PERIODS / 2));
    if (rises_lately(floor, gains))
        return pace_since(floor, period_start(floor, PERIODS - LATE_PERIODS));
    return doubles(floor) ? pace_since(floor, 1) : 0;
}

static enum trend_shape shape_without_growth(const struct course *course, const struct floor *floor,
                                             struct trend trend)
{
    if (trend.highest / SPIKE_FACTOR >= trend.held) {
        size_t high_buckets = 0;
        for (size_t i = 0; i < TREND_BUCKETS; i++)
            high_buckets += course->highest[i] > trend.highest / 2;
        if (high_buckets > 0 && high_buckets <= TREND_BUCKETS / 3)
            return TREND_SPIKE;
    }
    if (trend.held <= 0)
        return TREND_CHURN;
    bool is_early = floor->levels[period_start(floor, 1)] >= trend.held - trend.held / 10;
    return is_early ? TREND_START_UP : TREND_PLATEAU;
}

struct trend trend_of(const struct course *course, size_t exit_buckets)
{
    struct floor floor = floor_of(course, exit_buckets);
    struct trend trend = { .growth = growth_of(&floor), .held = floor.kept[floor.count - 1] };
    for (size_t i = 0; i < TREND_BUCKETS; i++)
        trend.highest = MAX(trend.highest, course->highest[i]);
    if (trend.growth > 0) {
        trend.shape = TREND_GROWING;
        return trend;
    }

    if (noise_of(&floor) > 0)
        trend.held = median(floor.levels + floor.count / 2, floor.count - floor.count / 2);
    trend.shape = shape_without_growth(course, &floor, trend);
    return trend;
}

const char *trend_shape_name(enum trend_shape shape)
{
    static const char *const names[] = {
        [TREND_GROWING] = "growing",   [TREND_PLATEAU] = "plateau", [TREND_SPIKE] = "spike",
        [TREND_START_UP] = "start-up", [TREND_CHURN] = "churn",
    };
    return names[shape];
}
