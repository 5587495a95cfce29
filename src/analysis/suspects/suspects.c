#include "analysis/suspects/suspects.h"

#include "owners.h"

#include <math.h>

#define NANOSECONDS_PER_MINUTE (60 * NANOSECONDS_PER_SECOND)

struct rate_period suspects_period(const struct trace *trace)
{
    if (unit_is_time(&trace_subject(trace)->axis))
        return (struct rate_period){
            NANOSECONDS_PER_MINUTE, "min",      "GROWTH/MIN",
            "bytes_per_minute",     "since_ms", unit_named("milliseconds", 6)
        };
    return (struct rate_period){ trace_duration(trace), "run",   "GROWTH/RUN",
                                 "bytes_per_run",       "since", trace_subject(trace)->axis };
}

/* A slice tells no more than that the instant is within it, so this is its roundest one. */
static instant time_in_slice(struct time_range range, size_t slice)
{
    double length = (double)(range.to - range.from);
    instant from = range.from + (instant)(length * slice_start(slice));
    instant room = (instant)(length * slice_length(slice));
    for (instant grain = INT64_C(1000000000000000000); slice > 0 && grain > 1; grain /= 10) {
        instant wait = (grain - from % grain) % grain;
        if (wait < room)
            return from + wait;
    }
    return from;
}

/* A pace that held for only a part of the run must not make more of the run than is there. */
static int64_t rate_of(const struct trace *trace, double growth, const struct suspect *suspect,
                       bool is_base)
{
    double length = (double)MAX(suspect->range.to - suspect->range.from, 1);
    bool is_per_run = !unit_is_time(&trace_subject(trace)->axis);
    instant period =
        is_per_run && is_base ? trace_base(trace)->duration : suspects_period(trace).length;
    int64_t most = is_per_run ? MAX(suspect->trend.held, 0) : COST_LIMIT;
    return llround(MIN(growth * (double)period / length, (double)most));
}

static double steady_share(const struct trace *trace, const struct suspect *suspect)
{
    if (!unit_is_time(&trace_subject(trace)->axis))
        return 1;
    double length = (double)MAX(suspect->range.to - suspect->range.from, 1);
    double shortest = MIN((double)NANOSECONDS_PER_SECOND / length, 1.0 / 8);
    return MIN((slice_start(suspect->trend.until) - slice_start(suspect->trend.since)) / shortest,
               1);
}

static struct suspect judge(const struct owners *owners, const struct courses *courses, owner_id id,
                            bool is_base)
{
    const struct trace *trace = owners->result->trace;
    struct owner owner = owners->all.items[id];
    struct suspect suspect = {
        .label = owner.label,
        .source = source_of_frame(trace, owner.frame),
        .allocator = owner.through,
        .partner_count = owner.partner_count,
        .trend = courses_trend(courses, id),
        .owner = id,
    };
    struct course course = courses_get(courses, id);
    for (size_t i = 0; i < COURSE_END; i++) {
        int64_t *level = &suspect.levels[(size_t)(slice_start(i) * TREND_BUCKETS + 1e-9)];
        *level = MAX(*level, course.highest[i]);
    }

    struct time_range range = suspect.range = courses->spans[id].range;
    suspect.since = time_in_slice(range, suspect.trend.since);
    suspect.rate = rate_of(trace, suspect.trend.growth, &suspect, is_base);
    suspect.steady_rate =
        rate_of(trace, suspect.trend.growth * steady_share(trace, &suspect), &suspect, is_base);
    return suspect;
}

int64_t suspect_size(const struct suspect *suspect)
{
    enum trend_shape shape = suspect->trend.shape;
    return shape == TREND_SPIKE || shape == TREND_UNCLEAR ? suspect->trend.highest
                                                          : suspect->trend.held;
}

