/* The shapes of courses: by hand, and on generated curves, whose errors it counts and prints. */
#include "support/random.h"
#include "support/test.h"

#include "analysis/suspects/trend.h"
#include "base/array.h"

#include <math.h>
#include <stdio.h>

enum {
    TICKS = 2400,
    CURVES = 400, /* of each kind */
};

enum kind {
    STEADY,
    LATE,
    QUICKENING,
    AFTER_A_CACHE,
    UNDER_A_SAW,
    IN_STEPS,
    DOUBLING,
    FREED_AT_EXIT,
    LATE_AND_FREED,
    AFTER_A_RELEASE,
    IN_FEW_STEPS,
    UNDER_A_TIDE,
    IN_SHIFTS,
    LATE_UNDER_A_TIDE,
    FIRST_HARMLESS,
    LEVEL = FIRST_HARMLESS,
    CACHE,
    FADING_CACHE,
    SAW,
    BURST,
    BURSTS,
    LATE_BURST,
    SHRINKING,
    TIDE,
    TWO_FILLS,
    CACHE_UNDER_A_TIDE,
    KINDS,
};

static const char *const KIND_NAMES[KINDS] = {
    "steady",       "late",         "quickening",    "after a cache",  "under a saw",
    "in steps",     "doubling",     "freed at exit", "late and freed", "after a release",
    "in few steps", "under a tide", "in shifts",     "late, tide",     "level",
    "cache",        "fading cache", "saw",           "burst",          "bursts",
    "late burst",   "shrinking",    "tide",          "two fills",      "cache, tide",
};

/* Times are shares of the run. */
struct curve {
    enum kind kind;
    double base;
    double size;
    double onset;
    double
        choice; /* from 0 to 1: the period, width or number of steps of the kinds that have one */
    double noise;
    double inertia; /* how much of the noise lasts from one tick to the next */
};

static double between(struct random *random, double low, double high)
{
    return low + (high - low) * random_below(random, 1000000) / 1e6;
}

static struct curve random_curve(struct random *random, enum kind kind)
{
    struct curve curve = { .kind = kind, .size = pow(10, between(random, 4, 9)) };
    curve.base = random_one_in(random, 3) ? 0 : curve.size * pow(10, between(random, -1, 3));
    bool is_late = kind == LATE || kind == LATE_AND_FREED;
    curve.onset = is_late ? between(random, 0.75, 0.99) : between(random, 0, 0.75);
    if (kind == FREED_AT_EXIT)
        curve.onset = between(random, 0, 0.9);
    curve.choice = between(random, 0, 1);
    curve.noise = random_one_in(random, 3) ? 0 : curve.size * pow(10, between(random, -3, -0.7));
    curve.inertia = random_one_in(random, 2) ? 0 : between(random, 0.5, 0.98);
    return curve;
}

static double ramp(double time, double from, double to)
{
    return CLAMP((time - from) / (to - from), 0, 1);
}

