#include "support/files.h"
#include "support/random.h"
#include "support/test.h"

#include "analysis/engine/feed.h"
#include "base/thread.h"
#include "io/input.h"
#include "io/packing.h"
#include "model/logs/level_changes.h"
#include "readers/load.h"

#include "../../src/readers/counters/growing.h"
#include "../../src/readers/snapshots.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CUTS = 5,
    PATIENCE_MILLISECONDS = 30 * 1000,
    BUCKETS = 7,
};

#define HEADER                                                                                     \
    "v 10400 3\nX app --password=hunter2\nI 1000 1000\ns 3 app\ns 1 f\ni 1 1 2\nt 1 0\na 8 1\n"
#define CLOSING "# strings: 2\n# ips: 1\n"

static void write_heaptrack(struct random *random, FILE *out)
{
    fputs(HEADER, out);
    for (unsigned step = 1, kinds = 1; step < 150 * 1000; step++) {
        if (step % 3000 == 0) {
            kinds++;
            fprintf(out, "t 1 %x\na %x %x\n", random_below(random, kinds), random_below(random, 99),
                    kinds);
        }
        if (step % 500 == 0)
            fprintf(out, "c %x\nR %x\n", step, random_below(random, 999));
        unsigned kind = random_below(random, kinds);
        fprintf(out, random_one_in(random, 50) ? "+ %x\n" : "+ %x\n- %x\n", kind, kind);

        /* A peak that the rest stays below. */
        if (step == 70 * 1000) {
            fprintf(out, "t 1 0\na ffffff 1\n+ %x\n- %x\n", kinds, kinds);
            kinds++;
        }
    }
    fputs(CLOSING, out);
}

static void write_perf(struct random *random, FILE *out)
{
    for (int sample = 0; sample < 6000; sample++) {
        fprintf(out, "app %u 7.%06d: %u cycles:\n", 10 + random_below(random, 3), sample * 9,
                1 + random_below(random, 1 << 30));
        for (unsigned depth = 1 + random_below(random, 2); depth > 0; depth--)
            fprintf(out, "\t 4%x f%u+0x1 (/app)\n", depth, random_below(random, 20));
        fputc('\n', out);
    }
}

static void write_folded(struct random *random, FILE *out)
{
    for (int line = 0; line < 3000; line++)
        fprintf(out, "main;f%u;g%u %u\n", random_below(random, 30), random_below(random, 30),
                random_below(random, 1000));
}

static uint64_t mix_log(uint64_t hash, const struct trace *trace, const struct event_log *log)
{
    instant end = trace_duration(trace);
    size_t sites = trace->sites.count;
    int64_t *all = NEW_ARRAY(int64_t, trace->metrics.count * sites);
    int64_t **costs = NEW_ARRAY(int64_t *, trace->metrics.count);
    for (size_t i = 0; i < trace->metrics.count; i++)
        costs[i] = all + i * sites;
    log->ops->add_costs(log, (struct time_range){ end / 3, end }, costs, NULL);
    hash = hash_mix(hash, hash_bytes(all, trace->metrics.count * sites * sizeof *all));
    free(all);
    free(costs);

    int64_t values[BUCKETS] = { 0 };
    struct series_request request = {
        .range = { 0, end }, .bucket_count = BUCKETS, .group_count = 1, .values = values
    };
    log->ops->add_series(log, &request, NULL);
    return hash_mix(hash, hash_bytes(values, sizeof values));
}

#define MIX_ARRAY(hash, array)                                                                     \
    ((array).count == 0                                                                            \
         ? (hash)                                                                                  \
         : hash_mix(hash, hash_bytes((array).items, (array).count * sizeof *(array).items)))

