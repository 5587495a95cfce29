/* The Objects view and its export, on a cache of two entries that share a text. */
#include "support/files.h"
#include "support/folded.h"
#include "support/heaps.h"
#include "support/random.h"
#include "support/screen.h"
#include "support/test.h"

static const char heap[] = "root 0 cache=1 log=5\n"
                           "Cache 100 first=2\n"
                           "Entry 20 next=3 text=4\n"
                           "Entry 20 text=4\n"
                           "Text 500\n"
                           "Log 7\n"
                           "Garbage 9000 stale=4\n";

static const char earlier_heap[] = "root 0 1 3 4\n"
                                   "Cache 100 2\n"
                                   "Entry 20\n"
                                   "Log 7\n"
                                   "Loader 30\n";

static struct screen *open_objects_view(const char *base)
{
    struct screen *screen = screen_open(result_of_heaps(base, heap));
    screen_play(screen, "<Shift-Tab>");
    assert_ptr_equal(screen->explorer->view, &objects_view);
    return screen;
}

static char *exported_csv(struct result *result)
{
    struct text_stream text;
    struct error error;
    struct export_options options = { .sheet = &objects_sheet,
                                      .format = export_format_of_path("types.csv") };
    assert_true(export_write(result, &options, text_stream_open(&text), NULL, &error));
    result_free(result);
    return text_stream_close(&text);
}

TEST(nested_instances_count_once_and_garbage_not_at_all)
{
    assert_owned_text(exported_csv(result_of_heaps(NULL, heap)), "type,count,self,retained\r\n"
                                                                 "Cache,1,100,640\r\n"
                                                                 "Entry,2,40,540\r\n"
                                                                 "Text,1,500,500\r\n"
                                                                 "Log,1,7,7\r\n");
}

TEST(a_list_of_types_narrows_the_rows_but_not_what_they_retain)
{
    struct result *result = result_of_heaps(NULL, heap);
    result->query.shaping.interest.types = string_copy("Ent");
    reapply(result);
    assert_owned_text(exported_csv(result), "type,count,self,retained\r\nEntry,2,40,540\r\n");
}

TEST(a_suppressed_object_is_neither_listed_nor_retained)
{
    struct screen *screen = open_objects_view(NULL);
    screen_play(screen, "jj");
    screen_play(screen, "x<Enter>");
    assert_shows(screen, "TYPE (3)");
    assert_shows(screen, "140 B");

    screen_play(screen, "g<Enter><Enter>");
    assert_lacks(screen, "640 B");
    screen_play(screen, "u");
    assert_shows(screen, "THIS Cache ALIVE");
    assert_shows(screen, "640 B");
    screen_close(screen);
}

TEST(a_diff_lists_the_types_that_changed)
{
    assert_owned_text(exported_csv(result_of_heaps(earlier_heap, heap)),
                      "type,count,self,retained,before,after\r\n"
                      "Cache,0,0,520,120,640\r\n"
                      "Entry,1,20,520,20,540\r\n"
                      "Text,1,500,500,0,500\r\n"
                      "Loader,-1,-30,-30,30,0\r\n");

    struct screen *screen = open_objects_view(earlier_heap);
    assert_shows(screen, "+520 B");
    screen_play(screen, "G<Enter>");
    assert_shows(screen, "Only the base has");
    screen_close(screen);
}

TEST(a_trace_without_objects_has_no_such_view)
{
    struct screen *screen = screen_of_folded("main 1\r\n");
    assert_lacks(screen, "Objects");
    struct error error;
    assert_false(export_write(screen->explorer->result,
                              &(struct export_options){ .sheet = &objects_sheet }, stdout, NULL,
                              &error));
    assert_contains(error.message, "no objects");
    screen_close(screen);
}

