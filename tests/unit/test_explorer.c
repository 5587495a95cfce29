/* What keys do, told by the screen and the selection. */
#include "support/folded.h"
#include "support/screen.h"
#include "support/test.h"

#define SHOP                                                                                       \
    "main;audit@shop#audit.c:18 500\n"                                                             \
    "main;report;format;pad 300\n"                                                                 \
    "main;report;sum 20/90\n"                                                                      \
    "main;fonts;pad 100\n"                                                                         \
    "main;scratch 0/7\n"

static int open_shop(void **state)
{
    *state = screen_of_folded(SHOP);
    return 0;
}

static int close_shop(void **state)
{
    screen_close(*state);
    return 0;
}

#define SHOP_TEST(name) cmocka_unit_test_setup_teardown(name, open_shop, close_shop)

static void moving_opens_and_closes(void **state)
{
    struct screen *screen = *state;
    assert_selected(screen, "main;audit");
    screen_play(screen, "jll");
    assert_selected(screen, "main;report;format");
    screen_play(screen, "hh");
    assert_selected(screen, "main;report");
    assert_lacks(screen, "format");
    screen_play(screen, "g*G");
    assert_selected(screen, "main;scratch");
    assert_shows(screen, "format");
}

static void selection_and_open_rows_return_when_a_rule_is_switched_off(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "je");
    assert_selected(screen, "main;report;format;pad");
    screen_play(screen, "sahide:report<Enter>");
    assert_selected(screen, "main");
    assert_lacks(screen, "format");
    screen_play(screen, "<Space>");
    assert_selected(screen, "main;report;format;pad");
    assert_shows(screen, "sum");
}

static void the_focus_survives_rules_metrics_and_inverting(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "j<Enter>jsahide:report<Enter><Space><Esc>2ii");
    assert_selected(screen, "main;report;format");
    assert_lacks(screen, "audit");
    screen_play(screen, "<Backspace>");
    assert_selected(screen, "main;report;format");
    assert_shows(screen, "audit");
}

static void undo_and_redo_retrace_each_change(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "x<Enter>iu");
    assert_lacks(screen, "its callers");
    assert_shows(screen, "500 B suppressed");
    screen_play(screen, "u");
    assert_selected(screen, "main;audit");
    assert_lacks(screen, "suppressed");
    screen_play(screen, "u");
    assert_shows(screen, "Nothing to undo");
    screen_play(screen, "UU");
    assert_shows(screen, "its callers");
    assert_shows(screen, "500 B suppressed");
}

static void inverting_keeps_the_function(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "jji");
    assert_selected(screen, "pad;fonts");
    screen_play(screen, "kki");
    assert_selected(screen, "main;report;format;pad");
}

TEST(inverting_twice_returns_to_the_same_level_of_a_recursion)
{
    struct screen *screen = screen_of_folded("main;walk;visit;walk;visit;copy 9\n");
    screen_play(screen, "gjJi");
    assert_selected(screen, "copy;visit;walk");
    screen_play(screen, "i");
    assert_selected(screen, "main;walk");
    screen_close(screen);
}

static void search_goes_through_closed_branches_and_round(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "/p.d<Enter>");
    assert_selected(screen, "main;report;format;pad");
    screen_play(screen, "n");
    assert_selected(screen, "main;fonts;pad");
    screen_play(screen, "n");
    assert_selected(screen, "main;report;format;pad");
    screen_play(screen, "N");
    assert_selected(screen, "main;fonts;pad");
}

static void a_match_is_highlighted(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "/orm<Enter>j");
    size_t highlighted = 0;
    for (int cell = 0; cell < screen->canvas.width * screen->canvas.height; cell++)
        highlighted += screen->canvas.cells[cell].role == ROLE_MATCH;
    assert_equal(highlighted, strlen("orm"));
}

static void a_cancelled_search_leaves_no_trace(void **state)
{
    struct screen *screen = *state;
    char *before = string_copy(screen->text);
    screen_play(screen, "/pad");
    assert_shows(screen, "format");
    screen_play(screen, "(<Enter>");
    assert_shows(screen, "missing closing parenthesis");
    screen_play(screen, "<Esc>");
    assert_owned_text(before, screen->text);
}

