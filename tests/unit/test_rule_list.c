/* Loading, editing and saving rules, and printing them as options. */
#include "query/query.h"
#include "support/files.h"
#include "support/random.h"
#include "support/rule_lists.h"
#include "support/test.h"

#include <wordexp.h>

/* As a run with these arguments starts, on a trace with one embedded and one built-in rule. */
static struct query start_with(const char *arguments)
{
    struct query query = { 0 };
    struct error error;
    wordexp_t words;
    assert_equal(wordexp(arguments, &words, WRDE_NOCMD), 0);
    for (char **word = words.we_wordv; *word; word++) {
        const struct known_option *option = option_find(query_options, *word + strlen("--"));
        if (!option_parse(option, &query, option_takes_value(option) ? *++word : NULL, &error))
            fail_msg("%s", error.message);
    }
    wordfree(&words);

    string_list embedded = { 0 };
    string_list builtin = { 0 };
    string_list_add(&embedded, "leak:embedded");
    string_list_add(&builtin, "leak:builtin");
    rule_list_complete(&query.rules, &embedded, &builtin);
    string_list_free(&embedded);
    string_list_free(&builtin);
    return query;
}

static char *arguments_of(const struct query *query)
{
    struct text_stream text;
    query_write_arguments(query, text_stream_open(&text));
    return text_stream_close(&text);
}

TEST(a_file_loads_as_users_save_it)
{
    file_write("a.rules", span_of("\xef\xbb\xbf  leak:one \r\n\r\n# note\r#off hide:two\nrace:x"));
    struct query query = start_with("--suppressions a.rules");
    assert_true(rule_named(&query.rules, "leak:one")->is_enabled);
    assert_false(rule_named(&query.rules, "hide:two")->is_enabled);
    assert_equal(query.rules.warnings.count, 1);
    assert_contains(query.rules.warnings.items[0], "a.rules:5: line skipped");
    query_free(&query);
}

TEST(a_bad_pattern_is_refused_with_its_place)
{
    struct rule_list list = { 0 };
    struct error error;
    file_write("a.rules", span_of("leak:one\nleak:\n"));
    assert_false(rule_list_read_file(&list, "a.rules", &error));
    assert_contains(error.message, "a.rules:2: the pattern is empty");
    rule_list_free(&list);
}

TEST(saving_keeps_comments_order_and_line_endings)
{
    file_write("a.rules", span_of("# first\r\nleak:one\r\n\r\nleak:two\r\n# third\r\n"
                                  "leak:three\r\n  LEAK: four"));
    struct query query = start_with("--suppressions a.rules");
    struct rule_list *list = &query.rules;
    rule_named(list, "leak:one")->is_enabled = false;
    rule_list_delete(list, rule_list_find(list, "leak:two"));
    rule_id edited = rule_list_edit(list, rule_list_find(list, "leak:three"), "leak:3");
    rule_list_edit(list, edited, "hide:3");
    rule_list_add(list, "keep:new", RULE_FROM_KEYBOARD);
    rule_named(list, "leak:builtin")->is_enabled = false;
    assert_true(rule_list_has_unsaved(list));

    for (int times = 0; times < 2; times++) {
        rules_save(list, "a.rules");
        assert_owned_text(file_read("a.rules"), "# first\r\n#off leak:one\r\n\r\n# third\r\n"
                                                "hide:3\r\n  LEAK: four\r\nkeep:new\r\n"
                                                "#off leak:builtin\r\n");
    }
    assert_false(rule_list_has_unsaved(list));
    assert_owned_text(arguments_of(&query), " --suppressions a.rules");
    query_free(&query);
}

TEST(a_builtin_rule_outlives_its_line_in_a_file)
{
    file_write("a.rules", span_of("#off leak:builtin\n"));
    struct query query = start_with("--suppressions a.rules");
    rule_list_delete(&query.rules, rule_list_find(&query.rules, "leak:builtin"));
    rules_save(&query.rules, "a.rules");
    assert_owned_text(arguments_of(&query), " --suppressions a.rules --disable-rule leak:builtin");
    query_free(&query);
}

