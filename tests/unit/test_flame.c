/* The flame graph's layout, and its view through the explorer's keys. */
#include "support/screen.h"
#include "support/test.h"

#include "analysis/reports/flame.h"
#include "support/trees.h"

static const char folded[] = "main;serve;parse@libjson.so 500\n"
                             "main;serve;render 250\n"
                             "main;boot;read 247\n"
                             "main;tiny;speck 2\n"
                             "main;mote 1\n";

static struct screen *flame_of(struct screen *screen)
{
    while (screen->explorer->view != &flame_view)
        screen_play(screen, "<Tab>");
    return screen;
}

static int64_t magnitude_of(struct result *result, node_id node)
{
    return tree_weight(result->tree, result_weights(result, result->metric), node).magnitude;
}

static size_t count_wide_nodes(struct result *result, struct random *random, double percent)
{
    double least = (double)magnitude_of(result, result->top) * percent / 100;
    id_list nodes = all_nodes(result->tree, random);
    size_t count = 0;
    ARRAY_EACH (node, nodes) {
        node_id above = *node;
        while (above != result->top && above != NO_ID)
            above = tree_parent(result->tree, above);
        int64_t width = magnitude_of(result, *node);
        count += *node != ROOT_NODE && above != NO_ID && width > 0 && (double)width >= least;
    }
    ARRAY_FREE(nodes);
    return count;
}

static void assert_nested_without_overlap(const struct flame *flame, struct result *result)
{
    ARRAY_EACH (box, flame->boxes) {
        bool has_parent = box->level == 0 && box->start + box->width <= flame->width;
        assert_equal(box->width, magnitude_of(result, box->node));
        for (const struct flame_box *other = flame->boxes.items; other < box; other++) {
            if (other->level == box->level)
                assert_true(other->start + other->width <= box->start);
            if (other->node == tree_parent(result->tree, box->node))
                has_parent = other->level + 1 == box->level && other->start <= box->start &&
                             box->start + box->width <= other->start + other->width;
        }
        assert_true(has_parent);
    }
}

TEST(each_node_that_is_wide_enough_has_a_box_within_its_parents)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        struct random random = { seed };
        struct result *result = result_at_random(&random);
        apply_random_query(result, &random);
        struct listing_limits limits = { .min_percent = random_below(&random, 20) };
        struct flame flame;
        struct error error;
        assert_true(flame_make(&flame, result, limits, NULL, &error));
        assert_nested_without_overlap(&flame, result);
        assert_equal(flame.boxes.count, count_wide_nodes(result, &random, limits.min_percent));
        flame_free(&flame);
        result_free(result);
    }
}

static char *caption(const char *name, size_t room)
{
    struct span span = flame_caption(name, room);
    return string_copy_span(span.start, span.length);
}

TEST(a_caption_gives_up_the_parameters_and_then_the_class)
{
    assert_owned_text(caption("int db::load(char)", 18), "int db::load(char)");
    assert_owned_text(caption("int db::load(char)", 8), "db::load");
    assert_owned_text(caption("int db::load(char)", 7), "load");
    assert_owned_text(caption("python3.11+0x652720", 12), "+0x652720");
    assert_owned_text(caption("load(char)", 2), "load");
    assert_owned_text(caption("[libz.so.1]", 2), "[libz.so.1]");
}

TEST(the_arrows_go_to_the_parent_the_heaviest_child_and_the_neighbours)
{
    struct screen *screen = flame_of(screen_of_folded(folded));
    assert_snapshot(screen, "flame");
    screen_play(screen, "ll");
    assert_selected(screen, "main;boot;read");
    screen_play(screen, "lkh");
    assert_selected(screen, "main;serve");
    screen_play(screen, "hjj");
    assert_selected(screen, "main;serve;parse");
    screen_play(screen, "gk");
    assert_selected(screen, "main");
    screen_close(screen);
}

TEST(start_up_frames_get_no_level)
{
    struct screen *screen = flame_of(screen_of_folded("clone3;start_thread;worker;parse 60\n"
                                                      "runtime.main;serve;load 40\n"));
    screen_play(screen, "gj");
    assert_selected(screen, "clone3;start_thread;worker;parse");
    assert_lacks(screen, "[clone3");
    assert_lacks(screen, "[runtime.main");
    screen_play(screen, "kk");
    assert_selected(screen, "clone3;start_thread;worker");
    screen_play(screen, "l");
    assert_selected(screen, "runtime.main;serve");
    screen_close(screen);
}

