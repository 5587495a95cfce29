/* The explorer on a stripped program: before its names arrive, and as they do. */
#include "support/files.h"
#include "support/screen.h"
#include "support/test.h"

#include "analysis/reports/modules.h"
#include "model/naming/renaming.h"
#include "ui/progress_screen.h"

#include <sys/stat.h>

/*
 * By offset: 10 _start, 20 main, 30 serve, 40 cache_put, 50 audit, which inlines note, and 60 a
 * library's function with a name. serve calls cache_put from 30, and audit from 31.
 */
static const char stripped[] =
    "v 10400 3\nX ./svc\nI 1000 1000\n"
    "s 8 /opt/svc\ns c /lib/libz.so\ns 7 deflate\n"
    "# stackdive module 0123456789 8 /opt/svc 7000 0 100\n"
    "i 7010 1\ni 7020 1\ni 7030 1\ni 7031 1\ni 7040 1\ni 7050 1\ni 60 2 3\n"
    "t 1 0\nt 2 1\nt 3 2\nt 5 3\nt 4 2\nt 6 5\nt 7 2\n"
    "a 1770 4\na bb8 6\na 3e8 7\n+ 0\n+ 1\n+ 2\nc 64\n"
    "# strings: 3\n# ips: 7\n";

static atomic_bool is_held_up;

static void name_location(struct renaming *renaming, location_id id, uint64_t address)
{
    static const char *const names[] = { NULL, "_start", "main", "serve", "cache_put", "audit" };
    struct frame frames[] = {
        { .function = renaming_function(renaming, id, "note") },
        { .function = renaming_function(renaming, id, names[address >> 4]) },
    };
    size_t count = address == 0x50 ? 2 : 1;
    renaming_set_frames(renaming, id, frames + 2 - count, count);
}

/* It has names only from a folder of the user's. */
static struct trace *name(struct namer *namer, const struct trace *trace,
                          const struct symbol_places *places, struct progress *progress,
                          struct error *error)
{
    (void)namer;
    while (is_held_up)
        if (!progress_check(progress, error))
            return NULL;

    struct renaming *renaming = renaming_begin(trace);
    bool has_files = places->folders.count > 0;
    for (location_id id = 0; id < trace->locations.count; id++) {
        const struct location *location = &trace->locations.items[id];
        if (!location_is_unnamed(trace, location))
            continue;
        renaming_trace(renaming)->mappings.items[location->mapping].outcome =
            has_files
                ? (struct naming_outcome){ .origin = NAMES_FROM_SYMBOLS, .evidence = EVIDENCE_CODE }
                : (struct naming_outcome){ .origin = NAMES_NO_FILE };
        if (has_files)
            name_location(renaming, id, location->address - 0x7000);
    }
    return renaming_finish(renaming);
}

static struct namer *make_namer(void)
{
    return memory_copy(&(struct namer){ .name = name }, 1, sizeof(struct namer));
}

static void free_namer(struct namer *namer)
{
    free(namer);
}

static void await_names(struct screen *screen)
{
    assert_true(name_search_wait(&screen->explorer->names, 60000));
    assert_true(names_show(screen->explorer, LIVE_OFF));
    screen_resize(screen, 80, 24);
}

static struct screen *open_stripped(void)
{
    file_write("trace", span_of(stripped));
    mkdir("debug", 0700);
    struct screen *screen = screen_of_file("trace");
    screen->explorer->names.maker = (struct namer_maker){ make_namer, free_namer };
    names_seek(screen->explorer, screen->explorer->adopted->source);
    await_names(screen);
    return screen;
}

static void add_debug_files(struct screen *screen)
{
    screen_play(screen, "Iadebug<Enter>I");
    await_names(screen);
}

TEST(the_screen_says_what_lacks_names_and_why)
{
    struct screen *screen = open_stripped();
    assert_snapshot(screen, "stripped");
    screen_play(screen, "v");
    assert_shows(screen, "no lines for svc: its file is not here");
    screen_play(screen, "I");
    assert_snapshot(screen, "modules_panel");
    screen_play(screen, "atrace<Enter>");
    assert_shows(screen, "Not a directory");
    screen_play(screen, "<Ctrl-U>debug<Enter>");
    await_names(screen);
    assert_snapshot(screen, "modules_panel_named");
    screen_close(screen);
}

TEST(names_are_not_said_to_lack_before_the_first_search_ends)
{
    file_write("trace", span_of(stripped));
    struct screen *screen = screen_of_file("trace");
    screen->explorer->names.maker = (struct namer_maker){ make_namer, free_namer };
    names_seek(screen->explorer, screen->explorer->adopted->source);
    screen_draw(screen);
    assert_lacks(screen, "I names");
    await_names(screen);
    assert_shows(screen, "I names");
    screen_close(screen);
}

