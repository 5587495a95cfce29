/* Clicks, the wheel and drags, aimed at what the screen shows. */
#include "support/screen.h"
#include "support/test.h"

#include "analysis/time/time_range.h"
#include "ui/mouse.h"
#include "ui/terminal/mouse_reports.h"
#include "ui/widgets/chart.h"

static const char SHOP[] = "main;serve;parse 50\n"
                           "main;serve;render 30\n"
                           "main;load;fonts 15\n"
                           "main;audit 5\n";

/* The first cell of the first place where the screen has this text. */
static struct user_input spot_of(const struct screen *screen, const char *text)
{
    struct user_input spot = { .x = -1 };
    struct user_input cell = { 0 };
    for (const char *next = screen->text; *next && spot.x < 0;) {
        if (text_starts_with(next, text))
            spot = cell;
        bool ends_row = text_next_character(&next) == '\n';
        cell.x = ends_row ? 0 : cell.x + 1;
        cell.y += ends_row;
    }
    if (spot.x < 0)
        fail_msg("\"%s\" is not in\n%s", text, screen->text);
    return spot;
}

static void send(struct screen *screen, key_code key, struct user_input input)
{
    input.key = key;
    explorer_handle_input(screen->explorer, input, &screen->canvas);
    screen_resize(screen, screen->canvas.width, screen->canvas.height);
}

static struct user_input click(struct screen *screen, const char *text)
{
    struct user_input spot = spot_of(screen, text);
    send(screen, MOUSE_PRESS, spot);
    send(screen, MOUSE_RELEASE, spot);
    return spot;
}

static void double_click(struct screen *screen, const char *text)
{
    struct user_input spot = click(screen, text);
    spot.is_second = true;
    send(screen, MOUSE_PRESS, spot);
    send(screen, MOUSE_RELEASE, spot);
}

static int selected_y(const struct screen *screen)
{
    for (int y = 0; y < screen->canvas.height; y++)
        if (screen->canvas.cells[(ptrdiff_t)y * screen->canvas.width].is_selected)
            return y;
    fail_msg("no row is selected in\n%s", screen->text);
    return -1;
}

TEST(a_click_selects_a_row_its_arrow_opens_it_and_two_make_it_the_top)
{
    struct screen *screen = screen_of_folded(SHOP);
    int y = click(screen, "load").y;
    assert_int_equal(selected_y(screen), y);
    assert_selected(screen, "main;load");
    assert_lacks(screen, "fonts");
    click(screen, "▸ load");
    assert_shows(screen, "fonts");
    click(screen, "▾ serve");
    assert_lacks(screen, "render");
    double_click(screen, "serve");
    assert_string_equal(explorer_query(screen->explorer)->subtree, "main;serve");
    screen_close(screen);
}

TEST(tabs_boxes_and_lists_share_the_selection)
{
    struct screen *screen = screen_of_folded(SHOP);
    click(screen, "Flame");
    click(screen, "[fonts");
    assert_selected(screen, "main;load;fonts");
    click(screen, "Functions");
    click(screen, "render");
    assert_selected(screen, "main;serve;render");
    click(screen, "Graph");
    double_click(screen, "serve");
    click(screen, "parse");
    assert_selected(screen, "main;serve;parse");
    screen_close(screen);
}

TEST(the_wheel_scrolls_the_rows_under_a_cursor_that_stays)
{
    struct screen *screen = screen_of_demo();
    screen_play(screen, "g*gjjj");
    for (int view = 0; view < 2; view++) {
        int y = selected_y(screen);
        char *before = screen_selection(screen);
        screen_play(screen, "<WheelDown>");
        assert_int_equal(selected_y(screen), y);
        screen_play(screen, "kkk");
        assert_selected(screen, before);
        free(before);
        screen_play(screen, "3<Tab>gjjj");
    }
    screen_close(screen);
}

TEST(metrics_hints_and_switches_can_be_clicked)
{
    struct screen *screen = screen_of_demo();
    const struct explorer *explorer = screen->explorer;
    click(screen, "temporary");
    assert_string_equal(result_metric(explorer->result)->name, "temporary");

    screen_play(screen, "sa<Ctrl-U>hide:main<Enter>-g");
    struct user_input spot = spot_of(screen, " hide:main");
    send(screen, MOUSE_PRESS, spot);
    assert_int_equal(selected_y(screen), spot.y);
    assert_lacks(screen, "[x]");
    send(screen, MOUSE_PRESS, (struct user_input){ .x = 2, .y = spot.y });
    assert_int_equal(spot_of(screen, "[x]").y, spot.y);
    click(screen, "Space toggle");
    assert_lacks(screen, "[x]");
    click(screen, "FUNCTION");
    assert_null(explorer->panel);
    screen_close(screen);
}

TEST(a_prompt_ignores_the_mouse_and_a_message_shields_what_it_covers)
{
    struct screen *screen = screen_of_folded(SHOP);
    screen_play(screen, "/");
    click(screen, "audit");
    send(screen, MOUSE_WHEEL_DOWN, (struct user_input){ 0 });
    assert_string_equal(screen->explorer->prompt.editor.text, "");
    screen_play(screen, "<Esc>");
    assert_selected(screen, "main;serve;parse");

    struct user_input quit = spot_of(screen, "q quit");
    screen_play(screen, "9");
    send(screen, MOUSE_PRESS, quit);
    send(screen, MOUSE_RELEASE, quit);
    assert_false(screen->explorer->wants_to_quit);
    click(screen, "q quit");
    assert_true(screen->explorer->wants_to_quit);
    screen_close(screen);
}

