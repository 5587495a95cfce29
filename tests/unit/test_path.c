/* Paths of labels: the cache, and the text that --subtree takes. */
#include "support/test.h"
#include "support/trees.h"

static const char awkward[] = "main;vector<int>::push(int);a\\;b;back\\\\ 1\n"
                              "main;vector<char>::push(int); padded ;\\;;\\\\\\; 1\n"
                              "main;map<int>::at(int);größe\x1b[0m;\xff 1\n"
                              "main;twin@liba;f(int);f 1\n"
                              "main;twin@libb;f(int);f(char) 1\n"
                              "main;twin;list<>;@/a/libc.so 1\n"
                              "main;twin;list<int>;@/b/libc.so 1\n"
                              "main;twin;list<int>;@/a/libc.so 1\n";

static void check_round_trips(struct result *result, struct random *random)
{
    id_list nodes = all_nodes(result->tree, random);
    label_path path = { 0 };
    ARRAY_EACH (node, nodes) {
        char *text = path_format(result->tree, *node);
        assert_equal(node_at(result, text ? text : ""), *node);
        free(text);

        path_of_node(result->tree, *node, &path);
        assert_equal(path_find(result->tree, &path), *node);

        /* The second search is cached, and a step that does not exist is left off. */
        ARRAY_PUSH(path, LABEL_ROOT);
        assert_equal(path_find(result->tree, &path), *node);
    }
    ARRAY_FREE(path);
    ARRAY_FREE(nodes);
}

TEST(awkward_names_read_back)
{
    struct random random = { 1 };
    struct result *result = result_from_folded(awkward);
    check_round_trips(result, &random);
    result->query.is_inverted = true;
    reapply(result);
    check_round_trips(result, &random);
    result_free(result);
}

TEST(random_paths_read_back)
{
    struct random random = { 2 };
    for (int round = 0; round < 200; round++) {
        struct result *result = result_at_random(&random);
        apply_random_query(result, &random);
        check_round_trips(result, &random);
        result_free(result);
    }
}

TEST(a_path_is_written_in_its_shortest_unique_form)
{
    static const char *const typed_and_written[][2] = {
        { "main;map<int>::at(int)", "main;map<>::at(int)" },
        { " main ; map<>::at ;", "main;map<>::at(int)" },
        { "main;vector<int>::push(int);a\\;b", "main;vector<int>::push(int);a\\;b" },
        { "main;twin@libb;f", "main;twin@libb;f(int)" },
    };
    struct result *result = result_from_folded(awkward);
    for (size_t i = 0; i < COUNT_OF(typed_and_written); i++)
        assert_owned_text(path_format(result->tree, node_at(result, typed_and_written[i][0])),
                          typed_and_written[i][1]);
    result_free(result);
}

TEST(a_wrong_path_is_answered_with_the_choices)
{
    struct result *result = result_from_folded(awkward);
    struct error error;
    assert_equal(path_parse(result->tree, "mian", &error), NO_ID);
    assert_contains(error.message, "no 'mian' at the top of the tree; choose from 'main'");
    assert_equal(path_parse(result->tree, "main;twin", &error), NO_ID);
    assert_contains(error.message, "3 paths end in 'main;twin'");
    assert_contains(error.message, "'twin@libb'");
    result_free(result);
}

TEST(a_path_may_leave_out_the_frames_above_it)
{
    struct result *result = result_from_folded("start;run;worker;handle;parse 1\n"
                                               "start;run;worker;idle 1\n"
                                               "start;pool;worker;idle 1\n"
                                               "start;run;log 1\n"
                                               "log 1\n");
    struct tree *tree = result->tree;
    assert_owned_text(path_format(tree, node_at(result, "worker;handle")),
                      "start;run;worker;handle");
    assert_owned_text(path_format(tree, node_at(result, "pool;worker;idle")),
                      "start;pool;worker;idle");
    assert_owned_text(path_format(tree, node_at(result, "log")), "log");

    struct error error;
    assert_equal(path_parse(tree, "worker;idle", &error), NO_ID);
    assert_contains(error.message, "2 paths end in 'worker;idle'");
    assert_contains(error.message, "'run;worker;idle'");
    assert_contains(error.message, "'pool;worker;idle'");
    assert_equal(path_parse(tree, "handle;prase", &error), NO_ID);
    assert_contains(error.message, "no 'prase' under 'handle'; choose from 'parse'");
    result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_names_read_back),
        cmocka_unit_test(random_paths_read_back),
        cmocka_unit_test(a_path_is_written_in_its_shortest_unique_form),
        cmocka_unit_test(a_wrong_path_is_answered_with_the_choices),
        cmocka_unit_test(a_path_may_leave_out_the_frames_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