static void a_draft_shows_its_effect_and_offers_file_and_module(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "x");
    assert_shows(screen, "Rule: leak:^audit$");
    assert_shows(screen, "Would hide 500 B leaked, in 1 matching stack");
    screen_play(screen, "<Tab>");
    assert_shows(screen, "Rule: leak:^audit.c$");
    screen_play(screen, "<Tab>");
    assert_shows(screen, "Rule: leak:^shop$");
    screen_play(screen, "<Ctrl-U>hide-re:p.d");
    assert_shows(screen, "Would hide 400 B leaked, in 2 matching stacks");
    screen_play(screen, "<Ctrl-U>hide:<Enter>");
    assert_shows(screen, "Rule: hide:");
    screen_play(screen, "<Esc>q");
    assert_lacks(screen, "suppressed");
    assert_true(screen->explorer->wants_to_quit);
}

static void the_panel_edits_switches_and_deletes(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "saleak:fonts<Enter>aleak:nowhere<Enter>");
    assert_shows(screen, "unused");
    screen_play(screen, "e<Ctrl-U>leak:audit<Enter>");
    assert_shows(screen, "600 B suppressed");
    screen_play(screen, "-");
    assert_lacks(screen, "[x]");
    screen_play(screen, "+d");
    assert_shows(screen, "100 B suppressed");
}

static void one_key_shows_what_a_rule_hides(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "saleak:fonts<Enter><Enter>");
    assert_selected(screen, "main;fonts;pad");
    assert_lacks(screen, "audit");
    screen_play(screen, "<Esc>");
    assert_shows(screen, "audit");
}

static void what_a_rule_hides_is_shown_in_a_metric_that_has_any_of_it(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "sahide:scratch<Enter><Enter>");
    assert_selected(screen, "main;scratch");
    assert_equal(screen->explorer->result->metric, ALLOCATIONS);
}

static void prompts_have_line_editing(void **state)
{
    static const char *const steps[][2] = {
        { "/one two", "one two" },
        { "<Home>é<Right>日", "éo日ne two" },
        { "<Backspace><Delete>", "éoe two" },
        { "<End><Ctrl-W>", "éoe " },
        { "<Left><Left><Ctrl-K>", "éo" },
        { "<Ctrl-U>q", "q" },
    };
    struct screen *screen = *state;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        screen_play(screen, steps[i][0]);
        assert_string_equal(screen->explorer->prompt.editor.text, steps[i][1]);
    }
}

TEST(deep_trees_keep_their_names_on_screen)
{
    struct text_stream folded;
    FILE *out = text_stream_open(&folded);
    for (int forks = 1; forks <= 100; forks++) {
        for (int depth = 0; depth < forks; depth++)
            fputs("descend;", out);
        fputs(forks < 100 ? "aside 1\n" : "the_innermost_function 9999\n", out);
    }
    char *text = text_stream_close(&folded);
    struct screen *screen = screen_of_folded(text);
    assert_shows(screen, "· the_innermost_function");
    screen_close(screen);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHOP_TEST(moving_opens_and_closes),
        SHOP_TEST(selection_and_open_rows_return_when_a_rule_is_switched_off),
        SHOP_TEST(the_focus_survives_rules_metrics_and_inverting),
        SHOP_TEST(undo_and_redo_retrace_each_change),
        SHOP_TEST(inverting_keeps_the_function),
        cmocka_unit_test(inverting_twice_returns_to_the_same_level_of_a_recursion),
        SHOP_TEST(search_goes_through_closed_branches_and_round),
        SHOP_TEST(a_match_is_highlighted),
        SHOP_TEST(a_cancelled_search_leaves_no_trace),
        SHOP_TEST(a_draft_shows_its_effect_and_offers_file_and_module),
        SHOP_TEST(the_panel_edits_switches_and_deletes),
        SHOP_TEST(one_key_shows_what_a_rule_hides),
        SHOP_TEST(what_a_rule_hides_is_shown_in_a_metric_that_has_any_of_it),
        SHOP_TEST(prompts_have_line_editing),
        cmocka_unit_test(deep_trees_keep_their_names_on_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