static int compare_suspects(const void *left_item, const void *right_item)
{
    const struct suspect *left = left_item;
    const struct suspect *right = right_item;
    int order = COMPARE(right->steady_rate, left->steady_rate);
    if (order == 0)
        order = COMPARE(right->trend.growth, left->trend.growth);
    if (order == 0)
        order = COMPARE(right->grew_before, left->grew_before);
    if (order == 0)
        order = COMPARE(right->rate_before, left->rate_before);
    if (order == 0)
        order = COMPARE(right->trend.rise, left->trend.rise);
    if (order == 0)
        order = COMPARE(suspect_size(right), suspect_size(left));
    return order != 0 ? order : COMPARE(left->owner, right->owner);
}

void suspects_sort(struct suspects *suspects)
{
    ARRAY_SORT(suspects->ranked, compare_suspects);
}

static bool rank_side(const struct result *result, bool is_base, struct suspects *suspects,
                      struct progress *progress)
{
    *suspects = (struct suspects){ 0 };
    if (!trace_has(result->trace, HAS_LIVE_HEAP))
        return true;

    struct owners owners = owners_find(result, HIDDEN_LEAKS);
    for (site_id site = 0; site < result->sites->count; site++)
        if (site_is_base(result->sites, site) != is_base)
            owners.groups.of_site[site] = NO_ID;

    struct courses courses;
    if (courses_measure(result, owners.groups, &courses, progress) &&
        blame_growing_callers(&owners, &courses, progress)) {
        courses_free(&courses);
        courses_measure(result, owners.groups, &courses, progress);
    }
    if (!progress_is_cancelled(progress) && join_relaying_lines(&owners, &courses, progress)) {
        courses_free(&courses);
        courses_measure(result, owners.groups, &courses, progress);
    }

    bool is_complete = !progress_is_cancelled(progress);
    for (owner_id owner = 0; is_complete && owner < owners.groups.count; owner++) {
        struct suspect suspect = judge(&owners, &courses, owner, is_base);
        if (suspect.trend.shape != TREND_CHURN)
            ARRAY_PUSH(suspects->ranked, suspect);
        suspects->growing_count += suspect.trend.shape == TREND_GROWING;
        int64_t doubtful = rate_of(result->trace, suspect.trend.doubtful_growth, &suspect, is_base);
        suspects->doubtful_rate = MAX(suspects->doubtful_rate, doubtful);
    }
    suspects_sort(suspects);
    suspects->owners = owners.groups;
    owners.groups.of_site = NULL;
    courses_free(&courses);
    owners_free(&owners);
    return is_complete;
}

bool suspects_rank(const struct result *result, struct suspects *suspects,
                   struct progress *progress)
{
    return rank_side(result, false, suspects, progress);
}

bool suspects_rank_base(const struct result *result, struct suspects *suspects,
                        struct progress *progress)
{
    return rank_side(result, true, suspects, progress);
}

static int64_t heap_at(const struct trace *trace, const struct recording *recording, instant time)
{
    int64_t level = 0;
    struct series_request request = {
        .metric = series_heap_metric(trace),
        .range = { time, time },
        .bucket_count = 1,
        .group_count = 1,
        .values = &level,
    };
    series_of_recording(recording, &request, NULL);
    return level;
}

int64_t suspects_unplaced_growth(const struct result *result)
{
    if (!trace_has(result->trace, HAS_LIVE_HEAP))
        return 0;
    int64_t growth = 0;
    ARRAY_EACH (recording, result->trace->recordings) {
        instant known = courses_known_range(result, recording).to;
        instant end = series_range_until(result->range, recording->duration).to;
        if (!recording->is_base && known < end)
            growth += MAX(heap_at(result->trace, recording, end) -
                              heap_at(result->trace, recording, known),
                          0);
    }
    return growth;
}

char *suspects_format_unplaced_growth(const struct result *result)
{
    int64_t growth = suspects_unplaced_growth(result);
    if (growth == 0)
        return NULL;
    return string_format("The heap grew by %s since the last tree; where is unknown.",
                         format_bytes(growth).text);
}

void suspects_free(struct suspects *suspects)
{
    ARRAY_FREE(suspects->ranked);
    free(suspects->owners.of_site);
    *suspects = (struct suspects){ 0 };
}
