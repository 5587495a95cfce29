#include "analysis/suspects/trend.h"

#include "floor.h"

enum {
    SPIKE_FACTOR = 4,
    EXIT_FACTOR = 3, /* by which the use of memory outlasts its clean-up and all that follows */
    START_UP_SLICE = TREND_BUCKETS / 8,
};

double slice_start(size_t slice)
{
    double tail = 1;
    for (int scale = 1; scale < COURSE_SCALES && slice >= SLICES_PER_SCALE; scale++) {
        tail /= COURSE_ZOOM;
        slice -= SLICES_PER_SCALE;
    }
    return 1 - tail + tail * (double)slice / TREND_BUCKETS;
}

size_t slice_at(double share)
{
    size_t first = 0;
    double place = CLAMP(share, 0, 1) * TREND_BUCKETS + 1e-9; /* a start is in its own slice */
    for (int scale = 1; scale < COURSE_SCALES && place >= SLICES_PER_SCALE; scale++) {
        first += SLICES_PER_SCALE;
        place = (place - SLICES_PER_SCALE) * COURSE_ZOOM;
    }
    return first + (size_t)place;
}

/* The last slice from `first` on at which the floor is highest. */
static size_t top_from(const struct course *course, size_t first)
{
    size_t top = first;
    for (size_t i = first; i < COURSE_SLICES; i++)
        if (course->lowest[i] >= course->lowest[top])
            top = i;
    return top;
}

/* Whether it falls in each third of the time from when it leaves its top to the end. */
static bool winds_down(const struct course *course, size_t top)
{
    int64_t least_fall = (course->lowest[top] - course->lowest[COURSE_END]) / 16;
    size_t edge = COURSE_END;
    while (course->lowest[edge] < course->lowest[top] - least_fall)
        edge--;

    int64_t before = course->lowest[edge];
    for (int thirds_left = 2; thirds_left >= 0; thirds_left--) {
        int64_t after = course->lowest[slice_at(1 - (1 - slice_start(edge)) * thirds_left / 3)];
        if (before - after <= least_fall)
            return false;
        before = after;
    }
    return true;
}

/* The slice after which the fall that ends the run begins; COURSE_END if there is none. */
static size_t start_of_clean_up(const struct course *course, size_t exit)
{
    if (exit == COURSE_END)
        return COURSE_END;
    size_t earliest = slice_at(1 - 1.0 / (EXIT_FACTOR + 1));
    size_t top = top_from(course, earliest);
    if (!winds_down(course, top))
        return top_from(course, exit);
    return top > earliest ? top : COURSE_END;
}

/* What came after this slice and went again at `top` was a burst. */
static size_t start_of_use(size_t top)
{
    return slice_at(1 - (1 - slice_start(top)) * (EXIT_FACTOR + 1));
}

static bool find_growth(const struct course *course, size_t top, struct trend *trend)
{
    struct growth growth = growth_until(course, COURSE_END);
    if (growth.pace == 0 && top < COURSE_END) {
        growth = growth_until(course, top);
        if (growth.pace == 0 || growth.since > start_of_use(top))
            return false;
        trend->has_clean_up = true;

        /* It went on growing in that slice, but short-lived blocks must not count. */
        double reach = (double)course->lowest[top] + 2 * growth.pace * slice_length(top);
        trend->held = (int64_t)MIN((double)course->highest[top], reach);
    }
    trend->since = growth.since;
    trend->until = trend->has_clean_up ? top : COURSE_END;
    trend->growth = growth.pace;
    return growth.pace > 0;
}

/* It had been there for some time, and most of it then went for good. */
static bool is_cleaned_up(const struct course *course, size_t top)
{
    int64_t left = course->lowest[COURSE_END];
    for (size_t i = CLAMP(start_of_use(top), START_UP_SLICE, slice_at(5.0 / 6)); i < COURSE_END;
         i++)
        if (course->lowest[i] < (i < top ? course->lowest[top] / 3 : left))
            return false;
    return left < course->lowest[top] / 2;
}

static bool is_spike(const struct course *course, struct trend trend)
{
    double high_time = 0;
    for (size_t i = 0; i < COURSE_END; i++)
        if (course->highest[i] > trend.highest / 2)
            high_time += slice_length(i);
    return trend.highest / SPIKE_FACTOR >= trend.held && high_time > 0 && high_time <= 1.0 / 3;
}

static int64_t deepest_fall(const struct course *course, size_t end)
{
    int64_t top = 0;
    int64_t deepest = 0;
    for (size_t i = 0; i < end; i++) {
        top = MAX(top, course->highest[i]);
        deepest = MAX(deepest, top - course->lowest[i + 1]);
    }
    return deepest;
}

