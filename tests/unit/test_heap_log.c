/* The compressed log of allocations, against a replay of the plain events. */
#include "model/logs/heap/storage.h"
#include "model/logs/level_changes.h"
#include "support/random.h"
#include "support/test.h"

enum {
    LIVE,
    PEAK,
    ALLOCATIONS,
    TEMPORARY,
    ALLOCATED,
    METRICS,
};

enum {
    SITES = 5,
    KINDS = 40,
    GROUPS = 2,
    MOST_BUCKETS = 6,
    TICK = 10,
};

struct event {
    instant time;
    kind_id kind;
    enum heap_event type;
};

struct run {
    ARRAY(struct event) events;
    bool is_busy; /* few ticks, and one kind with more events than 16 bits can count */
    instant duration;
    struct trace *trace;
    const struct event_log *log;
};

static site_id site_of(const struct event *event)
{
    return event->kind % SITES;
}

/* Small sizes make ties for the peak common. */
static int64_t size_of(kind_id kind)
{
    return kind % 4;
}

static int64_t cost_of(const struct event *event, metric_id metric)
{
    bool allocates = event->type == HEAP_ALLOCATE;
    if (metric == LIVE || metric == PEAK)
        return allocates ? size_of(event->kind) : -size_of(event->kind);
    if (metric == TEMPORARY)
        return event->type == HEAP_FREE_TEMPORARY;
    return metric == ALLOCATIONS ? allocates : allocates * size_of(event->kind);
}

/* Writes exactly this many words. Kinds are defined all along the way. */
static void write_events(struct run *run, struct heap_writer *writer, struct random *random,
                         size_t words)
{
    static const enum heap_event types[] = { HEAP_ALLOCATE, HEAP_ALLOCATE, HEAP_FREE,
                                             HEAP_FREE_TEMPORARY };
    kind_id first_kind = writer->kind_count;
    for (size_t word = 0; word < words; word++) {
        if (writer->kind_count <= first_kind + word * KINDS / words)
            heap_writer_add_kind(writer, writer->kind_count % SITES, size_of(writer->kind_count));
        if (random_one_in(random, run->is_busy ? 2000 : 8)) {
            heap_writer_set_time(writer,
                                 writer->now + (instant)TICK * (1 + random_below(random, 3)));
            continue;
        }
        struct event event = { writer->now, random_below(random, writer->kind_count), 0 };
        if (run->is_busy && !random_one_in(random, 4))
            event.kind = MIN(1, writer->kind_count - 1);
        event.type = RANDOM_PICK(random, types);
        heap_writer_add(writer, event.kind, event.type);
        ARRAY_PUSH(run->events, event);
    }
    run->duration = writer->now + TICK;
}

static const struct heap_metrics metrics = { LIVE, PEAK, ALLOCATIONS, TEMPORARY, ALLOCATED };

static struct builder *start_building(void)
{
    struct builder *builder = builder_new("run", NULL);
    builder_add_track(builder, (struct track){ 0 });
    for (site_id site = 0; site < SITES; site++)
        builder_add_site(builder, (struct site){ .type = NO_ID });
    for (metric_id metric = 0; metric < METRICS; metric++)
        builder_add_metric(builder, "metric", UNIT_COUNT, METRIC_SUM);
    return builder;
}

static void finish_building(struct run *run, struct builder *builder)
{
    struct error error;
    run->trace = memory_require(builder_finish(builder, &error));
    run->log = run->trace->recordings.items[0].logs.items[0];
}

static struct run run_at_random(struct random *random, size_t words, bool is_busy)
{
    struct builder *builder = start_building();
    struct run run = { .is_busy = is_busy };
    struct heap_writer writer;
    heap_writer_init(&writer, TICK);
    write_events(&run, &writer, random, words);
    heap_writer_finish(&writer, metrics, builder);
    finish_building(&run, builder);
    return run;
}

static void naive_costs(const struct run *run, struct time_range range,
                        int64_t costs[METRICS][SITES])
{
    int64_t live = 0;
    int64_t highest = 0;
    ARRAY_EACH (event, run->events) {
        if (event->time < range.from || event->time >= range.to)
            continue;
        for (metric_id metric = 0; metric < METRICS; metric++)
            if (metric != PEAK)
                costs[metric][site_of(event)] += cost_of(event, metric);

        live += cost_of(event, LIVE);
        if (live > highest) {
            highest = live;
            memcpy(costs[PEAK], costs[LIVE], sizeof costs[PEAK]);
        }
    }
}