static double height_of(const struct curve *curve, double time)
{
    double onset = curve->onset;
    double choice = curve->choice;
    double rise = ramp(time, onset, 1);
    double steps = 5 + 30 * choice;
    double days = 4 + 6 * choice;
    double exit = 1 - (1 - onset) * (0.01 + 0.12 * choice);
    switch (curve->kind) {
    case QUICKENING:
        return pow(rise, 1.5 + 2 * choice);
    case AFTER_A_CACHE:
        return rise + 10 * ramp(time, 0, 0.01 + onset * choice);
    case UNDER_A_SAW:
        return rise + fmod(time / (1 - onset) * steps, 1) / 2;
    case IN_STEPS:
        return floor(rise * steps) / steps;
    case DOUBLING:
        return rise > 0 ? exp2(ceil(log2(rise) + choice)) : 0;
    case FREED_AT_EXIT:
        return ramp(time, onset, exit) * (1 - ramp(time, exit, 1));
    case LATE_AND_FREED:
        return time < 1 ? rise : 0;
    case AFTER_A_RELEASE:
        return time < onset ? 2 + 8 * choice : rise;
    case IN_FEW_STEPS:
        return floor(rise * (3.05 + 1.9 * choice)) / 4;
    case UNDER_A_TIDE:
        return time + (1 + onset) * (1 + sin(2 * M_PI * (time * days + onset)));
    case LATE_UNDER_A_TIDE:
        return 4 * ramp(time, 1 - (3 + onset) / days, 1) +
               sin(2 * M_PI * (time * days + 7 * onset));
    case IN_SHIFTS:
        return (floor(time * days) + ramp(fmod(time * days, 1), 0.35, 0.7)) / days;
    case TIDE:
        return 1 + sin(2 * M_PI * (time * days + onset));
    case TWO_FILLS:
        return choice * ramp(time, 0.02, 0.1) + ramp(time, 0.2 + onset / 3, 0.55 + onset / 3);
    case CACHE_UNDER_A_TIDE:
        return ramp(time, 0, 0.3 + onset / 2) + sin(2 * M_PI * (time * days + 7 * onset)) / 3;
    case LATE_BURST:
        return time < 0.85 + 0.13 * choice ? ramp(time, onset, 0.85 + 0.13 * choice) : 0;
    case SHRINKING:
        return 1 - rise;
    case LEVEL:
        return 1;
    case CACHE:
        return ramp(time, onset * choice, 0.05 + onset);
    case FADING_CACHE:
        return 1 - exp(-rise / (0.02 + 0.15 * choice));
    case SAW:
        return fmod(time / (0.005 + 0.4 * choice) + onset, 1);
    case BURST:
        return MAX(1 - fabs(time - 0.1 - onset) / (0.005 + 0.08 * choice), 0);
    case BURSTS:
        return MAX(fmod(time / (0.02 + 0.3 * choice) + onset, 1) * 5 - 4, 0);
    default:
        return rise;
    }
}

/* Each slice has the level that it starts with, and those of its ticks. */
static struct trend trend_of_estimates(const int64_t *levels, size_t count, int64_t period)
{
    struct course course;
    int64_t level = 0;
    for (size_t slice = 0, tick = 0; slice < COURSE_SLICES; slice++) {
        course.lowest[slice] = course.highest[slice] = level;
        while (tick < count && slice_at((double)tick / (double)count) == slice) {
            level = levels[tick++];
            course.lowest[slice] = MIN(course.lowest[slice], level);
            course.highest[slice] = MAX(course.highest[slice], level);
        }
    }
    return trend_of(&course, slice_at(0.99), period);
}

static struct trend trend_of_levels(const int64_t *levels, size_t count)
{
    return trend_of_estimates(levels, count, 0);
}

static struct trend trend_of_curve(const struct curve *curve, struct random *random)
{
    int64_t levels[TICKS];
    double noise = 0.5;
    for (size_t tick = 0; tick < TICKS; tick++) {
        noise += (1 - curve->inertia) * (between(random, 0, 1) - noise);
        levels[tick] = llround(curve->base + curve->noise * noise +
                               curve->size * height_of(curve, (double)(tick + 1) / TICKS));
    }
    return trend_of_levels(levels, TICKS);
}

static size_t count_errors(enum kind first, enum kind end)
{
    size_t total = 0;
    for (enum kind kind = first; kind < end; kind++) {
        struct random random = { kind + 1 };
        size_t errors = 0;
        for (size_t i = 0; i < CURVES; i++) {
            struct curve curve = random_curve(&random, kind);
            struct trend trend = trend_of_curve(&curve, &random);
            bool grows = trend.shape == TREND_GROWING;
            errors += grows != (kind < FIRST_HARMLESS);
        }
        printf("%-15s %zu of %d wrong\n", KIND_NAMES[kind], errors, CURVES);
        total += errors;
    }
    return total;
}

TEST(no_leak_is_missed)
{
    assert_int_equal(count_errors(STEADY, FIRST_HARMLESS), 0);
}

TEST(false_alarms_stay_under_two_percent)
{
    assert_in_range(count_errors(FIRST_HARMLESS, KINDS), 0, (KINDS - FIRST_HARMLESS) * CURVES / 50);
}

