/* The graph view, through the explorer's keys. */
#include "support/screen.h"
#include "support/test.h"

#include "support/folded.h"

static const char folded[] = "main;serve;load 70\n"
                             "main;boot;load;read 20\n"
                             "main;serve;retry;serve 10\n"
                             "main;idle 0\n";

static struct screen *in_graph(struct screen *screen)
{
    screen_play(screen, "<Tab><Tab>");
    assert_ptr_equal(screen->explorer->view, &graph_view);
    return screen;
}

TEST(the_selection_follows_a_walk_there_and_back)
{
    struct screen *screen = in_graph(screen_of_folded(folded));
    assert_shows(screen, "2 callers");
    screen_play(screen, "kk");
    assert_selected(screen, "main;boot");
    screen_play(screen, "<Enter>hh");
    assert_shows(screen, "no callers");
    screen_play(screen, "<Backspace><Backspace><Backspace>");
    assert_shows(screen, "2 callers");
    assert_selected(screen, "main;boot");
    screen_play(screen, "<Backspace>");
    assert_shows(screen, "This is where the walk began");
    screen_play(screen, "G<Enter><Enter>");
    assert_ptr_equal(screen->explorer->view, &tree_view);
    assert_selected(screen, "main;boot;load;read");
    screen_close(screen);
}

TEST(a_search_moves_the_centre_and_reaches_repetitions)
{
    struct screen *screen = in_graph(screen_of_folded(folded));
    screen_play(screen, "/serve<Enter>");
    assert_shows(screen, "2 callees");
    screen_play(screen, "n");
    assert_shows(screen, "serve(1)");
    screen_press(screen, '<');
    assert_shows(screen, "serve(1)");
    screen_play(screen, "<Backspace><Backspace>");
    assert_shows(screen, "2 callers");
    screen_close(screen);
}

TEST(the_graph_follows_the_query)
{
    struct screen *screen = in_graph(screen_of_folded(folded));
    screen_play(screen, "i");
    assert_true(strstr(screen->text, "1 callee") < strstr(screen->text, "2 callers"));
    screen_play(screen, "ikkm");
    assert_lacks(screen, "─ boot");
    screen_play(screen, "d<Ctrl-U>hide:main<Enter>");
    assert_shows(screen, "No call has a cost in this metric.");
    screen_play(screen, "jkhl<Backspace>u");
    assert_shows(screen, "FUNCTION");
    screen_close(screen);
}

TEST(writing_offers_the_formats_of_the_view)
{
    struct screen *screen = in_graph(screen_of_folded(folded));
    screen_play(screen, "w<Tab><Tab><Tab><Tab>");
    assert_shows(screen, "leaked-Graph.dot");
    screen_play(screen, "<Tab>");
    assert_shows(screen, "leaked-Graph.txt");
    screen_play(screen, "<Esc><Shift-Tab>w<Tab><Tab><Tab><Tab>");
    assert_shows(screen, "leaked-Functions.txt");
    screen_close(screen);
}

TEST(the_cursor_shows_at_any_size)
{
    struct screen *screen = in_graph(screen_of_folded(folded));
    for (int height = 1; height <= 16; height++) {
        for (int width = 1; width <= 81; width += 8) {
            screen_resize(screen, width, height);
            for (const char *key = "gjjjjG"; *key; key++) {
                screen_press(screen, (key_code)*key);
                int selected_rows = 0;
                for (int row = 0; row < height; row++)
                    selected_rows += screen->canvas.cells[(size_t)row * (size_t)width].is_selected;
                assert_int_equal(selected_rows, 1);
            }
        }
    }
    screen_close(screen);
}

TEST(the_demo_looks_right)
{
    struct screen *screen = in_graph(screen_of_demo());
    screen_play(screen, "2/decode_jpeg<Enter>k");
    assert_snapshot(screen, "graph");
    screen->canvas.is_ascii = true;
    screen_play(screen, "3/handle<Enter>G");
    screen_resize(screen, 60, 14);
    assert_snapshot(screen, "graph_ascii");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_selection_follows_a_walk_there_and_back),
        cmocka_unit_test(a_search_moves_the_centre_and_reaches_repetitions),
        cmocka_unit_test(the_graph_follows_the_query),
        cmocka_unit_test(writing_offers_the_formats_of_the_view),
        cmocka_unit_test(the_cursor_shows_at_any_size),
        cmocka_unit_test(the_demo_looks_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
