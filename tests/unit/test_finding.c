/* The first screen: its finding and its metric, on real recordings and on traces that say little.
 */
#include "analysis/browsing/opening.h"
#include "readers/load.h"
#include "support/files.h"
#include "support/screen.h"
#include "support/test.h"

#define SERVICE(name) TESTS_FOLDER "/services/" name ".zst"

static struct screen *first_screen(const char *path)
{
    struct query query = { .shaping.folding_follows_metric = true };
    struct error error;
    string_list_add(&query.files, path);
    struct result *result = result_open(&query, trace_load, NULL, &error);
    query_free(&query);
    assert_non_null(result);
    return screen_open(opening_choose_metric(result));
}

static const char *metric_of(const struct screen *screen)
{
    return result_metric(screen->explorer->result)->name;
}

static void assert_selection_has(const struct screen *screen, const char *part)
{
    char *path = screen_selection(screen);
    assert_contains(path, part);
    free(path);
}

TEST(each_service_has_its_leak_named)
{
    static const struct {
        const char *name, *leak, *verb, *metric;
    } services[] = {
        { "sessions", "open_session", " kept growing: ", "leaked" },
        { "workers", "shop::Audit::remember", " kept growing: ", "peak" },
#ifdef HAVE_LIBIBERTY
        { "queue", "queue::keep_receipt", " keeps growing: ", "leaked" },
#endif
        { "pages", "PyByteArray_Resize", " kept growing: ", "peak" },
    };
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        char *text = string_format(SERVICE("%s"), services[i].name);
        struct screen *screen = first_screen(text);
        assert_string_equal(metric_of(screen), services[i].metric);
        for (int is_ascii = 0; is_ascii <= 1; is_ascii++) {
            screen->canvas.is_ascii = is_ascii;
            screen_resize(screen, 80, 24);
            string_replace(&text, string_format("\n %s ", services[i].leak));
            assert_shows(screen, text);
            assert_shows(screen, services[i].verb);
            string_replace(
                &text, string_format("service_%s%s", services[i].name, is_ascii ? "_ascii" : ""));
            assert_snapshot(screen, text);
        }
        screen_play(screen, ">");
        assert_ptr_equal(screen->explorer->view, &suspects_view);
        assert_selection_has(screen, services[i].leak);
        free(text);
        screen_close(screen);
    }
}

TEST(the_tree_does_not_wait_and_the_key_does)
{
    struct screen *screen = screen_of_demo();
    struct result *result = result_vary(screen->explorer->result, &screen->explorer->result->query,
                                        NULL, &(struct error){ 0 });
    explorer_free(screen->explorer);
    screen->explorer = explorer_new(result, NULL, &screen->progress);
    screen_draw(screen);
    assert_shows(screen, "Exif::parse(");
    assert_lacks(screen, "keeps growing");
    screen_play(screen, ">");
    assert_shows(screen, "Growing like a leak since 200 ms: holds 929 kB");
    screen_close(screen);
}

TEST(the_finding_follows_the_query)
{
    struct screen *screen = first_screen(SERVICE("sessions"));
    screen_play(screen, ">x<Enter>");
    assert_shows(screen, "No steady growth here; load_cache ");
    screen_play(screen, ">");
    assert_ptr_equal(screen->explorer->view, &tree_view);
    assert_string_equal(metric_of(screen), "peak");
    assert_selected(screen, "main;load_cache");
    screen_play(screen, "x<Enter>");
    assert_shows(screen, "No steady growth here; load_cache ");
    screen_play(screen, "uuu");
    assert_shows(screen, "open_session (sessions.c:21) kept growing");
    screen_play(screen, "t..500ms<Enter>");
    assert_shows(screen, "Too short for trends; load_cache ");
    screen_close(screen);
}

/* `cache` takes 16 MB at once, and `drip` so many bytes in each of 40 steps of 100 ms. */
static struct screen *screen_of_drip(unsigned bytes, const char *ending)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fprintf(out,
            "v 10400 3\ns 3 app\ns 5 cache\ns 4 drip\ni 10 1 2\ni 20 1 3\nt 1 0\nt 2 0\n"
            "a f42400 1\na %x 2\n+ 0\n",
            bytes);
    for (unsigned step = 1; step <= 40; step++)
        fprintf(out, "+ 1\nc %x\n", step * 100);
    fputs(ending, out);
    char *trace = text_stream_close(&text);
    file_write("drip", span_of(trace));
    free(trace);
    return first_screen("drip");
}

