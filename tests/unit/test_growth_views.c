/* The sparklines, the Suspects view and the Sizes view, on the demo. */
#include "analysis/engine/engine.h"
#include "readers/load.h"
#include "support/files.h"
#include "support/screen.h"
#include "support/test.h"
#include "ui/views/suspects/suspects_view.h"

static struct screen *open_view(const struct view *view)
{
    struct screen *screen = screen_of_demo();
    while (screen->explorer->view != view)
        screen_play(screen, "<Tab>");
    return screen;
}

static void assert_selection_has(const struct screen *screen, const char *part)
{
    char *path = screen_selection(screen);
    assert_contains(path, part);
    free(path);
}

static bool key_leaves_work(struct screen *screen, key_code key)
{
    explorer_handle_key(screen->explorer, key);
    screen_draw(screen);
    return screen->explorer->idle_work != NULL;
}

TEST(a_new_metric_opens_at_its_hot_path_until_a_row_is_chosen)
{
    struct screen *screen = screen_of_demo();
    char *start = screen_selection(screen);
    screen_play(screen, "3");
    char *path = screen_selection(screen);
    assert_string_not_equal(path, start);
    screen_play(screen, "u");
    assert_selected(screen, start);

    screen_play(screen, "jk3");
    assert_selected(screen, start);
    free(path);
    free(start);
    screen_close(screen);
}

TEST(functions_opens_at_its_top_until_a_row_is_chosen)
{
    struct screen *screen = screen_of_folded("main;a;x 4\nmain;a;y 3\nmain;b 5\n");
    screen_play(screen, "<Tab>");
    assert_selected(screen, "main;b");
    screen_play(screen, "<Shift-Tab>");
    assert_selected(screen, "main;a;x");
    screen_play(screen, "j<Tab>");
    assert_selected(screen, "main;a;y");
    screen_close(screen);
}

TEST(a_chosen_function_without_cost_has_a_row_until_it_is_left)
{
    struct screen *screen = screen_of_demo();
    screen_play(screen, "/encode_png<Enter><Esc><F3>");
    assert_selection_has(screen, "encode_png");
    assert_snapshot(screen, "functions_without_cost");
    screen_play(screen, "k");
    assert_lacks(screen, "encode_png");
    screen_close(screen);
}

TEST(the_ranking_outlasts_a_change_of_metric_or_direction)
{
    struct screen *screen = open_view(&suspects_view);
    const struct suspect *ranked = suspects_view_ranking(screen->explorer)->ranked.items;
    for (const char *key = "23i"; *key; key++) {
        screen_press(screen, (key_code)*key);
        assert_ptr_equal(suspects_view_ranking(screen->explorer)->ranked.items, ranked);
    }
    screen_play(screen, "t1s..<Enter>");
    assert_lacks(screen, "since 200 ms");
    screen_close(screen);
}

TEST(function_keys_count_the_views_that_are_offered)
{
    struct screen *screen = screen_of_demo();
    screen_play(screen, "<F7>");
    assert_ptr_equal(screen->explorer->view, &suspects_view);
    screen_play(screen, "<F10>");
    assert_shows(screen, "This trace has 7 views");
    screen_play(screen, "<F2>");
    assert_ptr_equal(screen->explorer->view, &tree_view);
    screen_close(screen);
}

TEST(only_new_rows_are_replayed)
{
    struct screen *screen = screen_of_demo();
    assert_false(key_leaves_work(screen, 'j'));
    assert_true(key_leaves_work(screen, 'l'));
    screen_close(screen);
}

TEST(enter_shows_a_suspect_in_the_tree)
{
    struct screen *screen = open_view(&suspects_view);
    assert_shows(screen, "Growing like a leak since 200 ms: holds 929 kB");
    screen_play(screen, "jj<Enter>");
    assert_ptr_equal(screen->explorer->view, &tree_view);
    assert_selection_has(screen, "AccessLog::append");
    screen_close(screen);
}

TEST(the_cursor_follows_the_tree)
{
    struct screen *screen = open_view(&suspects_view);
    screen_play(screen, "<Enter>/load_albums<Enter><Esc>");
    screen->explorer->view = &suspects_view;
    screen_resize(screen, 80, 24);
    assert_shows(screen, "There from early on: held 412 kB until the exit\n");
    screen_close(screen);
}

