/* Patterns for processes and threads, and the way from a set of tracks back to them. */
#include "model/building/builder.h"
#include "query/track_filter.h"
#include "support/random.h"
#include "support/test.h"

#include <inttypes.h>

enum {
    RANKS = 27,
    THREADS = 5,
    TRACKS = RANKS * THREADS,
};

/* A regular grid or, given a random source, numbers that repeat and may be negative. */
static struct trace *cluster(struct random *random)
{
    struct builder *builder = builder_new("cluster", NULL);
    builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);
    uint32_t variety = random ? 2 + random_below(random, 200) : 0;
    for (int i = 0; i < TRACKS; i++) {
        struct track track = { i / THREADS, i % THREADS,
                               builder_string(builder, span_of(i % THREADS ? "worker" : "main")) };
        if (random) {
            track.process = random_below(random, variety);
            track.thread = (int64_t)random_below(random, variety) - random_one_in(random, 50);
        }
        builder_add_track(builder, track);
    }
    struct error error;
    struct trace *trace = builder_finish(builder, &error);
    assert_non_null(trace);
    return trace;
}

static size_t count_flags(const bool *flags)
{
    size_t count = 0;
    for (size_t i = 0; i < TRACKS; i++)
        count += flags[i];
    return count;
}

static char *first_names(const struct trace *trace, const bool *marks, size_t limit)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (size_t i = 0, listed = 0; i < TRACKS && listed < limit; i++)
        if (marks[i])
            fprintf(out, "%s%" PRId64 ".%" PRId64, listed++ ? " " : "",
                    trace->tracks.items[i].process, trace->tracks.items[i].thread);
    return text_stream_close(&stream);
}

TEST(patterns_match_processes_threads_labels_and_places)
{
    static const struct {
        const char *pattern;
        size_t count;
        const char *first;
    } cases[] = {
        { "4", 5, "4.0 4.1 4.2 4.3 4.4" },
        { "4:", 115, "4.0 4.1 4.2 4.3 4.4" },
        { ":100", 135, "0.0 0.1 0.2 0.3 0.4" },
        { "3:7:2", 15, "3.0 3.1 3.2 3.3 3.4" },
        { "3:7:2,0", 3, "3.0 5.0 7.0" },
        { ",1", 27, "0.1 1.1 2.1 3.1 4.1" },
        { "1::2,2:4:2", 26, "1.2 1.4 3.2 3.4 5.2" },
        { "7:3", 0, "" },
        { "", 135, "0.0 0.1 0.2 0.3 0.4" },
        { " 2 , 3 ", 1, "2.3" },
        { "::13,:0", 3, "0.0 13.0 26.0" },
        { "/^ma/", 27, "0.0 1.0 2.0 3.0 4.0" },
        { "@1,6:10:4,134:", 4, "0.1 1.1 2.0 26.4" },
        { "@1::9223372036854775807", 1, "0.1" },
    };
    struct trace *trace = cluster(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool marks[TRACKS] = { 0 };
        struct error error;
        assert_true(track_pattern_mark(cases[i].pattern, trace, marks, &error));
        assert_int_equal(count_flags(marks), cases[i].count);
        assert_owned_text(first_names(trace, marks, 5), cases[i].first);
    }
    trace_free(trace);
}

TEST(bad_patterns_are_errors)
{
    static const char *const cases[][2] = {
        { "x", "not a number" },
        { "1:y", "not a number" },
        { "-1", "not a number" },
        { "1.2", "not a number" },
        { "1:5:0", "stride is 0" },
        { ",::0", "stride is 0" },
        { "1:2:3:4", "three parts" },
        { "1,2,3", "two commas" },
        { "/main", "closing /" },
        { "/", "closing /" },
        { "/(/", "in '/(/'" },
        { "@", "missing" },
        { "99999999999999999999", "too large" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        string_list patterns = { 0 };
        struct error error;
        assert_false(track_filter_add(&patterns, cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static size_t count_kept(const struct trace *trace, struct track_filter filter, struct error *error)
{
    bool is_kept[TRACKS];
    return track_filter_select(&filter, trace, is_kept, error) ? count_flags(is_kept) : 0;
}

TEST(any_pattern_shows_and_any_hides)
{
    struct trace *trace = cluster(NULL);
    struct error error;
    string_list both = { 0 };
    string_list_add(&both, "0:12");
    string_list_add(&both, ",4");
    assert_int_equal(count_kept(trace, (struct track_filter){ 0 }, &error), TRACKS);
    assert_int_equal(count_kept(trace, (struct track_filter){ .hidden = both }, &error), 56);
    assert_int_equal(count_kept(trace, (struct track_filter){ .shown = both }, &error), 79);
    struct track_filter clash = { .shown = both, .hidden = both };
    assert_int_equal(count_kept(trace, clash, &error), 0);
    assert_contains(error.message, "processes 0:26 and threads 0:4");
    string_list_free(&both);
    trace_free(trace);
}

TEST(a_set_is_worded_shortly)
{
    static const char *const cases[][2] = {
        { "3:7:2", " --threads 3:7:2" },
        { ",1:", " --hide-threads ,0" },
        { "@:6,8:", " --hide-threads 1,2" },
        { "4:8,3", " --threads 4:8,3" },
        { ":", "" },
    };
    struct trace *trace = cluster(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool is_kept[TRACKS] = { 0 };
        struct error error;
        assert_true(track_pattern_mark(cases[i][0], trace, is_kept, &error));
        struct track_filter filter = track_filter_of_set(trace, is_kept);
        struct text_stream options;
        track_filter_write_options(&filter, text_stream_open(&options));
        assert_owned_text(text_stream_close(&options), cases[i][1]);
        track_filter_free(&filter);
    }
    trace_free(trace);
}

TEST(any_set_is_worded_exactly_even_among_equal_numbers)
{
    for (uint64_t seed = 1; seed <= 400; seed++) {
        struct random random = { seed };
        struct trace *trace = cluster(seed % 4 ? &random : NULL);
        bool wanted[TRACKS];
        uint32_t rarity = 2 + random_below(&random, 80);
        for (size_t i = 0; i < TRACKS; i++)
            wanted[i] = random_one_in(&random, rarity) == (seed % 3 == 0);
        wanted[random_below(&random, TRACKS)] = true;

        struct track_filter filter = track_filter_of_set(trace, wanted);
        bool is_kept[TRACKS];
        struct error error;
        assert_true(track_filter_select(&filter, trace, is_kept, &error));
        assert_memory_equal(is_kept, wanted, sizeof wanted);
        track_filter_free(&filter);
        trace_free(trace);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_processes_threads_labels_and_places),
        cmocka_unit_test(bad_patterns_are_errors),
        cmocka_unit_test(any_pattern_shows_and_any_hides),
        cmocka_unit_test(a_set_is_worded_shortly),
        cmocka_unit_test(any_set_is_worded_exactly_even_among_equal_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
