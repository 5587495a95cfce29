/* The call tree in both directions, and what is derived from it. */
#include "analysis/reports/functions.h"
#include "analysis/tree/node_frame.h"
#include "support/test.h"
#include "support/trees.h"

enum {
    ROUNDS = 300
};

static const char shop[] = "main;load;grow;alloc 5\n"
                           "main;load;alloc 2\n"
                           "main;grow;alloc 1\n";

TEST(stacks_merge_heaviest_first)
{
    struct result *result = result_from_folded(shop);
    assert_owned_text(tree_as_text(result), "main 8\n"
                                            "  load 7\n"
                                            "    grow 5\n"
                                            "      alloc 5\n"
                                            "    alloc 2\n"
                                            "  grow 1\n"
                                            "    alloc 1\n");
    result->query.is_inverted = true;
    reapply(result);
    assert_owned_text(tree_as_text(result), "alloc 8\n"
                                            "  grow 6\n"
                                            "    load 5\n"
                                            "      main 5\n"
                                            "    main 1\n"
                                            "  load 2\n"
                                            "    main 2\n");
    result_free(result);
}

TEST(stacks_are_cut_at_main_even_where_it_hosts_inlined_code)
{
    struct result *result = result_from_folded("start;main|inlined 4\n"
                                               "start;main;@/lib/libz.so 2\n"
                                               " 1\n");
    assert_owned_text(tree_as_text(result), "main 6\n"
                                            "  inlined 4\n"
                                            "  [libz.so] 2\n"
                                            "(no stack) 1\n");
    result_free(result);
}

TEST(a_listing_accounts_for_what_it_prunes)
{
    struct result *result = result_from_folded(shop);
    struct listing listing;
    struct error error;
    struct listing_limits limits = { .levels = 3, .min_percent = 25 };
    assert_true(listing_make(&listing, result, limits, NULL, &error));
    assert_owned_text(listing_as_text(result, &listing), "main 8\n"
                                                         "  load 7\n"
                                                         "    grow 5\n"
                                                         "    alloc 2\n");
    assert_equal(listing.pruned, 5 + 1);
    assert_equal(listing.pruned_branches, 2);
    assert_equal(listing.rows.items[0].rest, 1);
    listing_free(&listing);
    result_free(result);
}

TEST(a_very_deep_stack_works_in_both_directions)
{
    enum {
        DEPTH = 100000
    };
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (int i = 0; i < DEPTH; i++)
        fputs("walk#walk.c:7;", out);
    fputs(" 1", out);
    char *folded = text_stream_close(&stream);

    struct result *result = result_from_folded(folded);
    for (int is_inverted = 0; is_inverted < 2; is_inverted++) {
        result->query.is_inverted = is_inverted;
        reapply(result);
        struct listing listing;
        struct error error;
        assert_true(listing_make(&listing, result, (struct listing_limits){ 0 }, NULL, &error));
        assert_equal(listing.rows.count, DEPTH);
        ARRAY_EACH (row, listing.rows)
            assert_equal(node_source(result, row->node, row->depth + 1).line, 7);

        node_id deepest = ARRAY_LAST(listing.rows).node;
        char *path = path_format(result->tree, deepest);
        assert_equal(node_at(result, path), deepest);
        free(path);
        listing_free(&listing);
    }
    result_free(result);
    free(folded);
}

TEST(recursion_counts_once)
{
    struct result *result = result_from_folded("main;walk;walk 5\nmain;walk 2\n");
    function_rows rows = functions_list(result, BY_SELF, NULL);
    assert_equal(rows.count, 2);
    assert_string_equal(result_name(result, rows.items[0].label), "walk");
    assert_equal(rows.items[0].self, 7);
    assert_equal(rows.items[0].total, 7);
    ARRAY_FREE(rows);
    result_free(result);
}

