/* heaptrack's format, and the fast scan against the record functions. */
#include "analysis/time/series.h"
#include "readers/heaptrack/heaptrack.h"
#include "readers/load.h"
#include "support/files.h"
#include "support/test.h"
#include "support/trees.h"

/* main calls load, which hosts the inlined grow, which calls operator new. */
static const char shop[] = "v 10500 3\n"
                           "X python3 -c\n"
                           "import re\n"
                           "I 1000 100\n"
                           "S 9 leak:load\n"
                           "s 4 shop\ns 4 main\ns 4 load\ns 4 grow\ns 6 shop.c\n"
                           "s 1b operator new(unsigned long)\n"
                           "i 10 1 2 5 a\ni 20 1 4 5 b 3 5 c\ni 30 1 6\n"
                           "t 1 0\nt 2 1\nt 3 2\n"
                           "a 10 1\na 64 3\n"
                           "+ 0\n+ 1\n+ 1\n- 1\nc a\nR 3\n"
                           "\n# strings: 6\n# ips: 3\n";

static struct trace *try_load(struct span content, struct error *error)
{
    file_write("trace", content);
    return trace_load("trace", NULL, error);
}

static struct trace *load(const char *content)
{
    struct error error;
    struct trace *trace = try_load(span_of(content), &error);
    if (!trace)
        fail_msg("%s", error.message);
    return trace;
}

static int64_t total_of(const struct trace *trace, const char *metric)
{
    int64_t total = 0;
    ARRAY_EACH (cost, trace->metrics.items[trace_find_metric(trace, metric)].costs)
        total += *cost;
    return total;
}

TEST(a_small_trace_is_read_exactly)
{
    struct trace *trace = load(shop);
    assert_string_equal(trace->recordings.items[0].command, "python3 -c\nimport re");
    assert_true(string_list_has(&trace->embedded_rules, "leak:load"));
    assert_equal(trace->warnings.count, 0);
    assert_equal(total_of(trace, "peak"), 216);
    assert_equal(total_of(trace, "allocations"), 3);
    assert_equal(total_of(trace, "temporary"), 1);
    assert_equal(trace_duration(trace), 11 * NANOSECONDS_PER_MILLISECOND);
    assert_equal(trace_peak_rss(trace), 3 * 4096);

    struct result *result = result_of_trace(trace);
    assert_owned_text(tree_as_text(result), "main 116\n"
                                            "  load 100\n"
                                            "    grow 100\n");
    result_free(result);
}

static int64_t highest_heap(const struct result *result)
{
    int64_t highest;
    struct time_range run = { 0, trace_duration(result->trace) };
    assert_true(series_of_whole(result, series_heap_metric(result->trace), run, 1, &highest, NULL));
    return highest;
}

TEST(only_hide_rules_change_the_heap_over_time)
{
    struct result *result = result_of_trace(load(shop));
    apply_rule(result, "leak:grow");
    assert_equal(highest_heap(result), 216);
    apply_rule(result, "hide:grow");
    assert_equal(highest_heap(result), 16);
    result_free(result);
}

TEST(version_0_follows_pointers)
{
    struct trace *trace = load("X old\ns main\ni 10 0 1\nt 1 0\n"
                               "+ 8 1 a0\n+ 8 1 b0\n- a0\n- ff\n+ 2 1 c0\n- c0\n");
    assert_equal(total_of(trace, "leaked"), 8);
    assert_equal(total_of(trace, "temporary"), 1);
    assert_equal(trace->warnings.count, 0);
    trace_free(trace);
}

TEST(unusable_files_are_refused_with_the_cause)
{
    static const char *const examples[][2] = {
        { "", "trace: it is empty" },
        { "hello\n", "not a trace" },
        { "v 20000 4\n", "file version 4" },
        { "v 10500 3\nx 4 shop\nx 4 shop\n", "line 3: a second trace" },
        { "v 10500 3\ns 1 a\nv 10500 3\n", "line 3: a second trace" },
        { "v 10500 3\na 3fffffffffffffff 0\n+ 0\n+ 0\n+ 0\n", "more than 2^62" },
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct error error;
        assert_null(try_load(span_of(examples[i][0]), &error));
        assert_contains(error.message, examples[i][1]);
    }
}

TEST(a_cut_anywhere_is_reported)
{
    /* An editor may drop the last line feed. */
    for (size_t cut = strlen("v 1"); cut <= strlen(shop); cut++) {
        struct error error;
        struct trace *trace = try_load((struct span){ shop, cut }, &error);
        assert_non_null(trace);
        bool is_cut = cut < strlen(shop) - 1;
        assert_equal(trace->recordings.items[0].is_incomplete, is_cut);
        if (is_cut)
            assert_contains(ARRAY_LAST(trace->warnings), "cut off");
        trace_free(trace);
    }
}

