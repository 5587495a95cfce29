/* Results that live side by side share their stages, and never disturb one another. */
#include "analysis/accounts/account.h"
#include "support/heaps.h"
#include "support/test.h"
#include "support/trees.h"

enum {
    ROUNDS = 100,
    STEPS = 30,
    ALIVE = 3,
};

static struct result *vary(const struct result *result, const char *rule, const char *metric)
{
    struct error error;
    struct query query = query_copy(&result->query);
    if (rule)
        rule_list_add(&query.rules, rule, RULE_FROM_KEYBOARD);
    string_replace(&query.metric, string_copy(metric));
    struct result *varied = result_vary(result, &query, NULL, &error);
    query_free(&query);
    return varied;
}

TEST(a_failed_or_cancelled_query_leaves_the_last_result_valid)
{
    struct result *result = result_from_folded("main;load 5\nmain;save 2\n");
    assert_null(vary(result, "hide:load", "no such metric"));

    struct error error;
    struct query query = { 0 };
    shaping_add(&query.shaping, TRANSFORM_MERGE, "load", LABELS_FUNCTION);
    assert_null(result_vary(result, &query, &(struct progress){ .cancelled = true }, &error));
    query_free(&query);

    assert_owned_text(tree_as_text(result), "main 7\n  load 5\n  save 2\n");
    result_free(result);
}

TEST(a_cancelled_filter_of_objects_leaves_the_older_sites_whole)
{
    const char *whole = "Cache 116\n  Text 100\nList 8\n";
    struct result *result = result_of_heaps(NULL, "root 0 1 2\nList 8\nCache 16 3\nText 100\n");
    struct error error;
    struct query query = query_copy(&result->query);
    query.shaping.interest.types = string_copy("List");

    /* The sites themselves must give up, not only a later stage. */
    struct progress cancelled = { .cancelled = true };
    struct site_table table;
    assert_false(site_table_init(&table, result->trace, NULL, NULL, &cancelled, &error));
    assert_equal(table.count, result->trace->sites.count);
    site_table_free(&table);
    struct holder_tree tree = holder_tree_of(trace_subject(result->trace)->objects, &cancelled);
    assert_equal(tree.order.count, 1);
    holder_tree_free(&tree);

    assert_null(result_vary(result, &query, &cancelled, &error));
    assert_string_equal(error.message, "cancelled");
    assert_owned_text(tree_as_text(result), whole);

    struct result *filtered = result_vary(result, &query, NULL, &error);
    assert_owned_text(tree_as_text(filtered), "List 8\n");
    assert_owned_text(tree_as_text(result), whole);
    query_free(&query);
    result_free(result);
    result_free(filtered);
}

TEST(a_leak_rule_spares_the_tree_and_the_other_weights)
{
    struct result *plain = result_from_folded("main;load 5\nmain;save 2\n");
    struct weights *allocations = result_weights(plain, ALLOCATIONS);
    struct origin series = result_origin(plain, FROM_SERIES);

    struct result *leak = vary(plain, "leak:load", NULL);
    assert_ptr_equal(leak->tree, plain->tree);
    assert_ptr_equal(result_weights(leak, ALLOCATIONS), allocations);
    assert_true(result_has_origin(leak, &series));

    struct result *hide = vary(plain, "hide:load", NULL);
    assert_ptr_not_equal(result_weights(hide, ALLOCATIONS), allocations);
    assert_false(result_has_origin(hide, &series));
    assert_false(result_has_origin(plain, &(struct origin){ 0 }));

    assert_owned_text(tree_as_text(plain), "main 7\n  load 5\n  save 2\n");
    result_free(plain);
    assert_owned_text(tree_as_text(leak), "main 2\n  save 2\n");
    result_free(leak);
    result_free(hide);
}

static struct query random_query(struct random *random)
{
    static const char *const rules[] = { "leak:load", "hide:walk", "leak:alloc", "keep:grow" };
    static const char *const patterns[] = { "load", "walk", "grow" };
    struct query query = {
        .is_inverted = random_one_in(random, 2),
        .metric = string_copy(random_one_in(random, 2) ? "leaked" : "allocations"),
    };
    for (uint32_t count = random_below(random, 3); count > 0; count--)
        rule_list_add(&query.rules, RANDOM_PICK(random, rules), RULE_FROM_KEYBOARD);
    for (uint32_t count = random_below(random, 3); count > 0; count--)
        shaping_add(&query.shaping, random_one_in(random, 2) ? TRANSFORM_MERGE : TRANSFORM_COLLAPSE,
                    RANDOM_PICK(random, patterns), LABELS_FUNCTION);
    return query;
}

static bool naive_is_present(const struct result *result, slot_id slot)
{
    bool is_shown = false;
    bool has_sum = false;
    for (metric_id metric = 0; metric < result->trace->metrics.count; metric++) {
        struct site_column column = result_column(result, metric);
        int64_t sum = 0;
        for (site_id site = 0; site < result->sites->count; site++) {
            if (result->tree->shape->slot_of_site[site] != slot)
                continue;
            sum += site_column_cost(column, site);
            is_shown |= metric == result->metric && !(column.hidden[site] & column.mask);
        }
        has_sum |= sum != 0;
    }
    return is_shown && has_sum;
}

static void assert_equals_fresh(struct result *result)
{
    struct error error;
    struct engine *engine = engine_new();
    struct result *fresh = engine_run(engine, result->source, &result->query, NULL, &error);
    char *expected = tree_as_text(fresh);
    assert_owned_text(tree_as_text(result), expected);
    for (slot_id slot = 0; slot < fresh->tree->shape->slot_count; slot++)
        assert_equal(weights_of_slot(result_presence(result), slot), naive_is_present(fresh, slot));
    assert_equal(account_of_metric(result, LEAKED, ROOT_NODE).suppressed,
                 account_of_metric(fresh, LEAKED, ROOT_NODE).suppressed);
    free(expected);
    result_free(fresh);
    shared_release(engine);
}

TEST(results_of_one_engine_equal_those_of_a_fresh_one)
{
    struct random random = { 13 };
    for (int round = 0; round < ROUNDS; round++) {
        struct result *alive[ALIVE] = { result_at_random(&random) };
        for (size_t i = 1; i < ALIVE; i++)
            alive[i] = vary(alive[0], NULL, NULL);

        for (int step = 0; step < STEPS; step++) {
            struct error error;
            struct query query = random_query(&random);
            assert_true(replace_result(alive[random_below(&random, ALIVE)], &query, &error));
            query_free(&query);
            assert_equals_fresh(alive[random_below(&random, ALIVE)]);
        }
        for (size_t i = 0; i < ALIVE; i++)
            result_free(alive[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_or_cancelled_query_leaves_the_last_result_valid),
        cmocka_unit_test(a_cancelled_filter_of_objects_leaves_the_older_sites_whole),
        cmocka_unit_test(a_leak_rule_spares_the_tree_and_the_other_weights),
        cmocka_unit_test(results_of_one_engine_equal_those_of_a_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
