/* The lossless text of a query. */
#include "query/query.h"
#include "support/files.h"
#include "support/random.h"
#include "support/rule_lists.h"
#include "support/test.h"

static const char *const some_rules[] = {
    "leak:one", "hide:two", "leak:malloc", "hide-re:a\\\\n b", "leak:embedded", "leak:builtin",
};

static void give_option(struct query *query, struct random *random)
{
    static const char *const values[] = {
        "", " a b ", "x\\ny\n\\\\", "\r", "class", "1,2", "\xff"
    };
    size_t count = 0;
    while (*query_options[count].name)
        count++;

    const struct known_option *option = &query_options[random_below(random, count)];
    const char *value = option->type == OPTION_RULE   ? RANDOM_PICK(random, some_rules)
                        : option->type == OPTION_PATH ? "a.rules"
                                                      : RANDOM_PICK(random, values);
    struct error refusal;
    option_parse(option, query, option_takes_value(option) ? value : NULL, &refusal);
}

static void change_rules(struct rule_list *list, struct random *random)
{
    rule_id id = random_below(random, list->rules.count);
    uint32_t change = random_below(random, 12);
    if (change == 0)
        rules_save(list, random_one_in(random, 4) ? "b.rules" : "a.rules");
    else if (change < 4 || list->rules.count == 0 || list->rules.items[id].is_deleted)
        rule_list_add(list, RANDOM_PICK(random, some_rules), RULE_FROM_KEYBOARD);
    else if (change < 6)
        rule_list_delete(list, id);
    else if (change < 9)
        rule_list_edit(list, id, RANDOM_PICK(random, some_rules));
    else
        list->rules.items[id].is_enabled = !list->rules.items[id].is_enabled;
}

static struct query random_query(struct random *random)
{
    remove("b.rules");
    file_write("a.rules", span_of("leak:one\n#off hide:two\nnonsense\nleak:malloc\n"));
    struct query query = { .shaping.folding_follows_metric = random_one_in(random, 2) };
    string_list_add(&query.files, "-odd\nname");
    for (uint32_t count = random_below(random, 40); count > 0; count--)
        give_option(&query, random);

    string_list embedded = { 0 };
    string_list builtin = { 0 };
    string_list_add(&embedded, "leak:embedded");
    string_list_add(&builtin, "leak:builtin");
    query.rules.knows_allocators = random_one_in(random, 2);
    query.rules.knows_leak_kinds = random_one_in(random, 2);
    rule_list_complete(&query.rules, &embedded, &builtin);
    string_list_free(&embedded);
    string_list_free(&builtin);
    for (uint32_t count = random_below(random, 8); count > 0; count--)
        change_rules(&query.rules, random);
    return query;
}

static void assert_same_list(const string_list *left, const string_list *right)
{
    assert_equal(left->count, right->count);
    for (size_t i = 0; i < left->count; i++)
        assert_string_equal(left->items[i], right->items[i]);
}

/* Member by member, so as not to depend on the tables that the text is made from. */
#define SAME(member) assert_equal(left->member, right->member)
#define SAME_TEXT(member) assert_true(text_equals(left->member, right->member))
#define SAME_LIST(member) assert_same_list(&left->member, &right->member)

static void assert_same_rules(const struct rule_list *left, const struct rule_list *right)
{
    SAME_LIST(files);
    SAME_LIST(warnings);
    SAME(disables_builtin);
    SAME(disables_embedded);
    SAME(knows_allocators);
    SAME(knows_leak_kinds);
    SAME_LIST(to_disable);
    SAME_LIST(to_enable);
    SAME_LIST(embedded_lines);
    SAME_LIST(builtin_lines);
    SAME(rules.count);
    for (rule_id id = 0; id < left->rules.count; id++) {
        assert_equal(rule_list_find(right, left->rules.items[id].text), id);
        SAME(rules.items[id].source);
        SAME(rules.items[id].file);
        SAME(rules.items[id].is_enabled);
        SAME(rules.items[id].is_loaded);
        SAME(rules.items[id].is_loaded_enabled);
        SAME(rules.items[id].is_deleted);
        SAME_TEXT(rules.items[id].replaces);
        SAME_TEXT(rules.items[id].why_off);
    }
}

static void assert_same_shaping(const struct shaping *left, const struct shaping *right)
{
    SAME(has_full_stacks);
    SAME(folding);
    SAME(folding_follows_metric);
    SAME_LIST(allocators);
    SAME_TEXT(interest.functions);
    SAME_TEXT(interest.types);
    SAME_TEXT(interest.signatures);
    SAME_TEXT(interest.addresses);
    SAME(interest.needs_finalizer);
    SAME(interest.hides_callers);
    SAME(interest.hides_callees);
    SAME(interest.matches_case);
    SAME(transforms.count);
    for (size_t i = 0; i < left->transforms.count; i++) {
        SAME(transforms.items[i].kind);
        SAME(transforms.items[i].grouping);
        SAME_TEXT(transforms.items[i].pattern);
    }
}

static void assert_same_query(const struct query *left, const struct query *right)
{
    SAME_LIST(files);
    SAME_LIST(counter_files);
    SAME_TEXT(base);
    SAME_TEXT(metric);
    SAME_TEXT(subtree);
    SAME_TEXT(time);
    SAME_TEXT(hidden_by);
    SAME(is_inverted);
    SAME(has_full_names);
    SAME(has_full_command);
    SAME(counter_mode);
    SAME_LIST(tracks.shown);
    SAME_LIST(tracks.hidden);
    assert_same_shaping(&left->shaping, &right->shaping);
    assert_same_rules(&left->rules, &right->rules);
}

TEST(any_query_comes_back_from_the_text_of_its_copy)
{
    struct random random = { 1 };
    for (int round = 0; round < 300; round++) {
        struct query query = random_query(&random);
        struct query copy = query_copy(&query);
        char *text = query_to_text(&copy);
        query_free(&copy);

        struct error error;
        if (!query_from_text(text, &copy, &error))
            fail_msg("%s in\n%s", error.message, text);
        assert_same_query(&query, &copy);
        free(text);
        query_free(&copy);
        query_free(&query);
    }
}

TEST(a_damaged_text_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        { "invert\ninvret\n", "line 2: it is no part of a query" },
        { "metric\n", "line 1: it is no part of a query" },
        { "suppressions a.rules\n", "line 1: it is an option" },
        { "focus (\n", "line 1: bad expression" },
        { "keyboard leak:a\nfile leak:b\n", "line 2: the rule is repeated or out of order" },
        { "file leak:a\nin-file 0\n", "the file of the rule leak:a is not listed" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct query query;
        struct error error;
        assert_false(query_from_text(cases[i][0], &query, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(any_query_comes_back_from_the_text_of_its_copy,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test(a_damaged_text_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
