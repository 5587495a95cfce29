#include "courses.h"

#include "model/logs/breakdowns.h"
#include "snapshots.h"

/* The last moments of a run: a hundredth of it, or a blink, but never more than a sixth. */
#define BLINK (NANOSECONDS_PER_SECOND / 10)

struct survey {
    const struct recording *recording;
    metric_id metric;
    struct site_groups groups;
    struct progress *progress;
    const uint32_t *course_of_group; /* NULL where the two are numbered alike */
};

/* Steps from zero through a group's levels, which begin at the slice `first`, and back to zero. */
static void add_steps(packed_numbers *steps, const struct series_request *request, size_t group,
                      size_t first)
{
    int64_t lowest = 0;
    int64_t highest = 0;
    for (size_t i = 0; i <= request->bucket_count; i++) {
        size_t index = i * request->group_count + group;
        int64_t next_lowest = i < request->bucket_count ? request->lowest[index] : 0;
        int64_t next_highest = i < request->bucket_count ? request->values[index] : 0;
        if (next_lowest == lowest && next_highest == highest)
            continue;
        packed_numbers_add(steps, (int64_t)(first + i));
        packed_numbers_add(steps, next_lowest - lowest);
        packed_numbers_add(steps, next_highest - highest);
        lowest = next_lowest;
        highest = next_highest;
    }
}

struct course courses_get(const struct courses *courses, uint32_t group)
{
    const packed_numbers *steps = &courses->steps[group];
    struct course course = { 0 };
    for (size_t offset = 0; offset < steps->count;) {
        int64_t slice = packed_numbers_take(steps, &offset);
        int64_t lowest = packed_numbers_take(steps, &offset);
        int64_t highest = packed_numbers_take(steps, &offset);
        if (slice < COURSE_SLICES) {
            course.lowest[slice] += lowest;
            course.highest[slice] += highest;
        }
    }
    for (size_t i = 1; i < COURSE_SLICES; i++) {
        course.lowest[i] += course.lowest[i - 1];
        course.highest[i] += course.highest[i - 1];
    }
    return course;
}

/* Adds to `count` slices from `first` on, which divide the range. */
static void measure_slices(const struct survey *survey, struct time_range range, size_t first,
                           size_t count, struct courses *courses)
{
    size_t groups = survey->groups.count;
    struct series_request request = {
        .metric = survey->metric,
        .range = range,
        .bucket_count = count,
        .group_of_site = survey->groups.of_site,
        .group_count = groups,
        .values = NEW_ARRAY(int64_t, count * groups),
        .lowest = NEW_ARRAY(int64_t, count * groups),
    };
    series_of_recording(survey->recording, &request, survey->progress);
    for (size_t group = 0; group < groups; group++) {
        size_t course = survey->course_of_group ? survey->course_of_group[group] : group;
        add_steps(&courses->steps[course], &request, group, first);
    }
    free(request.values);
    free(request.lowest);
}

static void measure_scales(const struct survey *survey, struct time_range range,
                           struct courses *courses)
{
    size_t first = 0;
    for (; first + TREND_BUCKETS < COURSE_END; first += SLICES_PER_SCALE) {
        instant tail = bucket_start(range, COURSE_ZOOM, COURSE_ZOOM - 1); /* the next scale */
        measure_slices(survey, (struct time_range){ range.from, tail }, first, SLICES_PER_SCALE,
                       courses);
        range.from = tail;
    }
    measure_slices(survey, range, first, TREND_BUCKETS, courses);
    measure_slices(survey, (struct time_range){ range.to, range.to }, COURSE_END, 1, courses);
}

/* Numbers the groups in which the process has stacks, at those sites of `own`, and lists them. */
static id_list narrow_groups(const struct survey *whole, const struct survey *own)
{
    struct id_map row_of_group = { 0 };
    id_list groups = { 0 };
    level_steps steps = breakdown_steps(own->recording, own->metric);
    ARRAY_EACH (step, steps) {
        uint32_t group = whole->groups.of_site[step->site];
        own->groups.of_site[step->site] = id_map_row(&row_of_group, group);
        if (own->groups.of_site[step->site] == groups.count)
            ARRAY_PUSH(groups, group);
    }
    ARRAY_FREE(steps);
    id_map_free(&row_of_group);
    return groups;
}

/* Only in its own groups, or the time would be that of all groups for each process. */
static void measure_process(const struct survey *whole, struct survey own, struct time_range life,
                            struct courses *courses)
{
    id_list groups = narrow_groups(whole, &own);
    own.groups.count = groups.count;
    own.course_of_group = groups.items;
    measure_scales(&own, life, courses);
    ARRAY_FREE(groups);
}

/*
 * Each process of a series is measured over its own life. Otherwise workers that come and go, and
 * stay at their last dumps, would pile up like a leak.
 */
static void measure_processes(const struct survey *survey, struct time_range range,
                              struct courses *courses)
{
    struct recording process = *survey->recording;
    struct survey own = *survey;
    own.recording = &process;
    own.groups.of_site = NEW_ARRAY(uint32_t, process.first_site + process.site_count);
    ARRAY_EACH (log, survey->recording->logs) {
        process.logs.items = log;
        process.logs.count = 1;
        instant_list times = breakdown_times(&process);
        struct time_range life = { MAX(range.from, times.items[0]), range.to };
        if (life.from < life.to && !progress_is_cancelled(survey->progress))
            measure_process(survey, own, series_range_until(life, ARRAY_LAST(times) + 1), courses);
        ARRAY_FREE(times);
    }
    free(own.groups.of_site);
}

