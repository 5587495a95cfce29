/* The Timeline view and the time prompt, on the demo trace. */
#include "support/random.h"
#include "support/screen.h"
#include "support/test.h"

static int open_timeline(void **state)
{
    struct screen *screen = *state = screen_of_demo();
    while (screen->explorer->view != &timeline_view)
        screen_press(screen, PRESS_TAB);
    return 0;
}

static int close_timeline(void **state)
{
    screen_close(*state);
    return 0;
}

#define TIMELINE_TEST(name) cmocka_unit_test_setup_teardown(name, open_timeline, close_timeline)

static void the_chart_in_both_modes(void **state)
{
    struct screen *screen = *state;
    assert_snapshot(screen, "timeline");
    screen_play(screen, "{[{{a");
    assert_snapshot(screen, "timeline-range");
    screen->canvas.is_ascii = true;
    screen_play(screen, "a");
    assert_snapshot(screen, "timeline-ascii");
}

static void the_tree_follows_the_cursor_and_one_undo_returns(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "hh{");
    assert_shows(screen, "live at");
    assert_shows(screen, "LIVE");
    screen_play(screen, "[hh");
    assert_shows(screen, "GROWTH");
    screen_play(screen, "u");
    assert_shows(screen, "live at");
    screen_play(screen, "u");
    assert_null(screen->explorer->adopted->query.time);
    screen_play(screen, "U<Esc>");
    assert_null(screen->explorer->adopted->query.time);
}

static void a_held_key_costs_one_replay(void **state)
{
    struct screen *screen = *state;
    stamp before = screen->explorer->result->stamp;
    for (int i = 0; i < 20; i++)
        explorer_handle_key(screen->explorer, 'h');
    assert_equal(screen->explorer->result->stamp, before);
    screen_press(screen, 'h');
    assert_int_not_equal(screen->explorer->result->stamp, before);
    assert_equal(screen->explorer->undo.count, 1);
}

TEST(keys_typed_before_the_first_drawing_move_by_a_column)
{
    struct screen *screen = screen_of_demo();
    while (screen->explorer->view != &timeline_view)
        explorer_handle_key(screen->explorer, PRESS_TAB);
    screen_press(screen, 'h');
    assert_shows(screen, "live at 2.21 s");
    screen_close(screen);
}

static void a_command_sees_the_moves_before_it(void **state)
{
    struct screen *screen = *state;
    explorer_handle_key(screen->explorer, '{');
    screen_press(screen, PRESS_BACK_TAB);
    assert_shows(screen, "live at");
}

static void the_prompt_previews_and_keeps_errors_in_place(void **state)
{
    struct screen *screen = *state;
    screen_play(screen, "t100ms..200ms");
    assert_shows(screen, "growth from 100 ms to 200 ms");
    screen_play(screen, "<Esc>");
    assert_lacks(screen, "growth");
    screen_play(screen, "t2..1<Enter>");
    assert_shows(screen, "reversed");
    assert_shows(screen, "Time: 2..1");
    screen_play(screen, "<Ctrl-U>0.15<Enter>");
    assert_shows(screen, "live at 150 ms");
    assert_equal(screen->explorer->undo.count, 1);
    screen_play(screen, "t<Ctrl-U><Enter>");
    assert_null(screen->explorer->adopted->query.time);
}

static void jumping_to_the_peak_stops_just_after_it(void **state)
{
    struct screen *screen = *state;

    screen_play(screen, "2");
    int64_t peak = result_whole(screen->explorer->result);
    screen_play(screen, "P");
    assert_equal(result_whole(screen->explorer->result), peak);
    screen_play(screen, "hh");
    assert_true(result_whole(screen->explorer->result) < peak);
}

static void no_keys_or_size_lead_to_a_refused_range(void **state)
{
    static const key_code keys[] = { 'h', 'l', '{', '}', '[',        ']',      '+', '+',
                                     '+', '-', '=', ',', '.',        'a',      'P', 'j',
                                     'i', 'u', '1', '3', PRESS_HOME, PRESS_END };
    struct screen *screen = *state;
    struct random random = { 1 };
    for (int i = 0; i < 600; i++) {
        if (random_one_in(&random, 20))
            screen_resize(screen, 1 + (int)random_below(&random, 130),
                          1 + (int)random_below(&random, 45));
        screen_press(screen, RANDOM_PICK(&random, keys));
        assert_false(screen->explorer->message && screen->explorer->message_role == ROLE_WARNING);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(the_chart_in_both_modes),
        TIMELINE_TEST(the_tree_follows_the_cursor_and_one_undo_returns),
        TIMELINE_TEST(a_held_key_costs_one_replay),
        cmocka_unit_test(keys_typed_before_the_first_drawing_move_by_a_column),
        TIMELINE_TEST(a_command_sees_the_moves_before_it),
        TIMELINE_TEST(the_prompt_previews_and_keeps_errors_in_place),
        TIMELINE_TEST(jumping_to_the_peak_stops_just_after_it),
        TIMELINE_TEST(no_keys_or_size_lead_to_a_refused_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
