/* Saving rules and exports from the explorer, while others change the same files. */
#include "io/packing.h"
#include "rules/rule_list.h"
#include "support/files.h"
#include "support/rule_lists.h"
#include "support/screen.h"
#include "support/test.h"

#define STACKS "main;one 1\nmain;two 2\nmain;three 4\n"

static struct rule_list load(const char *path)
{
    struct rule_list list = { 0 };
    struct error error;
    assert_true(rule_list_read_file(&list, path, &error));
    return list;
}

TEST(a_save_keeps_what_others_changed)
{
    file_write("a", span_of("leak:gone\nleak:off\n#off leak:on\nleak:mine\nleak:both\n"));
    struct rule_list list = load("a");
    rule_named(&list, "leak:mine")->is_enabled = false;
    rule_named(&list, "leak:both")->is_enabled = false;
    rule_list_add(&list, "leak:typed", RULE_FROM_KEYBOARD);
    file_write("a", span_of("# why\nleak:theirs\n#off leak:off\nleak:on\nleak:mine\n"));

    for (int times = 0; times < 2; times++) {
        rules_save(&list, "a");
        assert_owned_text(file_read("a"), "# why\nleak:theirs\n#off leak:off\nleak:on\n"
                                          "#off leak:mine\nleak:typed\n");
    }
    assert_equal(rule_list_find(&list, "leak:gone"), NO_ID);
    assert_false(rule_named(&list, "leak:off")->is_enabled);
    assert_true(rule_named(&list, "leak:theirs")->is_enabled);
    rule_list_free(&list);
}

TEST(only_a_new_file_gets_the_rules_of_the_others)
{
    struct error error;
    file_write("team", span_of("leak:team\n"));
    file_write("mine", span_of("leak:mine\n"));
    struct rule_list list = load("team");
    assert_true(rule_list_read_file(&list, "mine", &error));
    rules_save(&list, "mine");
    assert_owned_text(file_read("mine"), "leak:mine\n");

    remove("mine");
    rules_save(&list, "mine");
    assert_owned_text(file_read("mine"), "leak:team\nleak:mine\n");
    rule_list_free(&list);
}

TEST(a_compressed_file_stays_compressed)
{
    const char *const names[] = { [PACKING_GZIP] = "a.gz", [PACKING_ZSTD] = "a.zst" };
    for (enum packing packing = PACKING_GZIP; packing <= PACKING_ZSTD; packing++) {
        struct rule_list list = { 0 };
        rule_list_add(&list, "leak:one", RULE_FROM_KEYBOARD);
        rules_save(&list, names[packing]);
        rule_list_free(&list);

        assert_equal(rename(names[packing], "renamed"), 0);
        list = load("renamed");
        rule_list_add(&list, "leak:two", RULE_FROM_KEYBOARD);
        rules_save(&list, "renamed");
        assert_equal(packing_of_file("renamed"), packing);
        assert_equal(list.file_rules.count, 2);
        rule_list_free(&list);
    }
}

TEST(a_cancelled_save_changes_nothing)
{
    file_write("a", span_of("leak:one\n"));
    struct rule_list list = load("a");
    struct error error;
    rule_list_add(&list, "leak:two", RULE_FROM_KEYBOARD);
    assert_false(rule_list_save(&list, "a", &(struct progress){ .cancelled = true }, &error));
    assert_owned_text(file_read("a"), "leak:one\n");
    assert_true(rule_list_has_unsaved(&list));
    rule_list_free(&list);
}

TEST(undo_takes_back_only_this_users_changes)
{
    struct screen *screen = screen_of_folded(STACKS);
    screen_play(screen, "x<Ctrl-U>hide:one<Enter>S<Ctrl-U>a<Enter>x<Ctrl-U>hide:two<Enter>");
    file_write("a", span_of("hide:three\n"));
    screen_play(screen, "S<Enter>");
    assert_owned_text(file_read("a"), "hide:three\nhide:two\n");
    screen_play(screen, "uS<Enter>");
    assert_owned_text(file_read("a"), "hide:three\n");
    screen_close(screen);
}

TEST(the_explorer_writes_over_no_recording)
{
    static const char trace[] = "v 10500 3\nX ./app\n";
    static const char stacks[] = "leak::main;leak::run 5\n";
    file_write("run", span_of(trace));
    file_write("stacks", span_of(stacks));
    struct screen *screen = screen_of_folded(STACKS);
    screen_play(screen, "w<Ctrl-U>run<Enter>");
    assert_shows(screen, "run is a recording; choose another name");
    screen_play(screen, "<Esc>x<Ctrl-U>hide:one<Enter>S<Ctrl-U>stacks<Enter>");
    assert_shows(screen, "stacks is a recording");

    screen_play(screen, "<Esc>w<Ctrl-U>stacks<Enter>y");
    assert_shows(screen, "the former file is stacks.old");
    assert_owned_text(file_read("run"), trace);
    assert_owned_text(file_read("stacks.old"), stacks);
    screen_close(screen);
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_save_keeps_what_others_changed),
        IN_SCRATCH(only_a_new_file_gets_the_rules_of_the_others),
        IN_SCRATCH(a_compressed_file_stays_compressed),
        IN_SCRATCH(a_cancelled_save_changes_nothing),
        IN_SCRATCH(undo_takes_back_only_this_users_changes),
        IN_SCRATCH(the_explorer_writes_over_no_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
