/* The explorer's rows, and searching through them. */
#include "analysis/browsing/search.h"
#include "support/test.h"
#include "support/trees.h"

enum {
    ROUNDS = 500
};

static const char shop[] = "main;load;grow;alloc 5\n"
                           "main;load;parse 2\n"
                           "main;save;alloc 1\n";

static const char *name_of(const struct outline *outline, row_id row)
{
    const struct result *result = outline->result;
    return result_name(result, tree_label(result->tree, outline_get(outline, row)->node));
}

static char *outline_as_text(struct outline *outline)
{
    string_list names = { 0 };
    for (row_id row = outline_first(outline); row != NO_ID; row = outline_next(outline, row))
        string_list_add(&names, name_of(outline, row));
    char *text = string_list_join(&names, " ");
    string_list_free(&names);
    return text;
}

static struct outline outline_of(struct result *result)
{
    struct outline outline = { 0 };
    outline_reset(&outline, result);
    return outline;
}

static row_id row_at(struct outline *outline, const char *path)
{
    return outline_row_of(outline, node_at(outline->result, path));
}

TEST(the_hot_path_opens)
{
    struct result *result = result_from_folded(shop);
    struct outline outline = outline_of(result);
    assert_owned_text(outline_as_text(&outline), "main");
    assert_string_equal(name_of(&outline, outline_open_hot_path(&outline, ROOT_ROW)), "alloc");
    assert_owned_text(outline_as_text(&outline), "main load grow alloc parse save");
    outline_free(&outline);
    result_free(result);
}

TEST(open_rows_survive_rebuilds)
{
    struct result *result = result_from_folded(shop);
    struct outline outline = outline_of(result);
    outline_reveal(&outline, row_at(&outline, "main;load;parse"));
    assert_owned_text(outline_as_text(&outline), "main load grow parse save");

    apply_rule(result, "hide:load");
    outline_reset(&outline, result);
    assert_owned_text(outline_as_text(&outline), "main save");

    rule_list_delete(&result->query.rules, 0);
    result->query.shaping.has_full_stacks = true;
    reapply(result);
    outline_reset(&outline, result);
    assert_owned_text(outline_as_text(&outline), "main load grow parse save");
    outline_free(&outline);
    result_free(result);
}

TEST(the_later_mark_wins)
{
    struct result *result = result_from_folded(shop);
    struct outline outline = outline_of(result);
    outline_set_subtree_open(&outline, row_at(&outline, "main"), true);
    outline_set_open(&outline, row_at(&outline, "main;load"), false);
    outline_reset(&outline, outline.result);
    assert_owned_text(outline_as_text(&outline), "main load save alloc");
    outline_set_subtree_open(&outline, row_at(&outline, "main"), true);
    assert_owned_text(outline_as_text(&outline), "main load grow alloc parse save alloc");
    outline_free(&outline);
    result_free(result);
}

TEST(everything_opens_and_closes_from_the_root)
{
    struct result *result = result_from_folded(shop);
    struct outline outline = outline_of(result);
    outline_set_subtree_open(&outline, ROOT_ROW, true);
    assert_owned_text(outline_as_text(&outline), "main load grow alloc parse save alloc");
    outline_set_subtree_open(&outline, ROOT_ROW, false);
    assert_owned_text(outline_as_text(&outline), "main");
    outline_free(&outline);
    result_free(result);
}

/* Whether a row is passed over on the way down a chain. */
static bool is_joined(const struct outline *outline, row_id id)
{
    const struct outline_row *row = outline_get(outline, id);
    return row->steps > 0 && !outline_get(outline, row->head)->is_split;
}

/* The rows from the top down, in order: the listed ones, or all. */
static id_list flatten(struct outline *outline, bool includes_closed)
{
    id_list rows = { 0 };
    id_list pending = { 0 };
    ARRAY_PUSH(pending, outline->top);
    while (pending.count > 0) {
        row_id row = pending.items[--pending.count];
        uint32_t count = outline_child_count(outline, row);
        bool is_passed = !includes_closed && is_joined(outline, row);
        if (row != ROOT_ROW && !is_passed)
            ARRAY_PUSH(rows, row);
        if (includes_closed || is_passed || outline_shows_children(outline, row))
            for (uint32_t i = includes_closed ? count : outline_listed_count(outline, row);
                 i-- > 0;)
                ARRAY_PUSH(pending, outline_get(outline, row)->first_child + i);
    }
    ARRAY_FREE(pending);
    return rows;
}

static void check_movement(struct outline *outline)
{
    id_list rows = flatten(outline, false);
    assert_equal(outline_first(outline), rows.count > 0 ? rows.items[0] : NO_ID);
    assert_equal(outline_last(outline), rows.count > 0 ? ARRAY_LAST(rows) : NO_ID);
    for (size_t i = 0; i < rows.count; i++) {
        row_id row = rows.items[i];
        assert_equal(outline_next(outline, row), i + 1 < rows.count ? rows.items[i + 1] : NO_ID);
        assert_equal(outline_previous(outline, row), i > 0 ? rows.items[i - 1] : NO_ID);
        assert_equal(outline_row_of(outline, outline_get(outline, row)->node), row);
        assert_true(outline_is_under_top(outline, row));

        row_id parent = outline_get(outline, outline_start_of(outline, row))->parent;
        assert_equal(outline_get(outline, row)->forks,
                     outline_get(outline, parent)->forks +
                         (outline_listed_count(outline, parent) > 1));
    }
    ARRAY_FREE(rows);
}

