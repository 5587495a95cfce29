/* The tracks panel and the Threads view, on four ranks that solve for unequal times and then wait.
 */
#include "model/logs/sample_log.h"
#include "support/folded.h"
#include "support/screen.h"
#include "support/test.h"

#define MILLISECONDS(count) ((count)*NANOSECONDS_PER_MILLISECOND)

static stack_id call(struct builder *builder, stack_id caller, const char *name)
{
    struct function function = { .name = builder_string(builder, span_of(name)) };
    struct frame frame = { .function = builder_function(builder, function) };
    return builder_stack(builder, caller, builder_location(builder, frame));
}

static void spend(struct builder *builder, struct sample_log *log, struct site site, int from,
                  int to)
{
    struct activity activity = { builder_site(builder, site), 0, MILLISECONDS(from),
                                 MILLISECONDS(to), MILLISECONDS(to - from) };
    if (log)
        sample_log_add(log, builder, activity);
    else
        builder_add_cost(builder, 0, activity.site, activity.amount);
}

/* The last rank also has an idle stream, with the same numbers as its thread. */
static struct screen *open_ranks(bool has_time)
{
    struct builder *builder = builder_new("ranks", NULL);
    builder_set_format(builder, "test");
    builder_set_axis(builder, UNIT_NANOSECONDS);
    builder_add_metric(builder, "time", UNIT_NANOSECONDS, METRIC_SUM);
    struct sample_log *log = has_time ? sample_log_new(builder) : NULL;
    stack_id outermost = call(builder, EMPTY_STACK, "main");
    stack_id solve = call(builder, call(builder, outermost, "step"), "solve");
    stack_id wait = call(builder, outermost, "wait");

    static const int solving[] = { 40, 60, 100, 100 };
    for (int rank = 0; rank < 4; rank++) {
        track_id track = builder_add_track(builder, (struct track){ .process = rank });
        spend(builder, log, (struct site){ solve, track, NO_ID }, 0, solving[rank]);
        spend(builder, log, (struct site){ wait, track, NO_ID }, solving[rank], 100);
    }
    builder_add_track(builder, (struct track){ 3, 0, builder_string(builder, span_of("stream")) });
    if (log)
        sample_log_finish(log, builder, 0);

    struct error error;
    struct result *result = result_of_trace(builder_finish(builder, &error));
    return screen_open(result);
}

static struct screen *open_threads_view(bool has_time)
{
    struct screen *screen = open_ranks(has_time);
    while (screen->explorer->view != &threads_view)
        screen_play(screen, "<Tab>");
    return screen;
}

static void assert_filter(const struct screen *screen, const char *options, int milliseconds)
{
    struct text_stream written;
    track_filter_write_options(&screen->explorer->adopted->query.tracks,
                               text_stream_open(&written));
    assert_owned_text(text_stream_close(&written), options);
    assert_int_equal(screen->explorer->figures.chosen.visible, MILLISECONDS(milliseconds));
}

TEST(a_thread_keeps_its_name_at_80_columns)
{
    struct builder *builder = builder_new("threads", NULL);
    builder_set_format(builder, "test");
    builder_add_metric(builder, "time", UNIT_NANOSECONDS, METRIC_SUM);
    stack_id stack = call(builder, EMPTY_STACK, "main");
    for (int i = 0; i < 2; i++) {
        string_id name = builder_string(builder, span_of(i ? "tokio-runtime-w" : "server"));
        track_id track = builder_add_track(builder, (struct track){ 4100200, 4100200 + i, name });
        spend(builder, NULL, (struct site){ stack, track, NO_ID }, 0, 10);
    }

    struct error error;
    struct screen *screen = screen_open(result_of_trace(builder_finish(builder, &error)));
    screen_play(screen, "<Shift-Tab>");
    assert_shows(screen, " .4100201 tokio-runtime-w ");
    screen_resize(screen, 120, 24);
    assert_shows(screen, " 4100200.4100201 tokio-runtime-w ");
    screen_close(screen);
}

TEST(a_trace_without_leaks_hints_at_hide_rules)
{
    struct screen *screen = open_ranks(true);
    assert_shows(screen, "d hide");
    assert_lacks(screen, "x suppress");
    screen_close(screen);
}

TEST(toggles_become_options_and_rebuild_no_tree)
{
    struct screen *screen = open_ranks(true);
    const struct tree *tree = screen->explorer->result->tree;
    screen_play(screen, "T j ");
    assert_filter(screen, " --hide-threads 0:1", 200);
    assert_ptr_equal(screen->explorer->result->tree, tree);
    assert_lacks(screen, "wait");
    assert_snapshot(screen, "tracks_panel");
    screen_play(screen, "u");
    assert_filter(screen, " --hide-threads 0", 300);
    screen_play(screen, "+");
    assert_filter(screen, "", 400);
    screen_close(screen);
}

TEST(an_empty_track_is_hidden_without_its_twin)
{
    struct screen *screen = open_ranks(true);
    screen_play(screen, "Te");
    assert_filter(screen, " --hide-threads @4", 400);
    screen_close(screen);
}

TEST(the_last_track_stays)
{
    struct screen *screen = open_ranks(true);
    screen_play(screen, "Tj<Enter> ");
    assert_shows(screen, "would leave no track");
    assert_filter(screen, " --threads 1", 100);
    screen_close(screen);
}