/* Returns whether the file has a site in any group. */
static bool extend_spans(const struct survey *survey, struct time_range range,
                         struct course_span *spans)
{
    const struct recording *recording = survey->recording;
    struct course_span span = { range, recording->duration, breakdown_count(recording, range) };
    bool has_site = false;
    for (site_id site = 0; site < recording->site_count; site++) {
        uint32_t group = survey->groups.of_site[recording->first_site + site];
        has_site |= group != NO_ID;
        if (group != NO_ID && range.to > spans[group].range.to)
            spans[group] = span;
    }
    return has_site;
}

struct time_range courses_known_range(const struct result *result,
                                      const struct recording *recording)
{
    instant_list times = breakdown_times(recording);

    /* A base may have run for longer than the trace whose length the whole range has. */
    struct time_range range = result->range;
    if (recording->is_base && !result->query.time)
        range.to = MAX(range.to, recording->duration);
    range = series_range_until(range, recording->duration);
    while (times.count > 0 && ARRAY_LAST(times) >= range.to)
        times.count--;
    if (times.count > 0)
        range = series_range_until(range, ARRAY_LAST(times) + 1);
    ARRAY_FREE(times);
    return range;
}

/* A slice that tops the floor of the one before shows an allocation in either. */
static void find_active_slices(struct courses *courses)
{
    courses->first = COURSE_END;
    for (uint32_t group = 0; group < courses->count; group++) {
        struct course course = courses_get(courses, group);
        for (size_t i = 0; i < courses->first; i++)
            if (course.lowest[i] > 0)
                courses->first = i;
        for (size_t i = COURSE_END - 1; i > courses->quiet; i--)
            if (course.highest[i + 1] > course.lowest[i])
                courses->quiet = i;
    }
}

bool courses_measure(const struct result *result, struct site_groups groups,
                     struct courses *courses, struct progress *progress)
{
    /* The other sites make one more group, as they too show that the program is still at work. */
    size_t site_count = result->sites->count;
    struct site_groups all = { groups.of_site, groups.count + 1 };
    bool is_of_base = false; /* in a diff, the groups are all of one side */
    for (site_id site = 0; site < site_count; site++) {
        bool is_grouped = groups.of_site[site] != NO_ID;
        all.of_site[site] = is_grouped ? groups.of_site[site] : (uint32_t)groups.count;
        is_of_base |= is_grouped && site_is_base(result->sites, site);
    }

    *courses = (struct courses){
        .steps = NEW_ARRAY(packed_numbers, all.count),
        .count = all.count,
        .spans = NEW_ARRAY(struct course_span, all.count),
    };
    ARRAY_EACH (recording, result->trace->recordings) {
        if (recording->is_base == is_of_base)
            courses->sampling_period = MAX(courses->sampling_period, recording->sampling_period);
        struct survey survey = { recording, series_heap_metric(result->trace), all, progress,
                                 NULL };
        struct time_range range = courses_known_range(result, recording);
        if (recording->is_base != is_of_base || !extend_spans(&survey, range, courses->spans))
            continue;
        courses->process_count += MAX(recording->series.process_count, 1);
        ARRAY_FREE(courses->snapshot_times);
        if (courses->process_count == 1)
            courses->snapshot_times = snapshots_by_slice(recording, range);
        if (recording->series.process_count > 1)
            measure_processes(&survey, range, courses);
        else
            measure_scales(&survey, range, courses);
    }
    find_active_slices(courses);
    courses->blink = unit_is_time(&trace_subject(result->trace)->axis) ? BLINK : 0;

    for (site_id site = 0; site < site_count; site++)
        groups.of_site[site] = all.of_site[site] == groups.count ? NO_ID : all.of_site[site];
    return !progress_is_cancelled(progress);
}

void courses_free(struct courses *courses)
{
    for (size_t group = 0; group < courses->count; group++)
        ARRAY_FREE(courses->steps[group]);
    free(courses->steps);
    free(courses->spans);
    ARRAY_FREE(courses->snapshot_times);
}

/* The slice from which a fall may be clean-up. */
static size_t start_of_exit(const struct courses *courses, struct course_span span)
{
    instant exit = span.duration - MIN(MAX(span.duration / 100, courses->blink), span.duration / 6);
    if (exit >= span.range.to)
        return COURSE_END;

    double share = (double)(exit - span.range.from) / (double)(span.range.to - span.range.from);
    return MAX(MIN(slice_at(share), courses->quiet), TREND_BUCKETS / 2);
}

struct trend courses_trend(const struct courses *courses, uint32_t group)
{
    struct course_span span = courses->spans[group];
    struct course course = courses_get(courses, group);
    snapshots_level_overshoots(&course, span.range, &courses->snapshot_times);
    struct trend trend = trend_of(&course, start_of_exit(courses, span), courses->sampling_period);
    if (trend.shape == TREND_GROWING && courses->snapshot_times.count > 0)
        snapshots_correct_onset(&trend, &course, span.range, &courses->snapshot_times);
    if (span.snapshot_count < TREND_LEAST_SNAPSHOTS)
        trend = trend_of_few(trend, &course, courses->first,
                             courses->process_count == 1 ? span.snapshot_count : 0,
                             courses->sampling_period);

    /* In so short a run, the exit cannot be told from a pause, nor clean-up from a fall. */
    if (courses->blink > 0 && span.duration < 2 * courses->blink &&
        (trend.shape == TREND_PLATEAU || trend.shape == TREND_SPIKE))
        trend.shape = TREND_UNCLEAR;
    return trend;
}