/* Of the tables and of what the logs answer, but not of the warnings. */
static uint64_t digest(const struct trace *trace)
{
    uint64_t hash = MIX_ARRAY((uint64_t)trace_duration(trace), trace->strings.bytes);
    hash = MIX_ARRAY(hash, trace->frames);
    hash = MIX_ARRAY(hash, trace->stacks);
    hash = MIX_ARRAY(hash, trace->sites);
    ARRAY_EACH (metric, trace->metrics)
        hash = MIX_ARRAY(hash, metric->costs);
    ARRAY_EACH (counter, trace->counters)
        hash = MIX_ARRAY(hash, counter->runs);
    ARRAY_EACH (log, trace_subject(trace)->logs)
        hash = mix_log(hash, trace, *log);
    return hash;
}

static uint64_t digest_of_file(const char *path)
{
    struct error error;
    struct trace *trace = trace_load(path, NULL, &error);
    if (!trace)
        fail_msg("%s", error.message);
    uint64_t hash = digest(trace);
    trace_free(trace);
    return hash;
}

static uint64_t digest_of_whole_lines(const char *path)
{
    struct input input;
    struct error error;
    assert_true(input_open(&input, path, NULL, &error));
    input_peek(&input, SIZE_MAX);
    file_write("prefix", input_whole_lines(&input));
    input_close(&input);
    return digest_of_file("prefix");
}

static void append(const char *path, struct span bytes)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT, 0600);
    assert_equal(write(file, bytes.start, bytes.length), bytes.length);
    close(file);
}

static struct feed *open_query(struct query query, bool follows)
{
    struct feed *feed =
        feed_open(&query, (struct feed_options){ trace_load, trace_follow, .follows = follows });
    query_free(&query);
    return feed;
}

static struct query query_of(const char *path)
{
    struct query query = { 0 };
    string_list_add(&query.files, path);
    return query;
}

/* NULL once the feed has failed. */
static struct source *next_source(struct feed *feed)
{
    for (;;) {
        feed_ask(feed);
        struct pollfd bell = { .fd = feed_descriptor(feed), .events = POLLIN };
        assert_equal(poll(&bell, 1, PATIENCE_MILLISECONDS), 1);
        struct source *source = feed_take(feed);
        if (source || feed_status(feed).state > FEED_ENDED)
            return source;
    }
}

static struct source *last_source(struct feed *feed)
{
    struct source *source = next_source(feed);
    while (feed_status(feed).state == FEED_LIVE) {
        shared_release(source);
        source = next_source(feed);
    }
    return source;
}

static int64_t first_total(const struct source *source)
{
    int64_t total = 0;
    ARRAY_EACH (cost, source->trace->metrics.items[0].costs)
        total += *cost;
    return total;
}

/* A reader may be caught between two blocks, so earlier snapshots can come first. */
static struct source *await_total(struct feed *feed, int64_t total)
{
    for (struct source *source;; shared_release(source)) {
        assert_non_null(source = next_source(feed));
        if (first_total(source) == total)
            return source;
    }
}

struct growing {
    char path[8];
    char *bytes;
    size_t length;
    size_t written;
    struct feed *feed;
    struct source *snapshots[CUTS];
    uint64_t digests[CUTS];
};

/* Frames end anywhere in a line, and are small enough that each cut completes one. */
static void pack(struct growing *file, enum packing packing, char *text, struct random *random)
{
    FILE *out = open_memstream(&file->bytes, &file->length);
    for (struct span rest = span_of(text); rest.length > 0;) {
        size_t length = 1 + random_below(random, strlen(text) / CUTS / 8);
        length = MIN(length, rest.length);
        packing_write(packing, (struct span){ rest.start, length }, out);
        rest = span_skip(rest, length);
    }
    fclose(out);
    free(text);
}

static void grow_to(struct growing *file, size_t length)
{
    append(file->path, (struct span){ file->bytes + file->written, length - file->written });
    file->written = length;
}

static void check_snapshot(struct growing *file, size_t cut)
{
    struct source *source = NULL;
    do {
        shared_release(source);
        assert_non_null(source = next_source(file->feed));
        if (!trace_is_partial(source->trace))
            fail_msg("%s ended at cut %zu, as %s", file->path, cut,
                     trace_subject(source->trace)->format);
        assert_true(trace_subject(source->trace)->is_incomplete);
        assert_equal(source->trace->warnings.count, 0);
    } while (digest(source->trace) != file->digests[cut]);
    file->snapshots[cut] = source;
}