TEST(patterns_show_as_they_are_typed)
{
    struct screen *screen = open_ranks(true);
    screen_play(screen, "T/9<Enter>");
    assert_shows(screen, "leaves nothing");
    screen_play(screen, "<Ctrl-U>:2");
    assert_shows(screen, "3 of 5 tracks");
    screen_play(screen, "<Enter>-1<Enter>-0<Esc>");
    assert_filter(screen, " --threads :2 --hide-threads 1", 200);
    screen_play(screen, "s");
    assert_shows(screen, "No rules yet");
    screen_close(screen);
}

/* The letters of a track's row, as runs: "a40 b60" in percent of the width, to the nearest ten. */
static char *runs_of(const struct screen *screen, const char *track)
{
    const char *row = strstr(screen->text, track);
    assert_non_null(row);
    const char *cell = strchr(row, '%') + 2;
    size_t width = strcspn(cell, "\n");
    struct text_stream runs;
    FILE *out = text_stream_open(&runs);
    for (size_t length; *cell != '\n'; cell += length) {
        length = strspn(cell, (char[]){ *cell, '\0' });
        fprintf(out, "%c%zu ", *cell, (length * 10 + width / 2) / width * 10);
    }
    return text_stream_close(&runs);
}

TEST(lanes_show_the_function_at_the_depth)
{
    struct screen *screen = open_threads_view(true);
    assert_selected(screen, "main;step;solve");
    assert_shows(screen, "min 0 s  mean 60.0 ms  max 100 ms (1.7x)");
    assert_shows(screen, "a solve");
    assert_shows(screen, "b wait");
    assert_owned_text(runs_of(screen, "\n 0.0 "), "a40 b60 ");
    assert_owned_text(runs_of(screen, "\n 1.0 "), "a60 b40 ");
    assert_snapshot(screen, "threads_view");

    screen_play(screen, "-");
    assert_shows(screen, "a step");
    screen_play(screen, "---");
    assert_owned_text(runs_of(screen, "\n 0.0 "), "a100 ");
    screen_play(screen, "i");
    assert_owned_text(runs_of(screen, "\n 0.0 "), "a40 b60 ");
    screen_close(screen);
}

TEST(without_time_the_shares_follow_the_selection_and_the_filter)
{
    struct screen *screen = open_threads_view(false);
    screen_play(screen, "Te<Esc>");
    assert_shows(screen, "min 40.0 ms  mean 75.0 ms  max 100 ms");
    screen_play(screen, "j");
    assert_shows(screen, "min 0 s  mean 25.0 ms  max 60.0 ms (2.4x)");
    assert_lacks(screen, "depth");
    screen_close(screen);
}

TEST(merged_heap_traces_have_a_lane_each)
{
    struct screen *screen = screen_of_demo();
    struct query query = query_copy(&screen->explorer->adopted->query);
    string_list_add(&query.files, query.files.items[0]);
    struct error error;
    struct result *merged =
        result_open(&query, screen->explorer->result->source->load, NULL, &error);
    query_free(&query);
    screen_close(screen);

    screen = screen_open(merged);
    screen_play(screen, "<Shift-Tab>g");
    assert_shows(screen, "2 files: ");
    assert_shows(screen, "(1.0x)");
    assert_shows(screen, "a main");
    assert_owned_text(runs_of(screen, "\n 1.0 "), "a100 ");
    screen_close(screen);
}

TEST(keys_typed_before_the_view_is_drawn_count)
{
    struct screen *screen = open_ranks(true);
    screen_resize(screen, 80, 13);
    static const key_code keys[] = { 'g', PRESS_BACK_TAB, '+', PRESS_PAGE_DOWN };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        explorer_handle_key(screen->explorer, keys[i]);
    screen_resize(screen, 80, 13);
    assert_shows(screen, "at depth 2");
    assert_shows(screen, "-5/5");
    screen_close(screen);
}

TEST(any_key_works_at_any_size)
{
    static const int sizes[][2] = { { 1, 1 }, { 7, 3 }, { 21, 9 }, { 44, 12 }, { 200, 50 } };
    struct screen *screen = open_threads_view(true);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        screen_resize(screen, sizes[i][0], sizes[i][1]);
        screen_play(screen, "<PgDn><PgDn>+- bb<PgUp>.TG e<Enter>+g<Esc>");
        assert_filter(screen, "", 400);
    }
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_keeps_its_name_at_80_columns),
        cmocka_unit_test(a_trace_without_leaks_hints_at_hide_rules),
        cmocka_unit_test(toggles_become_options_and_rebuild_no_tree),
        cmocka_unit_test(an_empty_track_is_hidden_without_its_twin),
        cmocka_unit_test(the_last_track_stays),
        cmocka_unit_test(patterns_show_as_they_are_typed),
        cmocka_unit_test(lanes_show_the_function_at_the_depth),
        cmocka_unit_test(without_time_the_shares_follow_the_selection_and_the_filter),
        cmocka_unit_test(merged_heap_traces_have_a_lane_each),
        cmocka_unit_test(keys_typed_before_the_view_is_drawn_count),
        cmocka_unit_test(any_key_works_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
