/* Transforms, the functions view and the source pane, through the explorer's keys. */
#include "support/screen.h"
#include "support/test.h"

#include "analysis/reports/line_costs.h"
#include "support/folded.h"

static const char folded[] = "main;serve;db::load#db.c:7;std::grow 70\n"
                             "main;serve;walk;walk;db::load#db.c:7 20\n"
                             "main;boot;read 10\n";

TEST(the_selection_follows_each_transform_and_undo)
{
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "F");
    assert_selected(screen, "main;serve;db::load");
    assert_shows(screen, "runtime folded");
    screen_play(screen, "ooo");
    assert_selected(screen, "main;serve;db");
    screen_play(screen, "f");
    assert_selected(screen, "db");
    assert_shows(screen, "leaked 90 B");
    assert_shows(screen, "focus db (filters)");
    screen_play(screen, "zz");
    assert_selected(screen, "main;serve;db::load");
    screen_play(screen, "km");
    assert_selected(screen, "main");
    assert_shows(screen, "merge serve");
    screen_play(screen, "u");
    assert_lacks(screen, "merge serve");
    screen_close(screen);
}

TEST(a_key_makes_the_selected_function_an_allocator)
{
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "kA");
    assert_selected(screen, "main;serve");
    assert_shows(screen, "allocator db::load");
    assert_shows(screen, "leaked 100 B");
    assert_lacks(screen, "std::grow");
    screen_play(screen, "u");
    assert_lacks(screen, "allocator");
    screen_play(screen, "gAA");
    assert_shows(screen, "no caller to charge");
    screen_close(screen);
}

TEST(folding_has_a_crumb_only_where_it_does_something)
{
    struct screen *screen = screen_of_folded("main;serve 1\n");
    screen_play(screen, "F");
    assert_lacks(screen, "runtime folded");
    assert_shows(screen, "No stack here has a runtime to fold");
    screen_close(screen);
}

TEST(the_top_survives_a_transform_above_it)
{
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "k<Enter>O");
    assert_string_equal(screen->explorer->adopted->query.subtree, "main;serve;db::load");
    screen_play(screen, "ooo");
    assert_string_equal(screen->explorer->adopted->query.subtree, "main;serve;db");
    screen_close(screen);
}

TEST(the_interest_filter_shows_as_it_is_typed)
{
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "&load");
    assert_shows(screen, "Nothing passes the filter");
    screen_play(screen, "<Ctrl-U>walk");
    assert_shows(screen, "leaked 20 B");
    screen_play(screen, "<Tab><Enter>");
    assert_shows(screen, "match walk, no callers");
    assert_lacks(screen, "serve");
    screen_play(screen, "&<Ctrl-U>boot<Esc>");
    assert_shows(screen, "leaked 20 B");
    screen_play(screen, "&<Ctrl-U><Enter>");
    assert_shows(screen, "leaked 100 B");
    screen_close(screen);
}

TEST(the_list_of_functions_sorts_filters_and_leads_to_the_tree)
{
    struct screen *screen = screen_of_folded(folded);
    screen_play(screen, "<Tab>");
    assert_shows(screen, "FUNCTION (7)");
    screen_play(screen, "j");
    assert_selected(screen, "main;serve;db::load");
    screen_play(screen, "j");
    assert_selected(screen, "main;boot;read");
    screen_play(screen, " ");
    assert_selected(screen, "main");
    screen_play(screen, "/^w<Enter>");
    assert_shows(screen, "FUNCTION (1 matching ^w)");
    assert_shows(screen, "20 B  20.0%");
    screen_play(screen, "<Enter>");
    assert_ptr_equal(screen->explorer->view, &tree_view);
    assert_selected(screen, "main;serve;walk");
    assert_lacks(screen, "read");
    screen_close(screen);
}

TEST(a_line_counts_a_recursive_stack_once)
{
    struct result *result =
        result_from_folded("main#a.c:1;f#a.c:2;f#a.c:2;f#a.c:3 5\nmain#a.c:1;g#b.c:2 7\n");
    struct line_costs costs = line_costs_of(result, result->trace->frames.items[0].file);
    assert_equal(line_cost(&costs, 1), 12);
    assert_equal(line_cost(&costs, 2), 5);
    assert_equal(line_cost(&costs, 3), 5);
    assert_equal(line_cost(&costs, 4), 0);
    line_costs_free(&costs);
    result_free(result);
}

TEST(the_source_is_found_through_a_map_and_handed_to_the_editor)
{
    string_list maps = { 0 };
    string_list_add(&maps, "/build/other=/nowhere");
    string_list_add(&maps, "/build/=" TESTS_FOLDER);
    struct screen *screen = screen_of_folded("main#/build/demo/demo.rules:1 5\n");
    screen->explorer->source_maps = &maps;
    screen_play(screen, "v");
    assert_shows(screen, "5 B      1");
    assert_shows(screen, "leak:font_open_face");

    setenv("VISUAL", " edit  -w ", 1);
    screen_play(screen, "E");
    assert_owned_text(string_list_join(&screen->explorer->program, "|"),
                      "edit|-w|+1|" TESTS_FOLDER "/demo/demo.rules");
    screen_close(screen);
    string_list_free(&maps);
}

TEST(only_regular_files_are_opened)
{
    static const char *const cases[][2] = {
        { "main#/dev/zero:1 5\n", "not a regular file" },
        { "main#-:1 5\n", "./-: No such file" },
        { "main 5\n", "no source line for this row" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct screen *screen = screen_of_folded(cases[i][0]);
        screen_play(screen, "vE");
        assert_shows(screen, cases[i][1]);
        assert_equal(screen->explorer->program.count, 0);
        screen_close(screen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_selection_follows_each_transform_and_undo),
        cmocka_unit_test(a_key_makes_the_selected_function_an_allocator),
        cmocka_unit_test(folding_has_a_crumb_only_where_it_does_something),
        cmocka_unit_test(the_top_survives_a_transform_above_it),
        cmocka_unit_test(the_interest_filter_shows_as_it_is_typed),
        cmocka_unit_test(the_list_of_functions_sorts_filters_and_leads_to_the_tree),
        cmocka_unit_test(a_line_counts_a_recursive_stack_once),
        cmocka_unit_test(the_source_is_found_through_a_map_and_handed_to_the_editor),
        cmocka_unit_test(only_regular_files_are_opened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
