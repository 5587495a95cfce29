#include "courses.h"

enum {
    EXIT_PARTS = 6 /* the last of so many parts of a run may be clean-up */
};

struct survey {
    const struct analysis *analysis;
    const struct recording *recording;
    struct site_groups groups;
    struct progress *progress;
};

/* Adds to `count` slices from `first` on, which divide the range. */
static void measure_slices(const struct survey *survey, struct time_range range, size_t first,
                           size_t count, struct course *courses)
{
    size_t groups = survey->groups.count;
    struct series_request request = {
        .metric = series_heap_metric(survey->analysis->trace),
        .range = range,
        .bucket_count = count,
        .group_of_site = survey->groups.of_site,
        .group_count = groups,
        .values = NEW_ARRAY(int64_t, count * groups),
        .lowest = NEW_ARRAY(int64_t, count * groups),
    };
    series_of_recording(survey->recording, &request, survey->progress);
    for (size_t group = 0; group < groups; group++) {
        for (size_t i = 0; i < count; i++) {
            courses[group].lowest[first + i] += request.lowest[i * groups + group];
            courses[group].highest[first + i] += request.values[i * groups + group];
        }
    }
    free(request.values);
    free(request.lowest);
}

/* Where the finer slices of the next scale start. */
static instant start_of_tail(struct time_range range)
{
    return bucket_start(range, COURSE_ZOOM, COURSE_ZOOM - 1);
}

static void measure_scales(const struct survey *survey, struct time_range range,
                           struct course *courses)
{
    size_t first = 0;
    for (; first + TREND_BUCKETS < COURSE_END; first += SLICES_PER_SCALE) {
        instant tail = start_of_tail(range);
        measure_slices(survey, (struct time_range){ range.from, tail }, first, SLICES_PER_SCALE,
                       courses);
        range.from = tail;
    }
    measure_slices(survey, range, first, TREND_BUCKETS, courses);
    measure_slices(survey, (struct time_range){ range.to, range.to }, COURSE_END, 1, courses);
}

/* As measure_scales divides the range, to the instant. */
static size_t slice_of_instant(struct time_range range, instant time)
{
    size_t first = 0;
    for (; first + TREND_BUCKETS < COURSE_END; first += SLICES_PER_SCALE) {
        instant tail = start_of_tail(range);
        if (time < tail)
            return first +
                   bucket_of((struct time_range){ range.from, tail }, SLICES_PER_SCALE, time);
        range.from = tail;
    }
    return first + bucket_of(range, TREND_BUCKETS, time);
}

/* Where the snapshots of a slice leave a level that was `before`. */
static int64_t level_after(const struct course *course, size_t slice, int64_t before)
{
    return course->highest[slice] > before ? course->highest[slice] : course->lowest[slice];
}

/* Draws a line from the end of the slice `from` to the end of `to`. */
static void join(struct course *course, size_t from, size_t to, int64_t before, int64_t after)
{
    double length = slice_start(to + 1) - slice_start(from + 1);
    for (size_t i = from + 1; i <= to; i++) {
        double share = (slice_start(i) - slice_start(from + 1)) / length;
        int64_t level = before + (int64_t)((double)(after - before) * share);
        course->lowest[i] = i < to || after > before ? level : after;
        course->highest[i] = MAX(course->highest[i], level);
    }
}

/*
 * A level that stands still between snapshots has only gone unmeasured, so lines join them. A rise
 * that one snapshot alone shows is left as a jump: a line would make growth of a spike.
 */
static void join_snapshots(struct course *course, const id_list *slices)
{
    bool was_rising = false;
    for (size_t i = 1; i < slices->count; i++) {
        size_t from = slices->items[i - 1];
        size_t to = slices->items[i];
        int64_t before = course->lowest[from + 1];
        int64_t after = from + 1 < to ? level_after(course, to, before) : course->highest[to];
        bool falls_next = i + 1 < slices->count && course->lowest[slices->items[i + 1]] < after;
        if (from + 1 < to && (after < before || was_rising || !falls_next))
            join(course, from, to, before, after);
        was_rising = after > before;
    }
}

static void measure_snapshots(const struct survey *survey, struct time_range range,
                              const instant_list *times, struct course *courses)
{
    id_list slices = { 0 };
    ARRAY_EACH (time, *times) {
        if (*time >= range.to)
            break;
        uint32_t slice = *time < range.from ? 0 : (uint32_t)slice_of_instant(range, *time);
        if (slices.count == 0 || ARRAY_LAST(slices) != slice)
            ARRAY_PUSH(slices, slice);
    }

    struct course *own = NEW_ARRAY(struct course, survey->groups.count);
    measure_scales(survey, range, own);
    for (size_t group = 0; group < survey->groups.count; group++) {
        join_snapshots(&own[group], &slices);
        for (size_t i = 0; i < COURSE_SLICES; i++) {
            courses[group].lowest[i] += own[group].lowest[i];
            courses[group].highest[i] += own[group].highest[i];
        }
    }
    free(own);
    ARRAY_FREE(slices);
}

/* Returns whether the file has a site in any group. */
static bool extend_spans(const struct survey *survey, struct time_range range,
                         struct course_span *spans)
{
    const struct recording *recording = survey->recording;
    bool has_site = false;
    for (site_id site = 0; site < recording->site_count; site++) {
        uint32_t group = survey->groups.of_site[recording->first_site + site];
        has_site |= group != NO_ID;
        if (group != NO_ID && range.to > spans[group].range.to)
            spans[group] = (struct course_span){ range, recording->duration };
    }
    return has_site;
}

static void measure_recording(const struct survey *survey, struct courses *courses)
{
    instant_list times = { 0 };
    ARRAY_EACH (log, survey->recording->logs)
        if ((*log)->ops->list_breakdown_times)
            (*log)->ops->list_breakdown_times(*log, &times);

    /* Nothing is known of any line after the last snapshot that has stacks. */
    struct time_range range =
        series_range_until(survey->analysis->range, survey->recording->duration);
    while (times.count > 0 && ARRAY_LAST(times) >= range.to)
        times.count--;
    if (times.count > 0)
        range = series_range_until(range, ARRAY_LAST(times) + 1);

    if (extend_spans(survey, range, courses->spans)) {
        if (times.count > 0)
            measure_snapshots(survey, range, &times, courses->of_group);
        else
            measure_scales(survey, range, courses->of_group);
    }
    ARRAY_FREE(times);
}

bool courses_measure(const struct analysis *analysis, struct site_groups groups,
                     struct courses *courses, struct progress *progress)
{
    courses->of_group = NEW_ARRAY(struct course, groups.count);
    courses->spans = NEW_ARRAY(struct course_span, groups.count);
    ARRAY_EACH (recording, analysis->trace->recordings)
        if (!recording->is_base)
            measure_recording(&(struct survey){ analysis, recording, groups, progress }, courses);
    return !progress_is_cancelled(progress);
}

void courses_free(struct courses *courses)
{
    free(courses->of_group);
    free(courses->spans);
}

struct trend courses_trend(const struct courses *courses, uint32_t group)
{
    struct course_span span = courses->spans[group];
    instant exit = span.duration - span.duration / EXIT_PARTS;
    if (exit >= span.range.to)
        return trend_of(&courses->of_group[group], COURSE_END);

    double share = (double)(exit - span.range.from) / (double)(span.range.to - span.range.from);
    return trend_of(&courses->of_group[group], slice_at(MAX(share, 0.5)));
}