static void check_whole_run(const struct run *run)
{
    int64_t expected[METRICS][SITES] = { 0 };
    naive_costs(run, WHOLE_RUN, expected);
    for (metric_id metric = 0; metric < METRICS; metric++)
        assert_memory_equal(run->trace->metrics.items[metric].costs.items, expected[metric],
                            sizeof expected[metric]);
}

static void check_costs(const struct run *run, struct time_range range)
{
    int64_t expected[METRICS][SITES] = { 0 };
    int64_t actual[METRICS][SITES] = { 0 };
    int64_t *const columns[METRICS] = { actual[0], actual[1], actual[2], actual[3], actual[4] };
    naive_costs(run, range, expected);
    assert_true(run->log->ops->add_costs(run->log, range, columns, NULL));
    assert_memory_equal(actual, expected, sizeof expected);
}

/* Adds an event to its group's value, if it has a group, and returns what was added. */
static int64_t add_event(const struct series_request *request, const struct event *event,
                         int64_t *values)
{
    uint32_t group = request->group_of_site ? request->group_of_site[site_of(event)] : 0;
    if (group == NO_ID)
        return 0;
    values[group] += cost_of(event, request->metric);
    return cost_of(event, request->metric);
}

static void naive_series(const struct run *run, const struct series_request *request,
                         int64_t values[MOST_BUCKETS][GROUPS])
{
    const struct event *events = run->events.items;
    int64_t levels[GROUPS] = { 0 };
    size_t next = 0;
    for (; next < run->events.count && events[next].time < request->range.from; next++)
        add_event(request, &events[next], levels);

    for (size_t bucket = 0; bucket < request->bucket_count; bucket++) {
        instant end = bucket_start(request->range, request->bucket_count, bucket + 1);
        bool is_level = request->metric == LIVE || request->metric == PEAK;
        int64_t above_highest = 0;
        if (is_level)
            memcpy(values[bucket], levels, sizeof levels);

        for (; next < run->events.count && events[next].time < end; next++) {
            above_highest += add_event(request, &events[next], is_level ? levels : values[bucket]);
            if (is_level && above_highest > 0) {
                above_highest = 0;
                memcpy(values[bucket], levels, sizeof levels);
            }
        }
    }
}

static void check_series(const struct run *run, struct time_range range, struct random *random)
{
    static const uint32_t group_of_site[SITES] = { 0, 1, NO_ID, 1, 0 };
    int64_t expected[MOST_BUCKETS][GROUPS] = { 0 };
    int64_t actual[MOST_BUCKETS * GROUPS] = { 0 };
    struct series_request request = { .range = range, .group_count = GROUPS, .values = actual };
    request.metric = random_below(random, METRICS);
    request.bucket_count = 1 + random_below(random, MOST_BUCKETS);
    request.group_of_site = random_one_in(random, 2) ? group_of_site : NULL;

    naive_series(run, &request, expected);
    assert_true(run->log->ops->add_series(run->log, &request, NULL));
    assert_memory_equal(actual, expected, sizeof expected);
}

/* A single group has a path of its own, which remembers fewer groups than are asked for here. */
static void check_levels(const struct run *run, struct time_range range, struct random *random)
{
    uint32_t group_of_site[SITES] = { 0 };
    for (site_id site = 1; site < SITES; site++)
        group_of_site[site] = random_one_in(random, 2) ? NO_ID : 0;
    int64_t expected[MOST_BUCKETS][GROUPS] = { 0 };
    int64_t actual[MOST_BUCKETS] = { 0 };
    struct series_request request = { .metric = LIVE, .range = range, .values = actual };
    request.group_count = 1;
    request.bucket_count = 1 + random_below(random, MOST_BUCKETS);
    request.group_of_site = random_one_in(random, 4) ? NULL : group_of_site;

    naive_series(run, &request, expected);
    if (random_one_in(random, 4))
        assert_false(
            run->log->ops->add_series(run->log, &request, &(struct progress){ .cancelled = true }));
    for (int64_t times = 1; times <= 2; times++) {
        assert_true(run->log->ops->add_series(run->log, &request, NULL));
        for (size_t bucket = 0; bucket < MOST_BUCKETS; bucket++)
            assert_equal(actual[bucket], times * expected[bucket][0]);
    }
}