TEST(the_finding_says_no_more_than_the_trace)
{
    static const char whole[] = "# strings: 3\n# ips: 2\n";
    static const struct {
        unsigned bytes;
        const char *ending, *finding;
    } cases[] = {
        { 0, whole, "No steady growth here; cache made 100% of the peak of 16.0 MB" },
        { 0, "+", "Too incomplete for trends; cache" },
        { 10, whole, "Only 400 B is growing; cache" },
        { 2000, whole, "drip keeps growing: 1.20 MB/min" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct screen *screen = screen_of_drip(cases[i].bytes, cases[i].ending);
        assert_shows(screen, cases[i].finding);
        screen_close(screen);
    }
}

/* `parse` holds 16 MB for the first 2 s of 10, and `emit` takes 2 kB each 50 ms from a step on. */
static struct screen *screen_of_phases(unsigned onset, bool frees)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("v 10400 3\ns 3 app\ns 5 parse\ns 4 emit\ni 10 1 2\ni 20 1 3\nt 1 0\nt 2 0\n"
          "a f42400 1\na 7d0 2\n+ 0\n",
          out);
    for (unsigned step = 1; step <= 200; step++)
        fprintf(out, "%s%sc %x\n", step == 40 ? "- 0\n" : "", step > onset ? "+ 1\n" : "",
                step * 50);
    for (unsigned step = onset; frees && step < 200; step++)
        fputs("- 1\n", out);
    fputs("# strings: 3\n# ips: 2\n", out);
    char *trace = text_stream_close(&text);
    file_write("phases", span_of(trace));
    free(trace);
    return first_screen("phases");
}

TEST(only_a_small_last_phase_gives_way_to_a_past_peak)
{
    static const struct {
        unsigned onset;
        bool frees;
        const char *finding;
    } cases[] = {
        { 150, true, "is growing; parse made 100% of the peak" },
        { 150, false, "emit keeps growing" },
        { 125, true, "emit kept growing" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct screen *screen = screen_of_phases(cases[i].onset, cases[i].frees);
        assert_shows(screen, cases[i].finding);
        screen_close(screen);
    }
}

TEST(no_two_suspects_read_the_same)
{
    struct screen *screen = first_screen(SERVICE("pages"));
    screen_play(screen, ">");
    assert_shows(screen, " @0x");
    assert_snapshot(screen, "service_pages_suspects");
    screen_close(screen);
}

TEST(one_tree_at_the_end_rules_nothing_out)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("desc: (none)\ncmd: ./app\ntime_unit: ms\n", out);
    for (int step = 0; step <= 9; step++)
        fprintf(out,
                "snapshot=%d\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_"
                "tree=%s\n",
                step, step * 1000, step * 100000, step < 9 ? "empty" : "peak");
    fputs("n1: 900000 (heap allocation functions)\n n0: 900000 0x10: drip (a.c:1)\n", out);
    char *trace = text_stream_close(&text);
    file_write("massif", span_of(trace));
    free(trace);

    struct screen *screen = first_screen("massif");
    assert_shows(screen, "Too few trees for trends; drip (a.c:1) made 100% of the peak");
    screen_close(screen);
}

TEST(three_trees_name_what_rose_in_each)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("desc: (none)\ncmd: ./app\ntime_unit: ms\n", out);
    for (int step = 1; step <= 3; step++) {
        int drip = 5000000 + step * 100000;
        fprintf(out,
                "snapshot=%d\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\n"
                "heap_tree=detailed\nn2: %d (heap allocation functions)\n"
                " n0: 9000000 0x20: tables (a.c:2)\n n0: %d 0x10: drip (a.c:1)\n",
                step - 1, step * 1000, drip + 9000000, drip + 9000000, drip);
    }
    char *trace = text_stream_close(&text);
    file_write("massif", span_of(trace));
    free(trace);

    struct screen *screen = first_screen("massif");
    assert_shows(screen, "Too few trees for trends; drip (a.c:1) rose in each: +200 kB");
    screen_close(screen);
}

TEST(a_trace_without_times_has_no_finding)
{
    struct screen *screen = screen_of_folded("main;work 5\n");
    assert_lacks(screen, "grow");
    screen_play(screen, ">");
    assert_shows(screen, "A finding needs a heap over time");
    screen_close(screen);
}

TEST(the_hint_for_python_fits_the_first_screen)
{
    struct screen *screen = first_screen(SERVICE("pools"));
    assert_shows(screen, "try PYTHONMALLOC=malloc");
    assert_shows(screen, "Most RSS is unrecorded");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_service_has_its_leak_named),
        cmocka_unit_test(the_tree_does_not_wait_and_the_key_does),
        cmocka_unit_test(the_finding_follows_the_query),
        cmocka_unit_test_setup_teardown(the_finding_says_no_more_than_the_trace, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(three_trees_name_what_rose_in_each, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(one_tree_at_the_end_rules_nothing_out, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(only_a_small_last_phase_gives_way_to_a_past_peak,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test(no_two_suspects_read_the_same),
        cmocka_unit_test(a_trace_without_times_has_no_finding),
        cmocka_unit_test(the_hint_for_python_fits_the_first_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