TEST(a_type_opens_to_an_instance_and_that_to_its_holders)
{
    struct screen *screen = open_objects_view(NULL);
    assert_snapshot(screen, "objects_types");
    screen_play(screen, " <Enter>");
    assert_shows(screen, "INSTANCES OF Text (1)");
    screen_play(screen, "<Enter>");
    assert_snapshot(screen, "objects_instance");

    screen_play(screen, "jj<Enter>");
    assert_shows(screen, "next: Entry");
    screen_play(screen, "<Backspace>");
    assert_shows(screen, "THIS Text ALIVE");
    screen_play(screen, "<Esc>");
    assert_shows(screen, "TYPE (4)");
    screen_close(screen);
}

TEST(the_search_filters_the_types_and_a_key_finds_one_in_the_tree)
{
    struct screen *screen = open_objects_view(NULL);
    screen_play(screen, "/^(log|entry)<Enter>");
    assert_shows(screen, "TYPE (2 matching");
    screen_play(screen, "je");
    assert_ptr_equal(screen->explorer->view, &tree_view);
    assert_selected(screen, "Log");
    screen_close(screen);
}

TEST(the_tree_names_the_fields)
{
    struct screen *screen = screen_open(result_of_heaps(NULL, heap));
    assert_shows(screen, "cache: Cache");
    assert_shows(screen, "first: Entry");
    screen_close(screen);
}

TEST(writing_saves_the_types_or_a_path_and_keeps_the_place)
{
    struct screen *screen = open_objects_view(NULL);
    screen_play(screen, "w<Ctrl-U>types.csv<Enter><Enter><Enter>w<Ctrl-U>path.csv<Enter>");
    assert_shows(screen, "THIS Cache ALIVE");
    char *text = file_read("types.csv");
    assert_contains(text, "Entry,2,40,540\r\n");
    string_replace(&text, file_read("path.csv"));
    assert_contains(text, "cache,Cache,0x1,640,100,0\r\n");
    free(text);
    screen_close(screen);
}

TEST(typing_shows_before_its_preview_and_may_cut_it_short)
{
    struct screen *screen = open_objects_view(NULL);
    struct explorer *explorer = screen->explorer;
    screen_play(screen, "@");
    uint64_t revision = explorer->result->stamp;
    explorer_handle_key(explorer, 'L');
    screen_draw(screen);
    assert_equal(explorer->result->stamp, revision);

    screen->progress.cancelled = true;
    explorer->idle_work(explorer);
    screen->progress.cancelled = false;
    screen_resize(screen, 80, 24);
    assert_shows(screen, "TYPE (1)");
    assert_shows(screen, "callers on");
    screen_close(screen);
}

TEST(a_mistyped_filter_is_refused)
{
    struct screen *screen = open_objects_view(NULL);
    screen_play(screen, "@--adresses 2<Enter>");
    assert_shows(screen, "--finalizable at '--adresses 2'");
    screen_play(screen, "<Ctrl-U>--finalizable Entry<Enter>");
    assert_shows(screen, "--finalizable at 'Entry'");
    screen_play(screen, "<Ctrl-U>--addresses=2<Enter>");
    assert_shows(screen, "TYPE (1)");
    screen_close(screen);
}

/* Two allocations by Main, at 5 and at 15 ms, and a dump in which the first holds the second. */
static struct screen *open_log_with_dump(void)
{
    file_write("log", span_of("f 0 NATIVE FUNCTION ( UNKNOWN ARGUMENTS ) 0 0\nn 1 0\n"
                              "t 1 0 Cache\nt 2 0 Entry\nm 0 App.exe 0x400000 1\n"
                              "f 1 App::Main void () 0x500000 40 0 1\n"
                              "n 2 1 1 16 1\nn 3 1 2 24 1\n"
                              "i 5\n! 7 0x100 2\ni 15\n! 7 0x200 3\ni 20\n"
                              "r 0x100\no 0x100 1 16 0x200\no 0x200 2 24\n"));
    return screen_of_file("log");
}