static void check_end(struct growing *file)
{
    struct source *source = last_source(file->feed);
    assert_equal(feed_status(file->feed).state, FEED_ENDED);
    assert_equal(digest(source->trace), digest_of_file(file->path));
    assert_false(trace_subject(source->trace)->is_incomplete);
    shared_release(source);
    feed_close(file->feed);

    /* They outlive the reader and the finished trace, whose chunks they share. */
    for (size_t cut = 0; cut < CUTS; cut++) {
        assert_equal(digest(file->snapshots[cut]->trace), file->digests[cut]);
        shared_release(file->snapshots[cut]);
    }
    free(file->bytes);
}

TEST(snapshots_equal_plain_loads_of_random_prefixes)
{
    void (*const writers[])(struct random *, FILE *) = { write_heaptrack, write_perf,
                                                         write_folded };
    struct random random = { 14 };
    struct growing files[3 * 3] = { 0 };
    struct growing *end = files + COUNT_OF(files);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct text_stream text;
        writers[i / 3](&random, text_stream_open(&text));
        pack(&files[i], (enum packing)(i % 3), text_stream_close(&text), &random);
        snprintf(files[i].path, sizeof files[i].path, "file%zu", i);
        grow_to(&files[i], i % 4);
        files[i].feed = open_query(query_of(files[i].path), true);
    }

    for (size_t cut = 0; cut < CUTS; cut++) {
        for (struct growing *file = files; file != end; file++) {
            size_t step = file->length / (CUTS + 1);
            grow_to(file, step * (cut + 1) + random_below(&random, step / 2));
        }
        /* Asked all at once, the readers wait side by side. */
        for (struct growing *file = files; file != end; file++) {
            file->digests[cut] = digest_of_whole_lines(file->path);
            feed_ask(file->feed);
        }
        for (struct growing *file = files; file != end; file++)
            check_snapshot(file, cut);
    }
    for (struct growing *file = files; file != end; file++) {
        grow_to(file, file->length);
        if (file >= files + 3) /* heaptrack's closing comments end it by themselves */
            feed_stop_following(file->feed);
    }
    for (struct growing *file = files; file != end; file++)
        check_end(file);
}

TEST(a_slow_pipe_shows_its_first_lines_with_secrets_masked)
{
    assert_equal(mkfifo("pipe", 0600), 0);
    struct feed *feed = open_query(query_of("pipe"), false);
    assert_null(feed_take(feed));
    assert_equal(feed_status(feed).state, FEED_WAITING);

    int writer = open("pipe", O_WRONLY);
    append("pipe", span_of(HEADER "+ 0\nc 9\n+ "));
    struct source *source = await_total(feed, 8);
    assert_equal(feed_status(feed).state, FEED_LIVE);
    assert_equal(feed_status(feed).time, 10 * NANOSECONDS_PER_MILLISECOND);
    assert_null(strstr(trace_subject(source->trace)->command, "hunter2"));
    shared_release(source);

    append("pipe", span_of("0\n"));
    close(writer);
    source = last_source(feed);
    assert_equal(first_total(source), 16);
    assert_contains(source->trace->warnings.items[0], "cut off");
    shared_release(source);
    feed_close(feed);
}

TEST(a_silence_inside_a_zstd_frame_is_no_damage)
{
    struct growing file = { .path = "silent" };
    FILE *out = open_memstream(&file.bytes, &file.length);
    packing_write(PACKING_ZSTD, span_of(HEADER "+ 0\n" CLOSING), out);
    fclose(out);
    grow_to(&file, file.length / 2);
    struct feed *feed = open_query(query_of(file.path), true);
    poll(NULL, 0, 600);
    grow_to(&file, file.length);
    feed_stop_following(feed);

    struct source *source = last_source(feed);
    assert_non_null(source);
    assert_equal(first_total(source), 8);
    assert_equal(source->trace->warnings.count, 0);
    shared_release(source);
    feed_close(feed);
    free(file.bytes);
}