TEST(the_onset_and_the_pace_are_those_of_the_leak)
{
    static const enum kind straight[] = { STEADY, LATE, AFTER_A_CACHE };
    struct random random = { 1 };
    size_t close = 0;
    for (size_t i = 0; i < CURVES; i++) {
        struct curve curve = random_curve(&random, RANDOM_PICK(&random, straight));
        curve.noise = MIN(curve.noise, curve.size / 50);
        struct trend trend = trend_of_curve(&curve, &random);
        double length = 1 - curve.onset;
        close += fabs(slice_start(trend.since) - curve.onset) <= slice_length(0) + length / 20 &&
                 fabs(trend.growth * length / curve.size - 1) <= 0.15;
    }
    printf("onset and pace: %zu of %d close\n", close, CURVES);
    assert_in_range(close, CURVES - CURVES / 100, CURVES);
}

TEST(a_leak_breaks_new_ground_and_a_saw_does_not)
{
    struct trend leak = trend_of_levels((int64_t[]){ 5, 6, 5, 5, 5, 6, 7, 8, 9 }, 9);
    assert_int_equal(leak.shape, TREND_GROWING);
    assert_int_equal(leak.since, slice_at(5.0 / 9));
    assert_int_equal(leak.held, 9);

    struct trend saw = trend_of_levels((int64_t[]){ 6, 7, 8, 9, 5, 6, 7, 8, 9 }, 9);
    assert_int_equal(saw.shape, TREND_PLATEAU);
    assert_int_equal(saw.motion, MOTION_SWINGS);
}

TEST(estimates_that_seem_to_fade_clear_no_leak)
{
    const int64_t levels[] = { 0, 792, 2110, 3040, 4620, 4620, 5550, 6210, 6600, 6730, 6730 };
    struct trend trend = trend_of_estimates(levels, COUNT_OF(levels), 131);
    assert_true(trend.growth + trend.doubtful_growth > 3000);
}

TEST(estimates_that_level_off_beyond_doubt_are_a_plateau)
{
    int64_t levels[21];
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        levels[i] = 62500000 * (int64_t)MIN(i, (size_t)16);
    struct trend trend = trend_of_estimates(levels, COUNT_OF(levels), 524288);
    assert_int_equal(trend.shape, TREND_PLATEAU);
    assert_true(trend.doubtful_growth == 0);
}

TEST(a_drift_under_a_tide_hides_no_late_leak)
{
    int64_t levels[TICKS];
    for (size_t tick = 0; tick < TICKS; tick++) {
        double time = (double)tick / TICKS;
        double tide = 40 * (1 - cos(2 * M_PI * time * 6));
        levels[tick] = llround(1e6 * (10 + tide + 12 * time + 120 * ramp(time, 0.93, 1)));
    }
    assert_true(trend_of_levels(levels, TICKS).growth > 120e6);
}

TEST(what_is_live_at_the_end_is_no_spike)
{
    struct trend trend = trend_of_levels((int64_t[]){ 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8 }, 12);
    assert_int_equal(trend.shape, TREND_PLATEAU);
    assert_int_equal(trend.held, 8);
}

TEST(what_went_well_before_the_end_is_not_held)
{
    struct trend half = trend_of_levels((int64_t[]){ 9, 9, 9, 9, 9, 9, 9, 9, 9, 4 }, 10);
    assert_int_equal(half.held, 4);
    assert_int_equal(half.motion, MOTION_SHRANK);
    assert_false(half.has_clean_up);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_leak_is_missed),
        cmocka_unit_test(false_alarms_stay_under_two_percent),
        cmocka_unit_test(the_onset_and_the_pace_are_those_of_the_leak),
        cmocka_unit_test(a_leak_breaks_new_ground_and_a_saw_does_not),
        cmocka_unit_test(estimates_that_seem_to_fade_clear_no_leak),
        cmocka_unit_test(estimates_that_level_off_beyond_doubt_are_a_plateau),
        cmocka_unit_test(a_drift_under_a_tide_hides_no_late_leak),
        cmocka_unit_test(what_is_live_at_the_end_is_no_spike),
        cmocka_unit_test(what_went_well_before_the_end_is_not_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