TEST(saving_spares_a_file_of_another_kind)
{
    struct query query = start_with("--suppress leak:one");
    struct error error;
    file_write("trace", span_of("v 10500 3\n"));
    assert_false(rule_list_save(&query.rules, "trace", NULL, &error));
    assert_contains(error.message, "not a rule file");
    assert_owned_text(file_read("trace"), "v 10500 3\n");
    query_free(&query);
}

TEST(a_query_prints_as_it_was_typed)
{
    static const char arguments[] =
        " --metric peak --invert --full-names --full-stacks --disable-builtin-suppressions"
        " --suppress 'hide-re:it'\\''s $x' --disable-rule leak:embedded --enable-rule leak:builtin"
        " --hidden-by leak:builtin --subtree 'main;f<>(int)'";
    struct query query = start_with(arguments);
    assert_owned_text(arguments_of(&query), arguments);
    query_free(&query);
}

static const char *const some_rules[] = {
    "leak:one", "hide:two", "keep:three", "leak:four", "leak:embedded", "leak:builtin",
};

static void change_at_random(struct rule_list *list, struct random *random)
{
    rule_id id = random_below(random, list->rules.count);
    bool is_listed = list->rules.count > 0 && !list->rules.items[id].is_deleted;
    uint32_t change = random_below(random, 5);
    if (change == 0)
        rules_save(list, random_one_in(random, 4) ? "b.rules" : "a.rules");
    else if (change == 1 || !is_listed)
        rule_list_add(list, RANDOM_PICK(random, some_rules), RULE_FROM_KEYBOARD);
    else if (change == 2)
        rule_list_delete(list, id);
    else if (change == 3)
        rule_list_edit(list, id, RANDOM_PICK(random, some_rules));
    else
        list->rules.items[id].is_enabled = !list->rules.items[id].is_enabled;
}

/* In order, which decides credit. */
static char *active_rules(const struct rule_list *list)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    ARRAY_EACH (rule, list->rules)
        if (rule->is_enabled)
            fprintf(out, "%s ", rule->text);
    return text_stream_close(&text);
}

static void assert_replay_gives(const struct rule_list *list, const char *expected)
{
    struct rule_list changes = rule_list_changes(list);
    struct rule_list replayed = rule_list_replay(&changes);
    rule_list_complete(&replayed, &list->embedded_lines, &list->builtin_lines);
    assert_owned_text(active_rules(&replayed), expected);
    assert_equal(rule_list_has_unsaved(&replayed), rule_list_has_unsaved(list));
    assert_equal(replayed.warnings.count, 0);
    rule_list_free(&replayed);
    rule_list_free(&changes);
}

TEST(printed_options_and_replayed_changes_bring_back_the_active_rules)
{
    static const char *const starts[] = {
        "--suppressions a.rules",
        "--suppress leak:builtin --suppress leak:one",
        "--suppress leak:one --suppressions a.rules --disable-builtin-suppressions",
        "--suppress leak:embedded --disable-embedded-suppressions",
    };
    struct random random = { 1 };
    for (int round = 0; round < 100; round++) {
        remove("b.rules");
        file_write("a.rules", span_of("leak:one\n#off hide:two\n#off leak:embedded\n"));
        struct query query = start_with(RANDOM_PICK(&random, starts));
        for (int change = 0; change < 8; change++)
            change_at_random(&query.rules, &random);

        char *arguments = arguments_of(&query);
        struct query again = start_with(arguments);
        char *expected = active_rules(&query.rules);
        assert_owned_text(active_rules(&again.rules), expected);
        assert_equal(again.rules.warnings.count, 0);
        assert_replay_gives(&query.rules, expected);
        free(expected);
        free(arguments);
        query_free(&again);
        query_free(&query);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_file_loads_as_users_save_it, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_bad_pattern_is_refused_with_its_place, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(saving_keeps_comments_order_and_line_endings, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_builtin_rule_outlives_its_line_in_a_file, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(saving_spares_a_file_of_another_kind, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_query_prints_as_it_was_typed, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(
            printed_options_and_replayed_changes_bring_back_the_active_rules, scratch_enter,
            scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