TEST(a_merge_grows_against_a_fixed_base_and_with_its_counters)
{
    file_write("base", span_of(HEADER "+ 0\n" CLOSING));
    file_write("one", span_of(HEADER "+ 0\n+ 0\n"));
    file_write("two", span_of(HEADER "+ 0\n"));
    file_write("counters", span_of("stackdive-counters 1\ncounter int count line queue\n0 0 5\n"));
    struct query query = query_of("one");
    string_list_add(&query.files, "two");
    string_list_add(&query.counter_files, "counters");
    query.base = string_copy("base");
    struct feed *feed = open_query(query, true);
    shared_release(await_total(feed, 16));

    append("counters", span_of("0 9000000000 6\n"));
    append("two", span_of("c 5\n+ 0\n"));
    struct source *source = await_total(feed, 24);
    assert_equal(trace_find_counter(source->trace, "queue")->runs.count, 2);
    ARRAY_EACH (warning, source->trace->warnings)
        assert_true(!strstr(*warning, "cut off") && !strstr(*warning, "before its counters"));

    /* The counters alone are news. */
    append("counters", span_of("0 9100000000 7\n"));
    while (trace_find_counter(source->trace, "queue")->runs.count < 3) {
        shared_release(source);
        source = await_total(feed, 24);
    }
    feed_close(feed);
    shared_release(source);
}

static void check_growing_counters(growing_counters *growing, const char *text, size_t length)
{
    file_write("counters", (struct span){ text, length });
    bool stands_alone;
    struct error error;
    struct trace *grown = growing_counters_read(growing, "counters", &stands_alone);
    struct trace *plain = trace_load("counters", NULL, &error);
    assert_non_null(grown);
    assert_equal(digest(grown), digest(plain));
    assert_equal(grown->counters.items[0].sample_count, plain->counters.items[0].sample_count);
    assert_equal(grown->warnings.count, plain->warnings.count);
    assert_equal(trace_subject(grown)->is_incomplete, trace_subject(plain)->is_incomplete);
    trace_free(grown);
    trace_free(plain);
}

TEST(growing_counters_equal_plain_loads)
{
    struct random random = { 5 };
    growing_counters growing = { 0 };
    char text[4096] = "stackdive-counters 1\ncounter int count line queue\n";

    /* The second recording is written over the first, and starts longer than that ended. */
    size_t header = strlen(text);
    for (int run = 0; run < 2; run++) {
        size_t end = header;
        for (int round = 1; round < 40 * (run + 1); round++) {
            if (!random_one_in(&random, 4))
                end += (size_t)sprintf(text + end, "0 %d %u\n", round, random_below(&random, 99));
            size_t last = (size_t)sprintf(text + end, "live %d %d\n", round, round);
            if (round > 60 * run)
                check_growing_counters(&growing, text, end + last - random_below(&random, 2) * 3);
        }
        check_growing_counters(&growing, text, end + (size_t)sprintf(text + end, "done 99 99\n"));
    }

    /* What is settled is not read again: a fault put there goes unseen, unlike a new one. */
    bool stands_alone;
    int file = open("counters", O_WRONLY);
    assert_equal(pwrite(file, "?", 1, (off_t)header), 1);
    close(file);
    struct trace *trace = growing_counters_read(&growing, "counters", &stands_alone);
    assert_non_null(trace);
    trace_free(trace);
    append("counters", span_of("?\n"));
    assert_null(growing_counters_read(&growing, "counters", &stands_alone));
    growing_counters_free(&growing);
}

static void shrink(void)
{
    assert_equal(truncate("trace", 20), 0);
}

static void rewrite(void)
{
    int file = open("trace", O_WRONLY);
    static const char longer[] = HEADER "c 1\n+ 0\n";
    assert_equal(write(file, longer, strlen(longer)), strlen(longer));
    close(file);
}