TEST(a_node_shows_the_line_of_its_heaviest_visible_stack)
{
    struct result *result = result_from_folded("main#src/shop.c:10;small 1\n"
                                               "main#src/shop.c:20;large 9\n");
    node_id node = node_at(result, "main");
    assert_owned_text(file_line_format(node_source(result, node, 1), false), "shop.c:20");
    apply_rule(result, "leak:large");
    assert_owned_text(file_line_format(node_source(result, node, 1), true), "src/shop.c:10");
    result_free(result);
}

static int64_t cost_of(const struct result *result, site_id site)
{
    return site_column_cost(result_column(result, result->metric), site);
}

static void check_weight(struct result *result, node_id node)
{
    struct tree *tree = result->tree;
    uint32_t depth = tree_depth(tree, node);
    int64_t total = 0;
    int64_t self = 0;
    bool has_site = false;
    for (site_id site = 0; site < result->trace->sites.count; site++) {
        bool is_under = naive_is_under(result, site, node);
        assert_equal(tree_holds_slot(tree, node, tree->shape->slot_of_site[site]), is_under);
        if (!is_under)
            continue;

        label_path path = naive_path(result, site);
        has_site = true;
        total += cost_of(result, site);
        if (depth == (tree->inverted ? 1 : path.count))
            self += cost_of(result, site);
        ARRAY_FREE(path);
    }

    struct weights *weights = result_weights(result, result->metric);
    assert_true(has_site || node == ROOT_NODE);
    assert_equal(tree_weight(tree, weights, node).total, total);
    assert_equal(tree_self(tree, weights, node), self);
}

static void check_source(struct result *result, node_id node)
{
    site_id heaviest = NO_ID;
    for (site_id site = 0; site < result->trace->sites.count; site++)
        if (naive_is_under(result, site, node) &&
            (heaviest == NO_ID || llabs(cost_of(result, site)) > llabs(cost_of(result, heaviest))))
            heaviest = site;

    uint32_t depth = tree_depth(result->tree, node);
    frame_list frames = naive_frames(result, heaviest);
    struct frame expected = { 0 };
    if (frames.count > 0)
        expected = frames.items[result->query.is_inverted ? depth - 1 : frames.count - depth];
    ARRAY_FREE(frames);

    struct file_line place = node_source(result, node, depth);
    assert_string_equal(place.file, trace_text(result->trace, expected.file));
    assert_equal(place.line, expected.line);

    struct node_witness witness = node_witness(result, node, depth);
    slot_id slot = result->tree->shape->slot_of_site[witness.site];
    assert_equal(tree_node_on_path(result->tree, slot, witness.through, NULL), node);
}

static void check_every_stack_has_a_node(struct result *result)
{
    for (site_id site = 0; site < result->trace->sites.count; site++) {
        label_path path = naive_path(result, site);
        assert_equal(tree_depth(result->tree, path_find(result->tree, &path)), path.count);
        ARRAY_FREE(path);
    }
}

TEST(nodes_agree_with_a_comparison_of_paths)
{
    struct random random = { 1 };
    for (int round = 0; round < ROUNDS; round++) {
        struct result *result = result_at_random(&random);
        for (int query = 0; query < 3; query++) {
            apply_random_query(result, &random);
            check_weight(result, result->top);
            id_list nodes = all_nodes(result->tree, &random);
            ARRAY_EACH (node, nodes) {
                check_weight(result, *node);
                if (*node != ROOT_NODE)
                    check_source(result, *node);
            }
            check_every_stack_has_a_node(result);
            ARRAY_FREE(nodes);
        }
        result_free(result);
    }
}

