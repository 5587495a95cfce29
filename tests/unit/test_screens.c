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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_opens_on_the_hot_path),
        cmocka_unit_test(a_wide_screen_has_every_metric),
        cmocka_unit_test(the_tree_stays_in_sight_above_the_rules),
        cmocka_unit_test(a_small_ascii_screen_keeps_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