static void mark_at_random(struct outline *outline, struct random *random)
{
    id_list rows = flatten(outline, false);
    if (rows.count > 0) {
        row_id row = rows.items[random_below(random, rows.count)];
        bool is_open = !random_one_in(random, 3);
        if (random_one_in(random, 3))
            outline_set_subtree_open(outline, row, is_open);
        else if (random_one_in(random, 3))
            outline_set_split(outline, row, is_open);
        else
            outline_set_open(outline, row, is_open);
    }
    ARRAY_FREE(rows);
}

static void check_reveal(struct outline *outline, struct random *random)
{
    id_list all = flatten(outline, true);
    if (all.count > 0) {
        row_id row = all.items[random_below(random, all.count)];
        outline_reveal(outline, row);
        row_id listed = outline_first(outline);
        while (listed != row && listed != NO_ID)
            listed = outline_next(outline, listed);
        assert_equal(listed, row);
    }
    ARRAY_FREE(all);
}

TEST(moving_agrees_with_a_flat_list)
{
    struct random random = { 1 };
    for (int round = 0; round < ROUNDS; round++) {
        struct result *result = result_at_random(&random);
        apply_random_query(result, &random);
        struct outline outline = outline_of(result);
        for (int step = 0; step < 8; step++) {
            mark_at_random(&outline, &random);
            if (step % 4 == 3)
                check_reveal(&outline, &random);
            check_movement(&outline);
        }

        char *before = outline_as_text(&outline);
        struct query query = query_copy(&result->query);
        apply_random_query(result, &random);
        query_free(&result->query);
        result->query = query;
        reapply(result);
        outline_reset(&outline, result);
        assert_owned_text(outline_as_text(&outline), before);
        free(before);
        outline_free(&outline);
        result_free(result);
    }
}

static struct search search_for(const char *pattern, const struct result *result)
{
    struct search search = { 0 };
    struct error error;
    assert_true(search_set(&search, pattern, &error));
    assert_true(search_prepare(&search, result, &error));
    return search;
}

TEST(the_best_match_is_the_heaviest)
{
    struct result *result = result_from_folded("main;a;alloc 2\n"
                                               "main;a;other 9\n"
                                               "main;b;Alloc 3\n");
    struct outline outline = outline_of(result);
    struct search search = search_for("alloc", outline.result);
    assert_equal(search.function_count, 2);
    assert_equal(search_best(&search, &outline), row_at(&outline, "main;b;Alloc"));
    search_free(&search);
    outline_free(&outline);
    result_free(result);
}

static row_id naive_step(const struct outline *outline, const id_list *rows, size_t from,
                         const char *part, bool is_forward)
{
    for (size_t distance = 1; distance <= rows->count; distance++) {
        size_t place = is_forward ? from + distance : from + rows->count - distance;
        if (strstr(name_of(outline, rows->items[place % rows->count]), part))
            return rows->items[place % rows->count];
    }
    return NO_ID;
}

static size_t naive_function_count(const struct outline *outline, const id_list *rows,
                                   const char *part)
{
    struct id_map labels = { 0 };
    ARRAY_EACH (row, *rows)
        if (strstr(name_of(outline, *row), part))
            id_map_set(&labels, tree_label(outline->result->tree, outline_get(outline, *row)->node),
                       0);
    size_t count = labels.entries.count;
    id_map_free(&labels);
    return count;
}

TEST(searching_agrees_with_a_scan_of_all_rows)
{
    static const char *const parts[] = { "load", "grow", "al", "main", "stack", "absent" };
    struct random random = { 2 };
    for (int round = 0; round < ROUNDS; round++) {
        struct result *result = result_at_random(&random);
        apply_random_query(result, &random);
        struct outline outline = outline_of(result);
        const char *part = RANDOM_PICK(&random, parts);
        struct search search = search_for(part, result);
        row_id best = search_best(&search, &outline);

        id_list rows = flatten(&outline, true);
        for (size_t from = 0; from < rows.count; from++)
            for (int is_forward = 0; is_forward < 2; is_forward++)
                assert_equal(search_step(&search, &outline, rows.items[from], is_forward),
                             naive_step(&outline, &rows, from, part, is_forward));
        assert_equal(search.function_count, naive_function_count(&outline, &rows, part));
        assert_equal(best != NO_ID, search.function_count > 0);
        if (best != NO_ID)
            assert_contains(name_of(&outline, best), part);

        ARRAY_FREE(rows);
        search_free(&search);
        outline_free(&outline);
        result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hot_path_opens),
        cmocka_unit_test(open_rows_survive_rebuilds),
        cmocka_unit_test(the_later_mark_wins),
        cmocka_unit_test(everything_opens_and_closes_from_the_root),
        cmocka_unit_test(moving_agrees_with_a_flat_list),
        cmocka_unit_test(the_best_match_is_the_heaviest),
        cmocka_unit_test(searching_agrees_with_a_scan_of_all_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