TEST(what_is_too_narrow_is_reached_by_keys_and_by_search_and_zoomed)
{
    struct screen *screen = flame_of(screen_of_folded(folded));
    screen_play(screen, "klllll");
    assert_selected(screen, "main;mote");
    screen_play(screen, "hh");
    assert_selected(screen, "main;boot");
    screen_play(screen, "/speck<Enter>j");
    assert_shows(screen, "2 B, 0.2%  speck");
    assert_shows(screen, ":\n");
    assert_shows(screen, "*\n");
    assert_shows(screen, "too narrow");
    screen_play(screen, "k<Enter>");
    assert_string_equal(screen->explorer->adopted->query.subtree, "main;tiny");
    assert_shows(screen, "[speck   ");
    screen_play(screen, "<Backspace>");
    assert_null(screen->explorer->adopted->query.subtree);
    screen_close(screen);
}

static enum role role_of_text(const struct screen *screen, const char *text)
{
    const struct canvas *canvas = &screen->canvas;
    size_t matched = 0;
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        matched = canvas->cells[i].character == (uint32_t)text[matched] ? matched + 1 : 0;
        if (!text[matched])
            return canvas->cells[i].role;
    }
    return ROLE_COUNT;
}

TEST(modules_and_matches_have_their_colours)
{
    struct screen *screen = flame_of(screen_of_folded(folded));
    assert_equal(role_of_text(screen, "[parse"), role_of_text(screen, " libjson.so"));
    assert_int_not_equal(role_of_text(screen, "[parse"), role_of_text(screen, "[render"));
    screen_play(screen, "/^re<Enter>n");
    assert_selected(screen, "main;boot;read");
    assert_equal(role_of_text(screen, "[render"), ROLE_BOX_MATCH);
    assert_int_not_equal(role_of_text(screen, "[serve"), ROLE_BOX_MATCH);
    screen_play(screen, "iw");
    assert_shows(screen, "callers below");
    assert_shows(screen, "leaked-Flame.svg");
    screen_close(screen);
}

TEST(a_stack_100000_deep_scrolls_in_both_directions)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fputs("main", out);
    for (int i = 0; i < 100000; i++)
        fputs(";walk", out);
    fputs(";leaf 8\n", out);
    char *deep = text_stream_close(&stream);

    struct screen *screen = flame_of(screen_of_folded(deep));
    assert_shows(screen, "[leaf");
    assert_shows(screen, " above");
    screen_play(screen, "g");
    assert_shows(screen, "[main");
    assert_shows(screen, "more below");
    screen_play(screen, "iG");
    assert_shows(screen, "[main");
    assert_lacks(screen, "more below");
    screen_close(screen);
    free(deep);
}

TEST(any_keys_at_any_size_leave_the_selection_on_screen)
{
    static const char *const keys[] = {
        "h", "j", "k", "l", "l", "g", "G", "i", "0", "u", "<Enter>", "<Backspace>", "<PgDn>",
    };
    struct random random = { 7 };
    struct screen *screen = flame_of(screen_of_demo());
    for (int step = 0; step < 1500; step++) {
        screen_resize(screen, 1 + (int)random_below(&random, step % 2 ? 4 : 100),
                      1 + (int)random_below(&random, step % 3 ? 4 : 30));
        screen_play(screen, RANDOM_PICK(&random, keys));

        struct explorer *explorer = screen->explorer;
        bool is_shown = false;
        for (int i = 0; i < screen->canvas.width * screen->canvas.height; i++)
            is_shown |= screen->canvas.cells[i].is_selected;
        if (!explorer->message && magnitude_of(explorer->result, explorer->result->top) != 0)
            assert_true(is_shown);
    }
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_node_that_is_wide_enough_has_a_box_within_its_parents),
        cmocka_unit_test(a_caption_gives_up_the_parameters_and_then_the_class),
        cmocka_unit_test(the_arrows_go_to_the_parent_the_heaviest_child_and_the_neighbours),
        cmocka_unit_test(what_is_too_narrow_is_reached_by_keys_and_by_search_and_zoomed),
        cmocka_unit_test(start_up_frames_get_no_level),
        cmocka_unit_test(modules_and_matches_have_their_colours),
        cmocka_unit_test(a_stack_100000_deep_scrolls_in_both_directions),
        cmocka_unit_test(any_keys_at_any_size_leave_the_selection_on_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