static void replace(void)
{
    file_write("other", span_of(HEADER));
    assert_equal(rename("other", "trace"), 0);
}

TEST(a_file_that_does_more_than_grow_is_reported)
{
    static const struct {
        void (*change)(void);
        const char *message;
    } cases[] = {
        { shrink, "trace: it shrank" },
        { rewrite, "trace: it was written anew" },
        { replace, "trace: it was replaced" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file_write("trace", span_of(HEADER "+ 0\n"));
        struct feed *feed = open_query(query_of("trace"), true);
        shared_release(await_total(feed, 8));
        cases[i].change();
        assert_null(last_source(feed));
        struct feed_status status = feed_status(feed);
        assert_equal(status.state, FEED_REPLACED);
        assert_contains(status.error.message, cases[i].message);
        feed_close(feed);
    }
}

TEST(other_formats_and_missing_files_are_not_waited_for)
{
    file_write("counters", span_of("stackdive-counters 1\ncounter int count line queue\n0 0 5\n"));
    struct feed *feed = open_query(query_of("counters"), true);
    shared_release(next_source(feed));
    assert_equal(feed_status(feed).state, FEED_ENDED);
    feed_close(feed);

    feed = open_query(query_of("missing"), true);
    assert_null(next_source(feed));
    assert_equal(feed_status(feed).state, FEED_FAILED);
    feed_close(feed);
}

/* A followed log has a checkpoint at each chunk, and the sparklines go by those. */
TEST(level_changes_by_checkpoints_equal_those_by_events)
{
    struct random random = { 3 };
    struct text_stream text;
    write_heaptrack(&random, text_stream_open(&text));
    char *whole = text_stream_close(&text);
    file_write("trace", span_of(HEADER "+ 0\n"));
    struct feed *feed = open_query(query_of("trace"), true);
    shared_release(await_total(feed, 8));
    append("trace", span_of(whole + strlen(HEADER)));
    feed_stop_following(feed);
    struct source *source = last_source(feed);

    const struct trace *trace = source->trace;
    const struct event_log *log = trace_subject(trace)->logs.items[0];
    int64_t *levels = NEW_ARRAY(int64_t, trace->sites.count);
    struct level_changes changes = { 0 };
    log->ops->list_level_changes(log, (struct time_range){ 0, trace_duration(trace) }, 1, &changes,
                                 NULL);
    uint32_t *own_group = NEW_ARRAY(uint32_t, trace->sites.count);
    for (site_id site = 0; site < trace->sites.count; site++)
        own_group[site] = site;
    level_changes_apply(&changes, changes.runs.items, own_group, levels);
    free(own_group);

    struct error error;
    struct trace *plain = trace_load("trace", NULL, &error);
    assert_memory_equal(levels,
                        plain->metrics.items[trace_metric_of_kind(plain, METRIC_PEAK)].costs.items,
                        trace->sites.count * sizeof *levels);
    trace_free(plain);
    level_changes_free(&changes);
    free(levels);
    free(whole);
    shared_release(source);
    feed_close(feed);
}

struct endless_file {
    struct trace_watcher watcher;
    struct trace *snapshot;
    int64_t allocations;
};

static void keep_snapshot(struct trace_watcher *watcher, struct trace *snapshot)
{
    ((struct endless_file *)watcher)->snapshot = snapshot;
}

static void *write_until_seen(void *argument)
{
    struct endless_file *file = argument;
    FILE *out = fopen("endless", "w");
    for (fputs(HEADER, out); file->watcher.is_asking; file->allocations++)
        fputs("+ 0\n", out);
    fputs(CLOSING, out);
    fclose(out);
    return NULL;
}

/* A pipe with an announced size stands for a file that is long enough on any machine. */
TEST(a_long_finished_file_gives_an_early_snapshot_and_then_all)
{
    assert_equal(mkfifo("endless", 0600), 0);
    struct endless_file file = { .watcher = { .is_early = true,
                                              .is_asking = true,
                                              .counter_files = &(string_list){ 0 },
                                              .receive = keep_snapshot } };
    struct progress progress = { .total = UINT64_C(1) << 50 };
    struct error error;
    pthread_t writer = thread_start(write_until_seen, &file);
    struct trace *whole = trace_follow("endless", &file.watcher, &progress, &error);
    pthread_join(writer, NULL);

    assert_true(trace_is_early(file.snapshot) && trace_is_partial(file.snapshot));
    assert_false(trace_is_early(whole) || trace_subject(whole)->is_incomplete);
    struct source *source = source_new(whole);
    assert_equal(first_total(source), 8 * file.allocations);
    shared_release(source);
    trace_free(file.snapshot);
}

TEST(a_file_on_standard_input_is_finished_and_a_pipe_there_is_not)
{
    struct feed_options options = { .gives_snapshots = trace_gives_snapshots };
    struct query query = query_of("-");
    int former_input = dup(STDIN_FILENO);
    file_write("lines", span_of(HEADER CLOSING));
    int file = open("lines", O_RDONLY);
    dup2(file, STDIN_FILENO);
    assert_false(feed_can_grow(&query, options));
    assert_true(feed_can_show_early(&query, options));
    assert_int_equal(lseek(STDIN_FILENO, 0, SEEK_CUR), 0);

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    dup2(ends[0], STDIN_FILENO);
    assert_true(feed_can_grow(&query, options));
    assert_false(feed_can_show_early(&query, options));

    dup2(former_input, STDIN_FILENO);
    close(former_input);
    close(file);
    close(ends[0]);
    close(ends[1]);
    query_free(&query);
}

TEST(only_finished_files_of_lines_without_a_base_show_early)
{
    struct feed_options options = { .gives_snapshots = trace_gives_snapshots };
    file_write("lines", span_of(HEADER CLOSING));
    file_write("json", span_of("{\"meta\": {\"version\": 27}, \"threads\": []}"));
    struct query query = query_of("lines");
    string_list_add(&query.files, "lines");
    assert_true(feed_can_show_early(&query, options));
    query.base = string_copy("lines");
    assert_false(feed_can_show_early(&query, options));
    string_replace(&query.base, NULL);
    string_list_add(&query.files, "json");
    assert_false(feed_can_show_early(&query, options));
    query_free(&query);
}

TEST(early_snapshots_are_for_long_waits_and_small_copies)
{
    const int64_t second = NANOSECONDS_PER_SECOND;
    assert_true(early_snapshot_pays(true, 0.5, second, 9000000));
    assert_false(early_snapshot_pays(true, 0.5, second / 10, 10));
    assert_false(early_snapshot_pays(true, 1, 9 * second, 10));
    assert_true(early_snapshot_pays(false, 0.5, second, 10));
    assert_true(early_snapshot_pays(false, 0.01, second, 9000000));
    assert_false(early_snapshot_pays(false, 0.5, second, 9000000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_finished_file_gives_an_early_snapshot_and_then_all),
        cmocka_unit_test(a_file_on_standard_input_is_finished_and_a_pipe_there_is_not),
        cmocka_unit_test(only_finished_files_of_lines_without_a_base_show_early),
        cmocka_unit_test(early_snapshots_are_for_long_waits_and_small_copies),
        cmocka_unit_test(snapshots_equal_plain_loads_of_random_prefixes),
        cmocka_unit_test(a_slow_pipe_shows_its_first_lines_with_secrets_masked),
        cmocka_unit_test(a_silence_inside_a_zstd_frame_is_no_damage),
        cmocka_unit_test(a_merge_grows_against_a_fixed_base_and_with_its_counters),
        cmocka_unit_test(growing_counters_equal_plain_loads),
        cmocka_unit_test(a_file_that_does_more_than_grow_is_reported),
        cmocka_unit_test(other_formats_and_missing_files_are_not_waited_for),
        cmocka_unit_test(level_changes_by_checkpoints_equal_those_by_events),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