static int64_t steepest_rise(const struct course *course, size_t end)
{
    int64_t bottom = course->lowest[START_UP_SLICE];
    int64_t steepest = 0;
    for (size_t i = START_UP_SLICE; i < end; i++) {
        bottom = MIN(bottom, course->lowest[i]);
        steepest = MAX(steepest, course->highest[i + 1] - bottom);
    }
    return steepest;
}

static enum trend_motion motion_of(const struct course *course, size_t end, struct trend trend)
{
    if (deepest_fall(course, end) > trend.highest / 4)
        return steepest_rise(course, end) > trend.highest / 8 ? MOTION_SWINGS : MOTION_SHRANK;
    int64_t late_gain = trend.held - course->highest[slice_at(slice_start(end) * 0.95)];
    return late_gain > MAX(trend.held - course->lowest[1], 0) / 16 ? MOTION_ROSE_LATE
                                                                   : MOTION_LEVELLED;
}

static bool is_from_start_up(const struct course *course, size_t end, int64_t held)
{
    for (size_t i = START_UP_SLICE; i < end; i++)
        if (course->lowest[i] < held / 2)
            return false;
    return course->lowest[START_UP_SLICE] >= held - held / 10;
}

/* An estimate's variance is about its level times the period, and a gain has that of both ends. */
static bool is_within_noise(double gain, int64_t held, int64_t period)
{
    double levels = (double)held + MAX((double)held - gain, 0);
    return gain * gain < NOISE_FACTOR * NOISE_FACTOR * levels * (double)period;
}

/* Of a second half that never falls, if sampling can explain why its end seems to fade. */
static double unbroken_pace(const struct course *course, size_t end, int64_t period)
{
    double length = slice_start(end);
    size_t half = slice_at(length / 2);
    for (size_t i = half; i < end; i++)
        if (course->lowest[i + 1] < course->lowest[i])
            return 0;
    int64_t gain = course->lowest[end] - course->lowest[half];
    int64_t late_gain = course->lowest[end] - course->lowest[slice_at(length * 3 / 4)];
    bool may_go_on =
        late_gain > 0 && is_within_noise((double)gain / 2 - (double)late_gain, gain / 2, period);
    return may_go_on && gain > course->lowest[end] / 8 ? (double)gain / (length / 2) : 0;
}

struct trend trend_of(const struct course *course, size_t exit, int64_t period)
{
    struct trend trend = { .shape = TREND_GROWING, .held = course->lowest[COURSE_END] };
    for (size_t i = 0; i < COURSE_SLICES; i++)
        trend.highest = MAX(trend.highest, course->highest[i]);
    size_t top = start_of_clean_up(course, exit);
    if (find_growth(course, top, &trend)) {
        double length = slice_start(trend.until) - slice_start(trend.since);
        if (!is_within_noise(trend.growth * length, trend.held, period))
            return trend;
        trend = (struct trend){ .doubtful_growth = trend.growth, .highest = trend.highest };
    }

    trend.has_clean_up = is_cleaned_up(course, top);
    size_t end = trend.has_clean_up ? top : COURSE_END;
    trend.held = course->lowest[end];
    trend.motion = motion_of(course, end, trend);
    if (period > 0 && trend.doubtful_growth == 0)
        trend.doubtful_growth = unbroken_pace(course, end, period);
    if (is_spike(course, trend))
        trend.shape = TREND_SPIKE;
    else if (trend.held <= 0)
        trend.shape = TREND_CHURN;
    else
        trend.shape = is_from_start_up(course, end, trend.held) ? TREND_START_UP : TREND_PLATEAU;
    return trend;
}

struct trend trend_of_few(struct trend trend, const struct course *course, size_t first,
                          size_t snapshot_count, int64_t period)
{
    if (trend.shape != TREND_PLATEAU && trend.shape != TREND_START_UP)
        return trend;

    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = first; i < COURSE_END; i++) {
        rises += course->lowest[i + 1] > course->lowest[i];
        falls += course->lowest[i + 1] < course->lowest[i];
    }

    int64_t rise = trend.held - course->lowest[first];
    if (rise > 0 && falls == 0 && rises + 1 == snapshot_count &&
        !is_within_noise((double)rise, trend.held, period)) {
        trend.shape = TREND_RISING;
        trend.rise = rise;
    } else if (rises > 0 || trend.shape == TREND_PLATEAU || snapshot_count < 2) {
        trend.shape = TREND_UNCLEAR;
    }
    return trend;
}

const char *trend_shape_name(enum trend_shape shape)
{
    static const char *const names[] = {
        [TREND_GROWING] = "growing",   [TREND_PLATEAU] = "plateau", [TREND_SPIKE] = "spike",
        [TREND_START_UP] = "start-up", [TREND_CHURN] = "churn",     [TREND_RISING] = "rising",
        [TREND_UNCLEAR] = "unclear",
    };
    return names[shape];
}
