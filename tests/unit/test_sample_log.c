#include "support/random.h"
#include "support/test.h"

#include "model/logs/sample_log.h"

enum {
    SITES = 3,
    ORIGIN = 1000,
    DURATION = 60,
};

/* Returns a trace of random samples and intervals, and what each site cost at each instant. */
static struct trace *trace_at_random(struct random *random, int64_t truth[SITES][DURATION])
{
    struct builder *builder = builder_new("random", NULL);
    metric_id metric = builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);
    for (track_id track = 0; track < SITES; track++)
        builder_site(
            builder,
            (struct site){ EMPTY_STACK, builder_add_track(builder, (struct track){ 0 }), NO_ID });

    struct sample_log *log = sample_log_new(builder);
    for (int count = 0; count < 20; count++) {
        site_id site = random_below(random, SITES);
        instant from = random_below(random, DURATION);
        instant length =
            random_one_in(random, 2) ? 0 : random_below(random, (size_t)(DURATION - from));
        int64_t rate = (int64_t)random_below(random, 5) - 1;
        for (instant time = from; time < from + MAX(length, 1); time++)
            truth[site][time] += rate;
        sample_log_add(log, builder,
                       (struct activity){ site, metric, ORIGIN + from, ORIGIN + from + length,
                                          rate * MAX(length, 1) });
    }
    sample_log_finish(log, builder, ORIGIN);

    struct error error;
    return builder_finish(builder, &error);
}

static int64_t sum_between(const int64_t *by_instant, instant from, instant to)
{
    int64_t sum = 0;
    for (; from < to; from++)
        sum += by_instant[from];
    return sum;
}

TEST(ranges_and_series_agree_with_a_count_by_instant)
{
    static const uint32_t own_groups[SITES] = { 0, 1, 2 };
    struct random random = { 9 };
    for (int round = 0; round < 300; round++) {
        int64_t truth[SITES][DURATION] = { 0 };
        struct trace *trace = trace_at_random(&random, truth);
        const struct event_log *log = trace->recordings.items[0].logs.items[0];
        struct time_range range = { .from = random_below(&random, DURATION) };
        range.to = range.from + 1 + random_below(&random, (size_t)(DURATION - range.from));

        int64_t costs[SITES] = { 0 };
        int64_t values[7 * SITES] = { 0 };
        struct series_request request = { .range = range,
                                          .bucket_count = 7,
                                          .group_of_site = own_groups,
                                          .group_count = SITES,
                                          .values = values };
        assert_true(log->ops->add_costs(log, range, (int64_t *[]){ costs }, NULL));
        assert_true(log->ops->add_series(log, &request, NULL));

        for (site_id site = 0; site < SITES; site++) {
            assert_equal(trace->metrics.items[0].costs.items[site],
                         sum_between(truth[site], 0, DURATION));
            assert_equal(costs[site], sum_between(truth[site], range.from, range.to));
            for (size_t bucket = 0; bucket < 7; bucket++)
                assert_equal(values[bucket * SITES + site],
                             sum_between(truth[site], bucket_start(range, 7, bucket),
                                         bucket_start(range, 7, bucket + 1)));
        }
        trace_free(trace);
    }
}

static void expect_next(void *context, const struct activity *activity)
{
    const struct activity **next = context;
    assert_memory_equal(activity, (*next)++, sizeof *activity);
}

TEST(entries_of_every_magnitude_come_back_as_they_went_in)
{
    enum {
        COUNT = 30000
    };
    struct builder *builder = builder_new("large", NULL);
    metric_id metric = builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);
    for (int site = 0; site < COUNT; site++)
        builder_add_site(builder, (struct site){ EMPTY_STACK, 0, NO_ID });

    struct sample_log *log = sample_log_new(builder);
    struct activity *entries = NEW_ARRAY(struct activity, COUNT);
    for (int i = 0; i < COUNT; i++) {
        instant from = INT64_C(1) << (i * 7 % 61);
        entries[i] = (struct activity){ (site_id)(i * 7919 % COUNT), metric, from, from + i % 3 * i,
                                        (i % 2 ? 1 : -1) * (INT64_C(1) << i % 47) };
        sample_log_add(log, builder, entries[i]);
    }
    sample_log_finish(log, builder, 0);

    const struct event_log *finished = builder_recording(builder)->logs.items[0];
    const struct activity *next = entries;
    assert_true(finished->ops->visit_activity(finished, WHOLE_RUN, expect_next, &next, NULL));
    assert_equal(next - entries, COUNT);
    free(entries);
    builder_abandon(builder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_of_every_magnitude_come_back_as_they_went_in),
        cmocka_unit_test(ranges_and_series_agree_with_a_count_by_instant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