static void check_extremes(const struct run *run, struct time_range range, struct random *random)
{
    static const uint32_t group_of_site[SITES] = { 0, 1, NO_ID, 1, 0 };
    int64_t lowest[MOST_BUCKETS][GROUPS] = { 0 };
    int64_t highest[MOST_BUCKETS][GROUPS] = { 0 };
    struct series_request request = { .metric = LIVE,
                                      .range = range,
                                      .group_count = GROUPS,
                                      .group_of_site = group_of_site,
                                      .values = highest[0],
                                      .lowest = lowest[0] };
    request.bucket_count = 1 + random_below(random, MOST_BUCKETS);
    assert_true(run->log->ops->add_series(run->log, &request, NULL));

    const struct event *events = run->events.items;
    int64_t levels[GROUPS] = { 0 };
    size_t next = 0;
    for (; next < run->events.count && events[next].time < range.from; next++)
        add_event(&request, &events[next], levels);
    for (size_t bucket = 0; bucket < request.bucket_count; bucket++) {
        instant end = bucket_start(range, request.bucket_count, bucket + 1);
        int64_t low[GROUPS] = { levels[0], levels[1] };
        int64_t high[GROUPS] = { levels[0], levels[1] };
        for (; next < run->events.count && events[next].time < end; next++) {
            add_event(&request, &events[next], levels);
            const struct event *later = &events[next + 1];
            bool is_refilled =
                next + 1 < run->events.count && later->time == events[next].time &&
                later->type == HEAP_ALLOCATE &&
                (later->kind == events[next].kind ||
                 size_of(later->kind) != size_of(events[next].kind)) &&
                group_of_site[site_of(later)] == group_of_site[site_of(&events[next])];
            for (size_t group = 0; group < GROUPS; group++) {
                low[group] = is_refilled ? low[group] : MIN(low[group], levels[group]);
                high[group] = MAX(high[group], levels[group]);
            }
        }
        assert_memory_equal(lowest[bucket], low, sizeof low);
        assert_memory_equal(highest[bucket], high, sizeof high);
    }
}

static void check_level_changes(const struct run *run, struct time_range range)
{
    static const uint32_t group_of_site[SITES] = { 0, 1, 1, 1, 0 };
    struct series_request request = { .metric = LIVE,
                                      .range = range,
                                      .bucket_count = MOST_BUCKETS,
                                      .group_of_site = group_of_site,
                                      .group_count = GROUPS };
    int64_t expected[MOST_BUCKETS][GROUPS] = { 0 };
    naive_series(run, &request, expected);

    int64_t actual[MOST_BUCKETS][GROUPS] = { 0 };
    struct level_changes changes = { 0 };
    assert_true(run->log->ops->list_level_changes(run->log, range, MOST_BUCKETS, &changes, NULL));
    ARRAY_EACH (listed, changes.runs)
        for (size_t bucket = listed->bucket; bucket < MOST_BUCKETS; bucket++)
            level_changes_apply(&changes, listed, group_of_site, actual[bucket]);
    assert_memory_equal(actual, expected, sizeof expected);
    level_changes_free(&changes);
}

TEST(level_changes_add_up_to_any_amount)
{
    struct random random = { 5 };
    for (int i = 0; i < 1000; i++) {
        int64_t amount = (COST_LIMIT >> random_below(&random, 63)) - random_below(&random, 3) + 1;
        amount = MIN(amount, COST_LIMIT) * (i % 2 ? -1 : 1);
        struct level_changes changes = { 0 };
        level_changes_start_run(&changes, 0);
        level_changes_add(&changes, 2, amount);
        level_changes_add(&changes, 0, -amount);
        level_changes_add(&changes, 1, amount);

        int64_t levels[2] = { 0 };
        level_changes_apply(&changes, changes.runs.items, (uint32_t[]){ 0, NO_ID, 1 }, levels);
        assert_equal(levels[0], -amount);
        assert_equal(levels[1], amount);
        level_changes_free(&changes);
    }
}

static void check_run(struct random *random, size_t words, bool is_busy, int range_count)
{
    struct run run = run_at_random(random, words, is_busy);
    check_whole_run(&run);
    for (int i = 0; i < range_count; i++) {
        /* The first range is the whole run; others may pass its end. */
        struct time_range range = { 0, run.duration };
        if (i > 0) {
            range.from = random_below(random, (size_t)run.duration * 3 / 4);
            range.to = range.from + 1 + random_below(random, (size_t)run.duration);
        }
        check_costs(&run, range);
        check_series(&run, range, random);
        check_levels(&run, range, random);
        check_extremes(&run, range, random);
        check_level_changes(&run, range);
    }
    trace_free(run.trace);
    ARRAY_FREE(run.events);
}

