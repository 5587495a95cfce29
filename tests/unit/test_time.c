/* Ranges through the analysis, against a replay of the plain events. */
#include "analysis/time/time_range.h"
#include "analysis/time/timeline.h"
#include "analysis/tree/path.h"
#include "readers/load.h"
#include "support/files.h"
#include "support/folded.h"
#include "support/random.h"
#include "support/test.h"

enum {
    FUNCTIONS = 4,
    KINDS = 12,
    EVENTS = 3000,
};

enum {
    LIVE,
    PEAK,
    CALLS,
    ALLOCATED,
    METRICS
};

static const char *const metric_names[METRICS] = { "leaked", "peak", "allocations", "allocated" };

struct event {
    instant time;
    unsigned function;
    int64_t change;
};

struct run {
    struct event events[EVENTS];
    struct result *result;
};

static void write_definitions(FILE *out)
{
    fputs("v 10400 2\nX app\nI 1000 1000\ns app\n", out);
    for (unsigned i = 0; i < FUNCTIONS; i++)
        fprintf(out, "s f%u\ni %x 1 %x\nt %x 0\n", i, 100 + i, i + 2, i + 1);
    for (unsigned kind = 0; kind < KINDS; kind++)
        fprintf(out, "a %x %x\n", kind + 1, kind % FUNCTIONS + 1);
}

static void record_at_random(struct run *run, struct random *random)
{
    FILE *out = fopen("trace", "w");
    assert_non_null(out);
    write_definitions(out);

    unsigned live[KINDS] = { 0 };
    unsigned clock = 0;
    for (struct event *event = run->events; event != run->events + EVENTS; event++) {
        if (random_one_in(random, 10))
            fprintf(out, "c %x\n", clock += 1 + random_below(random, 20));
        unsigned kind = random_below(random, KINDS);
        bool frees = live[kind] > 0 && random_one_in(random, 2);
        live[kind] = frees ? live[kind] - 1 : live[kind] + 1;
        fprintf(out, "%c %x\n", frees ? '-' : '+', kind);
        *event = (struct event){ clock * NANOSECONDS_PER_MILLISECOND, kind % FUNCTIONS,
                                 (frees ? -1 : 1) * (int64_t)(kind + 1) };
    }
    fprintf(out, "# strings: %d\n# ips: %d\n", FUNCTIONS + 1, FUNCTIONS);
    fclose(out);

    struct error error;
    run->result = result_of_trace(memory_require(trace_load("trace", NULL, &error)));
}

/* Returns the first instant at which the range is highest. */
static instant naive_costs(const struct run *run, struct time_range range,
                           int64_t costs[METRICS][FUNCTIONS])
{
    int64_t live = 0;
    int64_t highest = 0;
    instant peak = range.from;
    for (const struct event *event = run->events; event != run->events + EVENTS; event++) {
        if (event->time < range.from || event->time >= range.to)
            continue;
        costs[LIVE][event->function] += event->change;
        costs[CALLS][event->function] += event->change > 0;
        costs[ALLOCATED][event->function] += MAX(event->change, 0);
        live += event->change;
        if (live > highest) {
            highest = live;
            peak = event->time;
            memcpy(costs[PEAK], costs[LIVE], sizeof costs[PEAK]);
        }
    }
    return peak;
}

static void check_range(const struct run *run, struct time_range range)
{
    struct result *result = run->result;
    struct query query = { .time = time_range_format(result->trace, range) };
    struct error error;
    assert_true(replace_result(result, &query, &error));
    assert_true(time_ranges_equal(result->range, range));
    query_free(&query);

    int64_t expected[METRICS][FUNCTIONS] = { 0 };
    naive_costs(run, range, expected);
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        const char name[] = { 'f', (char)('0' + function), '\0' };
        node_id node = path_parse(result->tree, name, &error);
        for (size_t metric = 0; metric < METRICS; metric++) {
            metric_id id = trace_find_metric(result->trace, metric_names[metric]);
            assert_equal(tree_weight(result->tree, result_weights(result, id), node).total,
                         expected[metric][function]);
        }
    }
}

TEST(random_ranges_match_a_naive_replay)
{
    static struct run run;
    struct random random = { 3 };
    for (int trace = 0; trace < 5; trace++) {
        record_at_random(&run, &random);
        instant duration = trace_duration(run.result->trace);
        for (int i = 0; i < 100; i++) {
            /* On an event's instant or just after it, where an end that is off by one shows. */
            instant one = RANDOM_PICK(&random, run.events).time + random_below(&random, 2);
            instant other = RANDOM_PICK(&random, run.events).time + random_below(&random, 2);
            one = random_one_in(&random, 8) ? 0 : one;
            other = random_one_in(&random, 8) ? duration : other;
            if (one != other)
                check_range(&run, (struct time_range){ MIN(one, other), MAX(one, other) });
        }
        result_free(run.result);
    }
}

TEST(the_peak_is_found_to_the_instant_and_bands_add_up_to_the_whole)
{
    static struct run run;
    struct random random = { 4 };
    record_at_random(&run, &random);
    struct time_range all = time_whole_run(run.result->trace);
    check_range(&run, all);

    int64_t costs[METRICS][FUNCTIONS] = { 0 };
    struct timeline_peak peak;
    assert_true(timeline_find_peak(run.result, ROOT_NODE, 7, &peak, NULL));
    assert_equal(peak.range.from, naive_costs(&run, all, costs));

    struct timeline stacked = { .range = all, .bucket_count = 7 };
    struct timeline whole = stacked;
    assert_true(timeline_of_contributors(&stacked, run.result, NULL));
    assert_true(timeline_of_node(&whole, run.result, ROOT_NODE, NULL));
    assert_equal(stacked.band_count, FUNCTIONS + 1);
    for (size_t i = 0; i < whole.bucket_count; i++)
        assert_equal(stacked.buckets[i].total, whole.buckets[i].total);
    timeline_free(&stacked);
    timeline_free(&whole);
    result_free(run.result);
}

TEST(a_range_on_a_metric_without_times_is_refused_by_name)
{
    struct result *result = result_from_folded("main 5\n");
    struct query query = { .time = string_copy("1..2") };
    struct error error;
    assert_false(replace_result(result, &query, &error));
    assert_contains(error.message, result->trace->metrics.items[0].name);
    query_free(&query);
    result_free(result);
}

static int64_t parsed(const char *unit_name, int decimals, const char *text)
{
    struct unit unit = unit_named(unit_name, decimals);
    int64_t amount;
    return parse_amount(&unit, span_of(text), &amount) ? amount : -1;
}

TEST(amounts_are_read_in_the_unit_of_their_axis)
{
    assert_equal(parsed("nanoseconds", 0, "1.5h"), 5400 * NANOSECONDS_PER_SECOND);
    assert_equal(parsed("nanoseconds", 0, "0.0000000001"), 1);
    assert_equal(parsed("milliseconds", 2, "0.7"), 70000);
    assert_equal(parsed("instructions", 0, "2.5M"), 2500000);
    assert_equal(parsed("instructions", 0, "2s"), -1);
    assert_equal(parsed("bytes", 0, "1.5 kB"), 1500);
    assert_equal(parsed("bytes", 0, "99999999999T"), INT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_ranges_match_a_naive_replay),
        cmocka_unit_test(the_peak_is_found_to_the_instant_and_bands_add_up_to_the_whole),
        cmocka_unit_test(a_range_on_a_metric_without_times_is_refused_by_name),
        cmocka_unit_test(amounts_are_read_in_the_unit_of_their_axis),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