TEST(a_stack_counts_once_for_each_module)
{
    struct screen *screen = open_stripped();
    const struct modules *modules = modules_of(screen->explorer->result);
    assert_int_equal(modules->ranked.count, 2);
    assert_int_equal(modules->ranked.items[0].total, 10000);
    assert_int_equal(modules->ranked.items[0].unnamed, 10000);
    assert_int_equal(modules->ranked.items[1].total, 1000);
    assert_int_equal(modules->ranked.items[1].unnamed, 0);
    screen_close(screen);
}

TEST(a_rule_for_an_unnamed_row_hides_its_call_site_alone)
{
    struct screen *screen = open_stripped();
    screen_play(screen, "x");
    assert_shows(screen, "Rule: leak:^svc@0x40$");
    screen_play(screen, "<Enter>");
    assert_shows(screen, "leaked 4.00 kB, 6.00 kB suppressed");
    add_debug_files(screen);
    assert_shows(screen, "leaked 4.00 kB, 6.00 kB suppressed");
    screen_close(screen);
}

TEST(the_selection_and_the_top_follow_their_code)
{
    struct screen *screen = open_stripped();
    screen_play(screen, "k<Enter>jt..1s<Enter>k");
    assert_selected(screen, "[svc];[svc];[svc]");
    add_debug_files(screen);
    assert_selected(screen, "main;serve");
    assert_string_equal(explorer_query(screen->explorer)->subtree, "main;serve");
    assert_shows(screen, "cache_put");

    screen_play(screen, "uu");
    assert_shows(screen, "deflate");
    assert_int_equal(screen->explorer->undo.count, 0);
    assert_string_equal(explorer_query(screen->explorer)->symbols.folders.items[0], "debug");
    screen_close(screen);
}

TEST(undo_returns_to_a_row_that_was_hidden_when_names_came)
{
    struct screen *screen = open_stripped();
    screen_play(screen, "Gx<Enter>");
    assert_lacks(screen, "deflate");
    add_debug_files(screen);
    screen_play(screen, "u");
    assert_selected(screen, "main;deflate");
    screen_close(screen);
}

TEST(names_do_not_move_someone_who_has_changed_the_query)
{
    struct screen *screen = open_stripped();
    screen_play(screen, "x<Enter>x<Enter>");
    assert_shows(screen, "leaked 1.00 kB");
    add_debug_files(screen);
    assert_selected(screen, "main");
    screen_close(screen);
}

static bool updating_changes_title(const struct screen *screen)
{
    struct canvas canvas = { 0 };
    canvas_copy(&canvas, &screen->canvas);
    draw_updating(&canvas, NANOSECONDS_PER_SECOND);
    bool differs = false;
    for (int x = 0; x < canvas.width; x++)
        differs |= canvas.cells[x].character != screen->canvas.cells[x].character;
    canvas_free(&canvas);
    return differs;
}

TEST(keys_work_during_a_search_and_escape_ends_it)
{
    struct screen *screen = open_stripped();
    struct name_search *search = &screen->explorer->names;
    is_held_up = true;
    screen_play(screen, "Iadebug<Enter>I");
    search->started_at -= NANOSECONDS_PER_SECOND;
    screen_play(screen, "k");
    assert_shows(screen, "finding names");
    assert_false(names_are_due(screen->explorer));
    assert_false(updating_changes_title(screen));

    screen_play(screen, "<Esc>");
    await_names(screen);
    assert_lacks(screen, "finding names");
    assert_true(updating_changes_title(screen));
    assert_selected(screen, "[svc];[svc];[svc]");

    is_held_up = false;
    screen_play(screen, "R");
    await_names(screen);
    assert_selected(screen, "main;serve");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_says_what_lacks_names_and_why),
        cmocka_unit_test(names_are_not_said_to_lack_before_the_first_search_ends),
        cmocka_unit_test(a_stack_counts_once_for_each_module),
        cmocka_unit_test(a_rule_for_an_unnamed_row_hides_its_call_site_alone),
        cmocka_unit_test(the_selection_and_the_top_follow_their_code),
        cmocka_unit_test(undo_returns_to_a_row_that_was_hidden_when_names_came),
        cmocka_unit_test(names_do_not_move_someone_who_has_changed_the_query),
        cmocka_unit_test(keys_work_during_a_search_and_escape_ends_it),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