TEST(short_runs_agree_with_a_replay)
{
    struct random random = { 1 };
    for (size_t words = 0; words < 100; words++)
        check_run(&random, words, false, 10);
}

TEST(runs_that_end_around_a_chunk_agree)
{
    struct random random = { 2 };
    for (size_t words = 2 * CHUNK_WORDS - 1; words <= 2 * CHUNK_WORDS + 1; words++)
        check_run(&random, words, false, 20);
}

TEST(a_run_with_checkpoints_agrees)
{
    struct random random = { 3 };
    check_run(&random, (size_t)100 * CHUNK_WORDS, false, 5);
}

TEST(a_busy_run_agrees)
{
    struct random random = { 6 };
    check_run(&random, (size_t)12 * CHUNK_WORDS, true, 6);
}

TEST(snapshots_and_their_final_log_chart_their_own_events)
{
    struct random random = { 7 };
    struct builder *builder = start_building();
    struct heap_writer writer;
    heap_writer_init(&writer, TICK);

    struct run runs[4] = { { .is_busy = true } };
    for (size_t last = 0; last < COUNT_OF(runs); last++) {
        struct run *run = &runs[last];
        if (last > 0) {
            *run = run[-1];
            ARRAY_UNSHARE(run->events);
        }
        write_events(run, &writer, &random, CHUNK_WORDS * 2 / 3);
        struct builder *finished = last + 1 < COUNT_OF(runs) ? builder_fork(builder) : builder;
        if (finished == builder)
            heap_writer_finish(&writer, metrics, builder);
        else
            heap_writer_snapshot(&writer, metrics, finished);
        finish_building(run, finished);

        for (int round = 0; round < 16; round++) {
            const struct run *asked = &runs[random_below(&random, last + 1)];
            check_levels(asked, (struct time_range){ 0, asked->duration }, &random);
        }
    }
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        trace_free(runs[i].trace);
        ARRAY_FREE(runs[i].events);
    }
}

TEST(deltas_of_any_length_unpack_to_their_words)
{
    enum {
        MOST = 40
    };
    struct random random = { 8 };
    for (int round = 0; round < 500; round++) {
        uint32_t words[MOST + DELTA_GROUP] = { 0 };
        size_t count = random_below(&random, MOST + 1);
        for (size_t i = 0; i < count; i++)
            words[i] = (uint32_t)random_below(&random, 256) << random_below(&random, 25);

        char packed[DELTAS_BOUND(MOST)] = { 0 };
        size_t size = deltas_pack(words, count, packed);
        assert_true(size <= DELTAS_BOUND(count));

        /* A block of its own, so that the sanitizer sees a read past it. */
        char *kept = memory_copy(packed, size, 1);
        uint32_t unpacked[COUNT_OF(words)];
        deltas_unpack(kept, count, unpacked);
        assert_memory_equal(unpacked, words, count * sizeof *words);
        free(kept);
    }
}

TEST(each_instant_lies_in_its_bucket)
{
    struct random random = { 4 };
    for (int round = 0; round < 2000; round++) {
        struct time_range range = { .from = random_below(&random, 100) };
        instant length = (instant)(1 + random_below(&random, 100)) << (round % 56);
        range.to = range.from + length;
        size_t count = 1 + random_below(&random, 200);
        instant time = range.from + length / 100 * random_below(&random, 100);

        size_t bucket = bucket_of(range, count, time);
        assert_true(bucket_start(range, count, bucket) <= time);
        assert_true(time < bucket_start(range, count, bucket + 1));
        assert_equal(bucket_start(range, count, count), range.to);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_changes_add_up_to_any_amount),
        cmocka_unit_test(short_runs_agree_with_a_replay),
        cmocka_unit_test(runs_that_end_around_a_chunk_agree),
        cmocka_unit_test(a_run_with_checkpoints_agrees),
        cmocka_unit_test(a_busy_run_agrees),
        cmocka_unit_test(snapshots_and_their_final_log_chart_their_own_events),
        cmocka_unit_test(deltas_of_any_length_unpack_to_their_words),
        cmocka_unit_test(each_instant_lies_in_its_bucket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
