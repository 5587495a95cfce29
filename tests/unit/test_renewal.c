/* What a newer source and a cancellation leave of the screen. */
#include "support/files.h"
#include "support/screen.h"
#include "support/test.h"

#include "ui/views/timeline/timeline_view.h"

/* One allocation of 1,000 bytes each millisecond, in `grow`. `late` comes with other ids. */
static void write_trace(unsigned milliseconds, bool has_late)
{
    FILE *out = fopen("trace", "w");
    assert_non_null(out);
    fputs("v 10400 3\ns 3 app\ns 4 main\ns 4 grow\ns 4 late\n", out);
    fputs(has_late ? "i 1 1 2\ni 3 1 4\ni 2 1 3\nt 1 0\nt 2 1\nt 3 1\na 3e8 3\na 1 2\n+ 1\n"
                   : "i 1 1 2\ni 2 1 3\nt 1 0\nt 2 1\na 3e8 2\n",
          out);
    for (unsigned time = 1; time <= milliseconds; time++)
        fprintf(out, "+ 0\nc %x\n", time);
    fprintf(out, "# strings: 4\n# ips: %d\n", 2 + has_late);
    assert_int_equal(fclose(out), 0);
}

static struct screen *open_in(const struct view *view)
{
    write_trace(200, false);
    struct screen *screen = screen_of_file("trace");
    while (screen->explorer->view != view)
        screen_press(screen, PRESS_TAB);
    return screen;
}

/* Draws once, without idle work. */
static void grow(struct screen *screen)
{
    write_trace(900, true);
    struct error error;
    const struct result *old = screen->explorer->adopted;
    struct source *source = source_reopen(old->source, &old->query, NULL, &error);
    assert_true(source && explorer_renew(screen->explorer, source, &error));
    shared_release(source);
    screen_draw(screen);
}

TEST(the_header_has_the_new_maximum_after_a_reload)
{
    struct screen *screen = open_in(&tree_view);
    assert_shows(screen, "max 200 kB");
    write_trace(900, false);
    screen_play(screen, "R");
    assert_shows(screen, "max 900 kB");
    screen_close(screen);
}

TEST(old_charts_show_until_the_new_ones_are_ready)
{
    const struct view *const tried[] = { &suspects_view, &sizes_view };
    static const char *const texts[][2] = { { "holds 200 kB", "holds 900 kB" },
                                            { "200 allocations", "900 allocations" } };
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        struct screen *screen = open_in(tried[i]);
        grow(screen);
        assert_shows(screen, texts[i][0]);
        assert_shows(screen, "grow");
        assert_lacks(screen, "Ranking");
        screen_resize(screen, 80, 24);
        assert_shows(screen, texts[i][1]);
        assert_selected(screen, "main;grow");
        screen_close(screen);
    }
}

TEST(a_preview_and_the_history_outlive_their_source)
{
    struct screen *screen = open_in(&tree_view);
    screen_play(screen, "<d");
    assert_shows(screen, "Would hide 200 kB");
    grow(screen);
    assert_lacks(screen, "grow  ");
    screen_resize(screen, 80, 24);
    assert_shows(screen, "Would hide 900 kB");
    screen_play(screen, "<Esc>u");
    assert_selected(screen, "main;grow");
    assert_false(screen->explorer->result->query.has_full_names);
    screen_close(screen);
}

static void assert_fact(const struct screen *screen, const char *fact)
{
    struct place place = explorer_take_place(screen->explorer);
    char *text = place_format(&place);
    assert_contains(text, fact);
    free(text);
    place_free(&place);
}

TEST(a_zoomed_timeline_stays_where_it_is)
{
    struct screen *screen = open_in(&timeline_view);
    screen_play(screen, "+,,");
    const struct timeline_state *shown =
        component_updated(screen->explorer, &timeline_view.component);
    struct chart_axis before = viewport_axis(&shown->viewport);
    grow(screen);
    assert_equal(viewport_axis(&shown->viewport).from, before.from);
    assert_equal(viewport_axis(&shown->viewport).step, before.step);
    assert_equal(shown->viewport.cursor, trace_duration(screen->explorer->result->trace));
    assert_null(screen->explorer->result->query.time);
    screen_close(screen);
}

TEST(a_place_has_any_name_and_takes_any_number)
{
    static const char folded[] = "main;big 9\nmain;50%41 \x01\xc3\xa9 1\n";
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "G");
    assert_fact(screen, "explorer.step 0;50%2541 %01%C3%A9;;\n");
    screen_play(screen, "g");

    struct place place;
    struct error error;
    assert_true(place_parse(&place,
                            "explorer.view Graph\r\nexplorer.depth 999999999999\r\n"
                            "explorer.step 0;main;;\r\nexplorer.step 0;50%2541 %01%C3%A9;;\r\n"
                            "explorer.step 0;gone;;\r\nGraph.number -5\r\nFunctions.order 77\r\n",
                            &error));
    explorer_restore_place(screen->explorer, &place);
    place_free(&place);
    screen_draw(screen);
    assert_ptr_equal(screen->explorer->view, &graph_view);
    assert_equal(explorer_selected_row(screen->explorer)->depth, 2);
    assert_shows(screen, "50%41");
    assert_lacks(screen, "big");
    assert_false(place_parse(&place, "Tree.line 1\nnonsense\n", &error));
    assert_contains(error.message, "line 2");
    screen_close(screen);
}