/* Each stack has lines of its own, so it is the tree that merges them, and not the reader. */
TEST(callers_of_many_functions_have_one_child_for_each)
{
    enum {
        FUNCTIONS = 24,
        STACKS = 600
    };
    struct random random = { 4 };
    bool is_caller[FUNCTIONS] = { 0 };
    bool calls[FUNCTIONS][FUNCTIONS] = { 0 };
    uint32_t node_count = 1;
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (int line = 1; line <= STACKS; line++) {
        uint32_t caller = random_below(&random, FUNCTIONS);
        uint32_t callee = random_below(&random, caller + 1);
        fprintf(out, "f%u#one.c:%d;f%u 1\n", caller, line, callee);
        node_count += (uint32_t)!is_caller[caller] + !calls[caller][callee];
        is_caller[caller] = calls[caller][callee] = true;
    }
    char *folded = text_stream_close(&stream);
    struct result *result = result_from_folded(folded);
    assert_equal(result->tree->shape->node_count, node_count);
    for (node_id node = ROOT_NODE; node < node_count; node++)
        check_weight(result, node);
    result_free(result);
    free(folded);
}

/* Top-down, the frames above the top are not part of its subtree. */
static struct function_row naive_function(const struct result *result, label_id label)
{
    bool is_inverted = result->query.is_inverted;
    size_t first = is_inverted ? 0 : MAX(tree_depth(result->tree, result->top), 1) - 1;
    struct function_row row = { .label = label };
    for (site_id site = 0; site < result->trace->sites.count; site++) {
        if (!naive_is_under(result, site, result->top))
            continue;

        label_path path = naive_path(result, site);
        bool occurs = false;
        for (size_t i = first; i < path.count; i++)
            occurs |= path.items[i] == label;
        if (occurs)
            row.total += cost_of(result, site);
        if (path.items[is_inverted ? 0 : path.count - 1] == label)
            row.self += cost_of(result, site);
        ARRAY_FREE(path);
    }
    return row;
}

TEST(functions_agree_with_a_scan_of_the_stacks)
{
    struct random random = { 2 };
    for (int round = 0; round < ROUNDS; round++) {
        struct result *result = result_at_random(&random);
        apply_random_query(result, &random);
        function_rows rows = functions_list(result, BY_TOTAL, NULL);
        for (label_id label = 0; label < result->labels->all.count; label++) {
            struct function_row found = { 0 };
            ARRAY_EACH (row, rows)
                if (row->label == label)
                    found = *row;
            assert_equal(found.self, naive_function(result, label).self);
            assert_equal(found.total, naive_function(result, label).total);
        }
        for (size_t i = 1; i < rows.count; i++)
            assert_true(llabs(rows.items[i - 1].total) >= llabs(rows.items[i].total));
        ARRAY_FREE(rows);
        result_free(result);
    }
}

TEST(the_rests_of_a_listing_add_up_to_its_top)
{
    struct random random = { 3 };
    for (int round = 0; round < ROUNDS; round++) {
        struct result *result = result_at_random(&random);
        apply_random_query(result, &random);
        struct listing_limits limits = { .levels = random_below(&random, 4) };
        limits.min_percent = 10.0 * random_below(&random, 3);
        struct listing listing;
        struct error error;
        assert_true(listing_make(&listing, result, limits, NULL, &error));

        int64_t sum = listing.root.rest;
        ARRAY_EACH (row, listing.rows) {
            sum += row->rest;
            assert_equal(tree_depth(result->tree, row->node), listing.top_depth + row->depth);
            assert_true(limits.levels == 0 || row->depth < limits.levels);
        }
        struct weights *weights = result_weights(result, result->metric);
        assert_equal(sum, tree_weight(result->tree, weights, result->top).total);
        listing_free(&listing);
        result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_merge_heaviest_first),
        cmocka_unit_test(stacks_are_cut_at_main_even_where_it_hosts_inlined_code),
        cmocka_unit_test(a_listing_accounts_for_what_it_prunes),
        cmocka_unit_test(a_very_deep_stack_works_in_both_directions),
        cmocka_unit_test(recursion_counts_once),
        cmocka_unit_test(a_node_shows_the_line_of_its_heaviest_visible_stack),
        cmocka_unit_test(nodes_agree_with_a_comparison_of_paths),
        cmocka_unit_test(callers_of_many_functions_have_one_child_for_each),
        cmocka_unit_test(functions_agree_with_a_scan_of_the_stacks),
        cmocka_unit_test(the_rests_of_a_listing_add_up_to_its_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