/* Mostly sound records, some with an undefined number and some with a wrong byte. */
static void write_record(FILE *out, struct random *random, uint32_t *stacks, uint32_t *kinds)
{
    char record[64];
    uint32_t choice = random_below(random, 16);
    int width = (int)random_below(random, 10);
    if (choice == 0) {
        uint32_t location = random_below(random, 5);
        sprintf(record, "t %x %0*x", location, width, random_below(random, ++*stacks + 1));
    } else if (choice == 1) {
        uint32_t size = random_below(random, UINT32_MAX) >> 3 * width;
        sprintf(record, "a %x %x", size, random_below(random, *stacks + 2));
        ++*kinds;
    } else {
        uint32_t kind = random_below(random, choice < 8 ? 2 : *kinds + 1);
        sprintf(record, "%c %0*x", choice % 2 ? '+' : '-', width, kind);
    }

    if (random_one_in(random, 20)) {
        char byte = (char)(' ' + random_below(random, 256 - ' '));
        record[2 + random_below(random, strlen(record) - 2)] = byte;
    }
    fputs(record, out);
}

static struct trace *load_at_random(struct random random, int records, const char *line_ending)
{
    struct text_stream content;
    FILE *out = text_stream_open(&content);
    fputs(shop, out);
    for (uint32_t stacks = 3, kinds = 2; records-- > 0; fputs(line_ending, out))
        write_record(out, &random, &stacks, &kinds);

    char *text = text_stream_close(&content);
    struct trace *trace = load(text);
    free(text);
    return trace;
}

#define assert_same_items(left, right)                                                             \
    do {                                                                                           \
        assert_equal((left).count, (right).count);                                                 \
        assert_memory_equal((left).items, (right).items, (left).count * sizeof *(left).items);     \
    } while (0)

/* The scan declines a line with a trailing blank. */
TEST(the_scan_agrees_with_the_record_functions)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        int records = seed == 0 ? 200000 : 300;
        struct trace *fast = load_at_random((struct random){ seed }, records, "\n");
        struct trace *slow = load_at_random((struct random){ seed }, records, " \r\n");
        assert_same_items(fast->stacks, slow->stacks);
        assert_same_items(fast->sites, slow->sites);
        for (metric_id metric = 0; metric < fast->metrics.count; metric++)
            assert_same_items(fast->metrics.items[metric].costs, slow->metrics.items[metric].costs);
        assert_equal(fast->warnings.count, 1);
        assert_string_equal(fast->warnings.items[0], slow->warnings.items[0]);
        trace_free(fast);
        trace_free(slow);
    }
}

/* Long runs of events with numbers of every width, and now and then a wrong byte. */
static char *random_events(struct random *random, kind_id kind_count)
{
    struct text_stream content;
    FILE *out = text_stream_open(&content);
    kind_id kind = 0;
    for (uint32_t count = random_below(random, 100); count > 0; count--) {
        if (random_one_in(random, 2))
            kind = random_below(random, kind_count + 1) >> random_below(random, 3) * 12;
        fprintf(out, "%c %x\n", random_one_in(random, 2) ? '+' : '-', kind);
    }
    size_t length = (size_t)ftell(out);
    for (int i = 0; i < INPUT_PADDING; i++)
        fputc('\0', out);

    char *text = text_stream_close(&content);
    if (length > 0 && random_one_in(random, 2))
        text[random_below(random, length)] =
            (char)(random_one_in(random, 4) ? '\n' : random_below(random, 256));
    return text;
}

TEST(the_vector_scan_agrees_with_the_portable_one)
{
    event_scanner *scan_vector = vector_event_scanner();
    if (!scan_vector) {
        skip();
        return;
    }

    struct digit_pairs *pairs = digit_pairs_new();
    size_t vector_words = 0;
    size_t all_words = 0;
    for (uint64_t seed = 0; seed < 20000; seed++) {
        struct random random = { seed };
        kind_id kind_count = 2U << random_below(&random, 26);
        char *text = random_events(&random, kind_count);
        uint32_t expected[100];
        uint32_t actual[100];
        size_t room = 1 + random_below(&random, COUNT_OF(actual));
        struct event_scan portable = { text, expected, expected + room, kind_count, 1 };
        struct event_scan vector = { text, actual, actual + room, kind_count, 1 };

        scan_events_portably(pairs, &portable);
        scan_vector(&vector);
        vector_words += (size_t)(vector.word - actual);
        scan_events_portably(pairs, &vector);
        all_words += (size_t)(vector.word - actual);

        assert_ptr_equal(vector.cursor, portable.cursor);
        assert_equal(vector.last_kind, portable.last_kind);
        assert_equal(vector.word - actual, portable.word - expected);
        assert_memory_equal(actual, expected, (size_t)(vector.word - actual) * sizeof *actual);
        free(text);
    }
    assert_true(vector_words > all_words / 2);
    free(pairs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_small_trace_is_read_exactly, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(only_hide_rules_change_the_heap_over_time, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(version_0_follows_pointers, scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(unusable_files_are_refused_with_the_cause, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_cut_anywhere_is_reported, scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(the_scan_agrees_with_the_record_functions, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test(the_vector_scan_agrees_with_the_portable_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