TEST(a_click_on_a_suspect_is_as_moving_there)
{
    struct screen *screen = screen_of_demo();
    click(screen, "Suspects");
    screen_play(screen, "gjj");
    char *third = screen_selection(screen);
    int y = selected_y(screen);
    screen_play(screen, "g");
    send(screen, MOUSE_PRESS, (struct user_input){ .y = y });
    assert_selected(screen, third);
    free(third);
    screen_close(screen);
}

static struct time_range drag(struct screen *screen, int y, int from, int to)
{
    send(screen, MOUSE_PRESS, (struct user_input){ .x = from, .y = y });
    send(screen, MOUSE_DRAG, (struct user_input){ .x = (from + to) / 2, .y = y + 1 });
    send(screen, MOUSE_DRAG, (struct user_input){ .x = to, .y = -1 });
    send(screen, MOUSE_RELEASE, (struct user_input){ .x = to, .y = -1 });
    return screen->explorer->result->range;
}

TEST(a_drag_either_way_sets_the_range_that_keys_would_in_one_step)
{
    struct screen *screen = screen_of_demo();
    int y = click(screen, "Timeline").y + 3;
    screen_play(screen, "<Home>}[}l");
    struct time_range expected = screen->explorer->result->range;
    screen_play(screen, "<Esc>");

    size_t steps = screen->explorer->undo.count;
    int left = CHART_MARGIN + 11;
    assert_true(time_ranges_equal(drag(screen, y, left, left + 10), expected));
    assert_int_equal(screen->explorer->undo.count, steps + 1);
    screen_play(screen, "u");
    assert_true(time_ranges_equal(drag(screen, y, left + 10, left), expected));
    assert_true(time_ranges_equal(drag(screen, y, left + 10, left + 10),
                                  (struct time_range){ 0, expected.to }));
    assert_int_equal(drag(screen, y, left, 5000).to,
                     trace_duration(screen->explorer->result->trace));
    screen_close(screen);
}

TEST(a_click_on_a_tab_does_not_lose_a_range_that_is_still_due)
{
    struct screen *screen = screen_of_demo();
    click(screen, "Timeline");
    struct user_input tab = spot_of(screen, "Tree");
    explorer_handle_key(screen->explorer, '{');
    send(screen, MOUSE_PRESS, tab);
    assert_ptr_equal(screen->explorer->view, &tree_view);
    assert_non_null(explorer_query(screen->explorer)->time);
    screen_close(screen);
}

static struct user_input report(struct mouse_reports *reports, enum report_form form,
                                const char *bytes)
{
    struct user_input input = { 0 };
    mouse_report_start(reports, form);
    for (; *bytes; bytes++)
        assert_true(mouse_report_take(reports, (unsigned char)*bytes, &input));
    return input;
}

TEST(reports_of_both_forms_are_read_and_other_buttons_are_dropped)
{
    struct mouse_reports reports = { 0 };
    struct user_input input = report(&reports, REPORT_SGR, "0;300;5M");
    assert_true(input.key == MOUSE_PRESS && input.x == 299 && input.y == 4 && !input.is_second);
    input = report(&reports, REPORT_SGR, "32;-3;99999999999999M");
    assert_true(input.key == MOUSE_DRAG && input.x < 0 && input.y > 2000);
    assert_int_equal(report(&reports, REPORT_SGR, "0;1;1m").key, MOUSE_RELEASE);
    assert_int_equal(report(&reports, REPORT_SGR, "2;1;1M").key, 0);
    assert_int_equal(report(&reports, REPORT_SGR, "2;1;1m").key, 0);
    assert_int_equal(report(&reports, REPORT_SGR, "81;1;1M").key, MOUSE_WHEEL_DOWN);

    input = report(&reports, REPORT_BYTES, " \xff!");
    assert_true(input.key == MOUSE_PRESS && input.x == 222 && input.y == 0);
    assert_int_equal(report(&reports, REPORT_BYTES, "#qq").key, MOUSE_RELEASE);

    report(&reports, REPORT_SGR, "0;1");
    assert_false(mouse_report_take(&reports, 'q', &input));
    assert_false(mouse_report_take(&reports, '1', &input));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_selects_a_row_its_arrow_opens_it_and_two_make_it_the_top),
        cmocka_unit_test(tabs_boxes_and_lists_share_the_selection),
        cmocka_unit_test(the_wheel_scrolls_the_rows_under_a_cursor_that_stays),
        cmocka_unit_test(metrics_hints_and_switches_can_be_clicked),
        cmocka_unit_test(a_prompt_ignores_the_mouse_and_a_message_shields_what_it_covers),
        cmocka_unit_test(a_click_on_a_suspect_is_as_moving_there),
        cmocka_unit_test(a_drag_either_way_sets_the_range_that_keys_would_in_one_step),
        cmocka_unit_test(a_click_on_a_tab_does_not_lose_a_range_that_is_still_due),
        cmocka_unit_test(reports_of_both_forms_are_read_and_other_buttons_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