TEST(a_deep_inverted_descent_can_be_cancelled_after_a_reload)
{
    FILE *out = fopen("deep", "w");
    assert_non_null(out);
    for (int depth = 0; depth < 500; depth++)
        fprintf(out, "f%d;", depth);
    fputs("leaf 1\n", out);
    assert_int_equal(fclose(out), 0);

    struct screen *screen = screen_of_file("deep");
    screen_play(screen, "iRg");
    screen->progress.cancelled = true;
    explorer_handle_key(screen->explorer, 'e');
    assert_true(explorer_selected_row(screen->explorer)->depth < 100);
    screen->progress.cancelled = false;
    screen_play(screen, "e");
    assert_equal(explorer_selected_row(screen->explorer)->depth, 501);
    screen_close(screen);
}

TEST(a_cancelled_view_is_whole_after_the_next_key)
{
    const struct view *const tried[] = { &flame_view, &functions_view, &graph_view };
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        struct screen *screen = screen_of_folded("main;parse 9\n");
        screen->explorer->view = tried[i];
        screen->progress.cancelled = true;
        screen_draw(screen);
        assert_lacks(screen, "main");
        assert_lacks(screen, "a cost");
        screen->progress.cancelled = false;
        screen_play(screen, "j");
        assert_shows(screen, "main");
        screen_close(screen);
    }
}

static void advance(struct screen *screen, unsigned milliseconds, enum live_state state)
{
    write_trace(milliseconds, true);
    struct error error;
    const struct result *old = screen->explorer->adopted;
    struct source *source = source_reopen(old->source, &old->query, NULL, &error);
    assert_true(source && live_advance(screen->explorer, source, state));
    shared_release(source);
    screen_resize(screen, 80, 24);
}

static bool is_never_over(void *recorder)
{
    (void)recorder;
    return false;
}

TEST(a_live_screen_tells_its_state_and_asks_about_the_program)
{
    struct ui_program program = { "app.output", .is_ours = true, .is_over = is_never_over };
    struct screen *screen = open_in(&tree_view);
    screen->explorer->live.program = &program;
    advance(screen, 300, LIVE_SILENT);
    assert_shows(screen, "SILENT at 301 ms: is the program stopped?");
    advance(screen, 900, LIVE_FLOWING);
    assert_snapshot(screen, "live");

    screen_play(screen, "Z");
    assert_false(screen->explorer->live.has_moved);
    screen_play(screen, "jq");
    assert_true(screen->explorer->live.has_moved);
    assert_snapshot(screen, "live_quitting");
    screen_play(screen, "s");
    assert_true(screen->explorer->wants_to_quit && program.should_stop);
    screen_close(screen);
}

TEST(live_charts_but_the_heaps_rest_in_proportion_to_their_cost)
{
    struct screen *screen = open_in(&tree_view);
    struct explorer *explorer = screen->explorer;
    advance(screen, 300, LIVE_FLOWING);
    live_note_charting(&explorer->live, 100, 110);
    assert_true(live_must_rest_charts(&explorer->live, 299));
    assert_false(live_must_rest_charts(&explorer->live, 300));

    explorer->live.charts_rest = true;
    advance(screen, 900, LIVE_FLOWING);
    assert_shows(screen, "max 900 kB");
    assert_null(explorer->idle_work);
    explorer->live.charts_rest = false;
    explorer_update(explorer, &screen->canvas);
    assert_non_null(explorer->idle_work);

    explorer->live.state = LIVE_ENDED;
    assert_false(live_must_rest_charts(&explorer->live, 299));
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_has_the_new_maximum_after_a_reload),
        cmocka_unit_test(old_charts_show_until_the_new_ones_are_ready),
        cmocka_unit_test(a_preview_and_the_history_outlive_their_source),
        cmocka_unit_test(a_zoomed_timeline_stays_where_it_is),
        cmocka_unit_test(a_place_has_any_name_and_takes_any_number),
        cmocka_unit_test(a_deep_inverted_descent_can_be_cancelled_after_a_reload),
        cmocka_unit_test(a_cancelled_view_is_whole_after_the_next_key),
        cmocka_unit_test(a_live_screen_tells_its_state_and_asks_about_the_program),
        cmocka_unit_test(live_charts_but_the_heaps_rest_in_proportion_to_their_cost),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