TEST(the_cursor_stays_on_the_fastest_until_a_row_is_chosen)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("v 10400 3\ns 3 app\ns 4 fast\ns 5 often\ni 10 1 2\ni 20 1 3\nt 1 0\nt 2 0\n"
          "a 1000 1\na 10 2\n",
          out);
    for (unsigned step = 1; step <= 40; step++)
        fprintf(out, "+ 0\n+ 1\n+ 1\nc %x\n", step * 100);
    char *trace = text_stream_close(&text);
    file_write("run", span_of(trace));
    free(trace);

    struct screen *screen = screen_of_file("run");
    screen_play(screen, "3<F7>");
    assert_selected(screen, "often");
    assert_shows(screen, "\n fast\n");
    screen_close(screen);
}

TEST(search_and_rules_work_on_suspects)
{
    struct screen *screen = open_view(&suspects_view);
    screen_play(screen, "/font_<Enter>n");
    assert_selection_has(screen, "font_open_face");
    screen_play(screen, "gx<Enter>g");
    assert_lacks(screen, "Exif::parse");
    assert_selection_has(screen, "font_shape_text");
    screen_close(screen);
}

TEST(the_blame_passes_to_the_caller_of_a_new_allocator)
{
    struct screen *screen = open_view(&suspects_view);
    assert_shows(screen, "Exif::parse");
    screen_play(screen, "A");
    assert_shows(screen, "allocator img::Exif::parse");
    assert_shows(screen, "img::decode_jpeg(");
    assert_shows(screen, "Growing like a leak since 200 ms: holds 929 kB");
    assert_lacks(screen, "Exif::parse(");
    screen_play(screen, "u");
    assert_shows(screen, "Exif::parse(");
    screen_close(screen);
}

TEST(the_histogram_follows_the_selection)
{
    struct screen *screen = open_view(&sizes_view);
    assert_shows(screen, "1,729 allocations, 5.31 MB");
    screen_play(screen, "g");
    assert_lacks(screen, "1,729 allocations");
    assert_shows(screen, "up to 2 MiB");
    screen_close(screen);
}

TEST(writing_saves_the_selected_suspect_or_for_programs_the_ranking)
{
    struct screen *screen = open_view(&suspects_view);
    screen_play(screen, "gjw<Enter>");
    assert_shows(screen, "Wrote suspect-font_shape_text.txt");
    char *text = file_read("suspect-font_shape_text.txt");
    assert_contains(text, "> font_shape_text  at thumbd.cpp:49");
    assert_contains(text, "export --suspect 2 ");

    screen_play(screen, "w<Ctrl-U>all.csv<Enter>");
    string_replace(&text, file_read("all.csv"));
    assert_contains(text, "AccessLog::append");
    free(text);
    screen_close(screen);
}

TEST(in_a_diff_both_views_name_their_side)
{
    file_write("empty", span_of("v 10400 3\nc 1\n"));
    struct query query = { .base = string_copy("empty") };
    string_list_add(&query.files, TESTS_FOLDER "/demo/demo.zst");
    struct error error;
    struct screen *screen = screen_open(result_open(&query, trace_load, NULL, &error));
    query_free(&query);

    while (screen->explorer->view != &suspects_view)
        screen_play(screen, "<Tab>");
    assert_shows(screen, "BEFORE      GROWTH");
    screen_play(screen, "<Tab>");
    assert_shows(screen, " after: ");
    screen_close(screen);
}

TEST(both_views_draw_at_any_size)
{
    const struct view *const tried[] = { &suspects_view, &sizes_view };
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        struct screen *screen = open_view(tried[i]);
        for (int height = 1; height < 30; height += 2)
            for (int width = 1; width < 130; width += 16)
                screen_resize(screen, width, height);
        assert_shows(screen, "Exif::parse");
        screen_close(screen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(function_keys_count_the_views_that_are_offered),
        cmocka_unit_test(a_new_metric_opens_at_its_hot_path_until_a_row_is_chosen),
        cmocka_unit_test(functions_opens_at_its_top_until_a_row_is_chosen),
        cmocka_unit_test(a_chosen_function_without_cost_has_a_row_until_it_is_left),
        cmocka_unit_test(the_ranking_outlasts_a_change_of_metric_or_direction),
        cmocka_unit_test(only_new_rows_are_replayed),
        cmocka_unit_test(enter_shows_a_suspect_in_the_tree),
        cmocka_unit_test(the_cursor_follows_the_tree),
        cmocka_unit_test_setup_teardown(the_cursor_stays_on_the_fastest_until_a_row_is_chosen,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test(search_and_rules_work_on_suspects),
        cmocka_unit_test(the_blame_passes_to_the_caller_of_a_new_allocator),
        cmocka_unit_test(the_histogram_follows_the_selection),
        cmocka_unit_test_setup_teardown(
            writing_saves_the_selected_suspect_or_for_programs_the_ranking, scratch_enter,
            scratch_leave),
        cmocka_unit_test_setup_teardown(in_a_diff_both_views_name_their_side, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test(both_views_draw_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
