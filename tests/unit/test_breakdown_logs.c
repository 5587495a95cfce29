/* The logs of snapshots and of dumps, against the costs that they give for each instant alone. */
#include "support/random.h"
#include "support/test.h"

#include "model/logs/breakdowns.h"
#include "model/logs/change_log.h"
#include "model/logs/snapshot_log.h"

enum {
    TRACKED_SITES = 6,
    DURATION = 30,
    MOST_SITES = TRACKED_SITES + DURATION + 1,
    GROUPS = 3,
    BUCKETS = 4,
    LIVE = 0,
    PEAK = 1,
};

/* Every instant has a snapshot, and about half of them a breakdown. */
static void add_snapshots(struct builder *builder, struct random *random)
{
    struct snapshot_log *log = snapshot_log_new(builder, LIVE, PEAK);
    for (instant time = 0; time < DURATION; time++) {
        struct snapshot_head head = { time, random_below(random, 9), random_one_in(random, 2), 0 };
        snapshot_log_start(log, head);
        for (int64_t left = head.total; head.has_breakdown && left > 0; left--)
            snapshot_log_add(log, random_below(random, TRACKED_SITES), 1);
    }
    snapshot_log_finish(log, builder);
}

static void add_dumps(struct builder *builder, struct random *random)
{
    struct change_log *log = change_log_new(builder);
    for (instant time = 0; time < DURATION; time++) {
        change_log_start(log, time);
        for (uint32_t left = random_below(random, 4); left > 0; left--)
            change_log_add(log, LIVE, random_below(random, TRACKED_SITES),
                           (int64_t)random_below(random, 7) - 3);
    }
}

static struct trace *trace_at_random(struct random *random, bool has_dumps)
{
    struct builder *builder = builder_new("random", NULL);
    builder_add_metric(builder, "live", UNIT_BYTES, METRIC_LEAK);
    builder_add_metric(builder, "peak", UNIT_BYTES, METRIC_PEAK);
    for (int i = 0; i < TRACKED_SITES; i++) {
        track_id track = builder_add_track(builder, (struct track){ 0 });
        builder_site(builder, (struct site){ EMPTY_STACK, track, NO_ID });
    }
    (has_dumps ? add_dumps : add_snapshots)(builder, random);
    return builder_finish(builder, &(struct error){ 0 });
}

struct levels {
    int64_t of_site[MOST_SITES];
    int64_t of_group[GROUPS];
    int64_t sum;
};

static struct levels levels_after(const struct event_log *log, instant time, const uint32_t *groups)
{
    struct levels levels = { 0 };
    log->ops->add_costs(log, (struct time_range){ 0, time + 1 },
                        (int64_t *[]){ levels.of_site, NULL }, NULL);
    for (site_id site = 0; groups && site < MOST_SITES; site++) {
        if (groups[site] != NO_ID) {
            levels.of_group[groups[site]] += levels.of_site[site];
            levels.sum += levels.of_site[site];
        }
    }
    return levels;
}

static bool has_time(const instant_list *times, instant wanted)
{
    ARRAY_EACH (time, *times)
        if (*time == wanted)
            return true;
    return false;
}

/* `tie_winners` are the instants that are preferred to an earlier one with the same sum. */
static void check_bucket(const struct event_log *log, const struct series_request *request,
                         size_t bucket, const instant_list *tie_winners)
{
    instant time = bucket_start(request->range, BUCKETS, bucket);
    struct levels top = levels_after(log, time - 1, request->group_of_site);
    struct levels highest = top;
    struct levels lowest = top;
    for (; time < bucket_start(request->range, BUCKETS, bucket + 1); time++) {
        struct levels now = levels_after(log, time, request->group_of_site);
        if (now.sum > top.sum || (now.sum == top.sum && has_time(tie_winners, time)))
            top = now;
        for (size_t group = 0; group < GROUPS; group++) {
            highest.of_group[group] = MAX(highest.of_group[group], now.of_group[group]);
            lowest.of_group[group] = MIN(lowest.of_group[group], now.of_group[group]);
        }
    }

    assert_memory_equal(&request->values[bucket * GROUPS],
                        request->lowest ? highest.of_group : top.of_group, sizeof top.of_group);
    if (request->lowest)
        assert_memory_equal(&request->lowest[bucket * GROUPS], lowest.of_group,
                            sizeof lowest.of_group);
}

TEST(series_agree_with_the_levels_at_each_instant)
{
    struct random random = { 3 };
    for (int round = 0; round < 400; round++) {
        bool has_dumps = random_one_in(&random, 2);
        struct trace *trace = trace_at_random(&random, has_dumps);
        const struct recording *recording = trace_subject(trace);
        uint32_t groups[MOST_SITES];
        for (site_id site = 0; site < MOST_SITES; site++)
            groups[site] = random_one_in(&random, 4) ? NO_ID : random_below(&random, GROUPS);

        int64_t values[BUCKETS * GROUPS] = { 0 };
        int64_t lowest[BUCKETS * GROUPS] = { 0 };
        struct series_request request = {
            .metric = LIVE,
            .range = { 1 + random_below(&random, 10), DURATION - random_below(&random, 20) },
            .bucket_count = BUCKETS,
            .group_of_site = groups,
            .group_count = GROUPS,
            .values = values,
            .lowest = random_one_in(&random, 2) ? lowest : NULL,
        };
        const struct event_log *log = recording->logs.items[0];
        assert_true(log->ops->add_series(log, &request, NULL));

        instant_list tie_winners = has_dumps ? (instant_list){ 0 } : breakdown_times(recording);
        for (size_t bucket = 0; bucket < BUCKETS; bucket++)
            check_bucket(log, &request, bucket, &tie_winners);
        ARRAY_FREE(tie_winners);
        trace_free(trace);
    }
}

TEST(steps_add_up_to_each_breakdown)
{
    struct random random = { 4 };
    for (int round = 0; round < 100; round++) {
        struct trace *trace = trace_at_random(&random, round % 2);
        const struct recording *recording = trace_subject(trace);
        instant_list times = breakdown_times(recording);
        level_steps steps = breakdown_steps(recording, LIVE);
        int64_t sums[TRACKED_SITES] = { 0 };
        size_t next = 0;
        ARRAY_EACH (time, times) {
            for (; next < steps.count && steps.items[next].time <= *time; next++)
                sums[steps.items[next].site] += steps.items[next].amount;
            struct levels truth = levels_after(recording->logs.items[0], *time, NULL);
            assert_memory_equal(sums, truth.of_site, sizeof sums);
        }
        ARRAY_FREE(times);
        ARRAY_FREE(steps);
        trace_free(trace);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(series_agree_with_the_levels_at_each_instant),
        cmocka_unit_test(steps_add_up_to_each_breakdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
