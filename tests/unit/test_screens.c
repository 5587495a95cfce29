/* Whole screens of the demo trace, compared with tests/snapshots. */
#include "support/screen.h"
#include "support/test.h"

static void assert_screen(const char *name, int width, int height, const char *script)
{
    struct screen *screen = screen_of_demo();
    screen_resize(screen, width, height);
    screen_play(screen, script);
    assert_snapshot(screen, name);
    screen_close(screen);
}

TEST(it_opens_on_the_hot_path)
{
    assert_screen("opening", 80, 24, "");
}

TEST(a_wide_screen_has_every_metric)
{
    assert_screen("wide_inverted", 150, 20, "3ige");
}

TEST(the_tree_stays_in_sight_above_the_rules)
{
    assert_screen("rules", 80, 24, "x<Enter>s");
}

TEST(a_small_ascii_screen_keeps_the_names)
{
    struct screen *screen = screen_of_demo();
    screen->canvas.is_ascii = true;
    screen_resize(screen, 44, 12);
    assert_snapshot(screen, "small_ascii");
    screen_close(screen);
}

TEST(start_up_frames_share_a_row)
{
    struct screen *screen = screen_of_file(TESTS_FOLDER "/services/queue.zst");
    assert_shows(screen, "clone3 ›13› queue::run_jobs");
    assert_lacks(screen, "catch_unwind");
    screen_play(screen, "/do_call<Enter>");
    assert_shows(screen, "std::panicking::catch_unwind::do_call");
    screen_play(screen, "J");
    assert_shows(screen, "clone3 ›13› queue::run_jobs");
    screen_close(screen);

    screen = screen_of_file(TESTS_FOLDER "/services/workers.zst");
    screen_play(screen, "2");
    assert_shows(screen, "clone3 ›7› shop::serve");
    screen_close(screen);

    screen =
        screen_of_folded("runtime.goexit;runtime.main;main.main;main.load 5\n"
                         "main;std::rt::lang_start;std::rt::lang_start_internal;app::main 3\n");
    assert_shows(screen, "runtime.goexit ›1› main.main");
    assert_shows(screen, "main ›2› app::main");
    screen_close(screen);
}

TEST(a_chain_hides_no_cost_of_the_users)
{
    struct screen *screen = screen_of_folded("clone3;start_thread;worker 1000\n"
                                             "clone3;start_thread;__libc_setup 1\n");
    screen_play(screen, "g");
    assert_shows(screen, "clone3 ›1› worker");
    assert_shows(screen, "J shows 3 joined frames with 1 B more");
    screen_close(screen);

    screen = screen_of_folded("clone3;start_thread;worker 1000\n"
                              "clone3;start_thread;janitor 1\n");
    assert_shows(screen, "janitor");
    screen_close(screen);
}

TEST(a_long_chain_splits_on_request_and_not_in_passing)
{
    struct screen *screen = screen_of_folded("main;serve;route;handle;parse;copy 9\n");
    assert_shows(screen, "serve ›3› copy");
    screen_play(screen, "<Tab>jjjjjg<Shift-Tab>");
    assert_shows(screen, "serve ›3› copy");
    screen_play(screen, "Jj");
    assert_selected(screen, "main;serve;route");
    screen_play(screen, "Jh");
    assert_selected(screen, "main");
    screen_play(screen, "^");
    assert_shows(screen, "handle");
    screen_close(screen);
}

TEST(rows_without_a_cost_share_one_until_it_is_opened)
{
    struct screen *screen = screen_of_file(TESTS_FOLDER "/services/pages.zst");
    screen_play(screen, "1/^Py_InitializeFromConfig<Enter><Enter>e");
    assert_shows(screen, " more\n");
    assert_lacks(screen, "PyDict_Copy");
    screen_play(screen, "/^PyDict_Copy<Enter>");
    assert_shows(screen, "PyDict_SetItemString");
    screen_close(screen);
}

TEST(ancestors_stay_in_sight)
{
    string_list stacks = { 0 };
    for (int i = 10; i < 50; i++)
        string_list_format(&stacks, "main;walk;walk;walk;visit;leaf%d 1\n", i);
    char *folded = string_list_join(&stacks, "");
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "g*");
    assert_lacks(screen, "▲");
    screen_play(screen, "G");
    assert_shows(screen, "▲ main › walk x3 › visit\n");
    screen_close(screen);
    free(folded);
    string_list_free(&stacks);
}

TEST(similar_names_show_where_they_differ)
{
    struct screen *screen = screen_of_folded(
        "main;img::resize<float>(int) 4\n"
        "main;img::resize<short>(int) 3\n"
        "main;a_namespace_with_a_very_long_name::and_another_one_inside_of_it::Table::insert() 2\n"
        "main;a_namespace_with_a_very_long_name::and_another_one_inside_of_it::Table::rehash() "
        "1\n");
    for (int view = 0; view < 2; view++) {
        assert_shows(screen, "resize<float>");
        assert_shows(screen, "resize<short>");
        assert_shows(screen, "…insert");
        assert_shows(screen, "…rehash");
        screen_play(screen, "<Tab>");
    }
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_on_the_hot_path),
        cmocka_unit_test(a_wide_screen_has_every_metric),
        cmocka_unit_test(the_tree_stays_in_sight_above_the_rules),
        cmocka_unit_test(a_small_ascii_screen_keeps_the_names),
        cmocka_unit_test(start_up_frames_share_a_row),
        cmocka_unit_test(a_chain_hides_no_cost_of_the_users),
        cmocka_unit_test(a_long_chain_splits_on_request_and_not_in_passing),
        cmocka_unit_test(rows_without_a_cost_share_one_until_it_is_opened),
        cmocka_unit_test(ancestors_stay_in_sight),
        cmocka_unit_test(similar_names_show_where_they_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
