#include "analysis/trend.h"

#include "base/array.h"
#include "growth.h"

enum {
    SPIKE_FACTOR = 4,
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

/* The last slice of the exit at which the floor is highest. */
static size_t top_of_exit(const struct course *course, size_t exit)
{
    size_t top = exit;
    for (size_t i = exit; i < COURSE_SLICES; i++)
        if (course->lowest[i] >= course->lowest[top])
            top = i;
    return top;
}

/* A late burst is over sooner, against the time that the program runs on after it. */
static bool lasts_until_exit(const struct course *course, size_t since, size_t top)
{
    int64_t nearly_freed = course->lowest[since] / 8 * 7 + course->lowest[top] / 8;
    size_t freed = top;
    while (freed < COURSE_END && course->lowest[freed] > nearly_freed)
        freed++;

    double length = slice_start(top) - slice_start(since);
    return length >= 1.0 / TREND_BUCKETS && 1 - slice_start(top) <= length &&
           1 - slice_start(freed) <= length / 2;
}

static bool find_growth(const struct course *course, size_t top, struct trend *trend)
{
    struct growth growth = growth_until(course, COURSE_END);
    if (growth.pace == 0 && top < COURSE_END) {
        growth = growth_until(course, top);
        if (growth.pace == 0 || !lasts_until_exit(course, growth.since, top))
            return false;
        trend->has_clean_up = true;
        trend->held = course->lowest[top];
    }
    trend->since = growth.since;
    trend->growth = growth.pace;
    return growth.pace > 0;
}

/* It was there when the exit began, and most of it then went for good. */
static bool is_cleaned_up(const struct course *course, size_t exit, size_t top)
{
    int64_t left = course->lowest[COURSE_END];
    for (size_t i = exit; i < COURSE_END; i++)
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

static bool is_from_start_up(const struct course *course, size_t end, int64_t held)
{
    for (size_t i = START_UP_SLICE; i < end; i++)
        if (course->lowest[i] < held / 2)
            return false;
    return course->lowest[START_UP_SLICE] >= held - held / 10;
}

struct trend trend_of(const struct course *course, size_t exit)
{
    struct trend trend = { .shape = TREND_GROWING, .held = course->lowest[COURSE_END] };
    for (size_t i = 0; i < COURSE_SLICES; i++)
        trend.highest = MAX(trend.highest, course->highest[i]);
    size_t top = top_of_exit(course, exit);
    if (find_growth(course, top, &trend))
        return trend;

    trend.has_clean_up = is_cleaned_up(course, exit, top);
    size_t end = trend.has_clean_up ? top : COURSE_END;
    trend.held = course->lowest[end];
    trend.is_new = course->highest[slice_at(0.97)] < trend.held / 2;
    trend.swings = deepest_fall(course, end) > trend.highest / 4;
    if (is_spike(course, trend))
        trend.shape = TREND_SPIKE;
    else if (trend.held <= 0)
        trend.shape = TREND_CHURN;
    else
        trend.shape = is_from_start_up(course, end, trend.held) ? TREND_START_UP : TREND_PLATEAU;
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