TEST(a_type_is_found_in_the_dump_whatever_the_metric)
{
    struct screen *screen = open_log_with_dump();
    assert_shows(screen, " held");
    screen_play(screen, "<Shift-Tab>je");
    assert_shows(screen, "held 40 B");
    assert_shows(screen, "Cache->Entry\n");

    screen_play(screen, "1");
    assert_selected(screen, "App::Main;Entry");
    screen_play(screen, "d<Enter>");
    assert_shows(screen, "allocated 16 B");
    screen_close(screen);
}

TEST(the_timeline_chooses_objects_by_when_they_were_allocated)
{
    struct screen *screen = open_log_with_dump();
    screen_play(screen, "<Shift-Tab>e<Tab><Tab><Tab><Tab>{{{");
    assert_shows(screen, "held, allocated 16 B");
    screen_close(screen);
}

/* Random types defeat the squeeze, so the tree is nearly as deep as the list is long. */
TEST(a_long_list_of_mixed_types_goes_through_every_view)
{
    enum {
        LINKS = 100000
    };
    struct random random = { 1 };
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("root 0 1\n", out);
    for (int link = 1; link < LINKS; link++)
        fprintf(out, "Link%u 10 next=%d\n", random_below(&random, 5), link + 1);
    fputs("Tail 10\n", out);
    char *list = text_stream_close(&text);
    struct screen *screen = screen_open(result_of_heaps(NULL, list));
    free(list);

    screen_play(screen, "/Tail<Enter><Esc>");
    assert_true(explorer_selected_row(screen->explorer)->depth > LINKS / 2);
    for (int view = 0; view < 4; view++) {
        assert_shows(screen, "Tail");
        screen_play(screen, "<Tab>");
    }
    screen_play(screen, "G<Enter><Enter>");
    assert_shows(screen, "THIS Tail ALIVE");
    screen_play(screen, "ei");
    assert_selected(screen, "Tail");
    assert_shows(screen, "held 1.00 MB");
    screen_close(screen);
}

TEST(any_walk_can_be_drawn_at_any_size)
{
    static const key_code keys[] = { 'l', 'l', 'l', 'h', 'j', 'j', 'k', 'g', 'G', ' ', '<' };
    static const int sizes[] = { 1, 2, 3, 11, 49, 80 };
    struct random random = { 1 };
    struct screen *screen = open_objects_view(NULL);
    for (int step = 0; step < 3000; step++) {
        screen->canvas.is_ascii = random_one_in(&random, 2);
        int width = RANDOM_PICK(&random, sizes);
        screen_resize(screen, width, RANDOM_PICK(&random, sizes));
        screen_press(screen, RANDOM_PICK(&random, keys));
        assert_lacks(screen, "Garbage");
    }
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_instances_count_once_and_garbage_not_at_all),
        cmocka_unit_test(a_list_of_types_narrows_the_rows_but_not_what_they_retain),
        cmocka_unit_test(a_suppressed_object_is_neither_listed_nor_retained),
        cmocka_unit_test(a_diff_lists_the_types_that_changed),
        cmocka_unit_test(a_trace_without_objects_has_no_such_view),
        cmocka_unit_test(a_type_opens_to_an_instance_and_that_to_its_holders),
        cmocka_unit_test(the_tree_names_the_fields),
        cmocka_unit_test(the_search_filters_the_types_and_a_key_finds_one_in_the_tree),
        cmocka_unit_test_setup_teardown(writing_saves_the_types_or_a_path_and_keeps_the_place,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test(typing_shows_before_its_preview_and_may_cut_it_short),
        cmocka_unit_test(a_mistyped_filter_is_refused),
        cmocka_unit_test_setup_teardown(a_type_is_found_in_the_dump_whatever_the_metric,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(the_timeline_chooses_objects_by_when_they_were_allocated,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test(a_long_list_of_mixed_types_goes_through_every_view),
        cmocka_unit_test(any_walk_can_be_drawn_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
