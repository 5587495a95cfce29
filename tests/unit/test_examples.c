/* The worked examples in the comments of the hard algorithms, figure for figure. */
#include "analysis/objects/dominators.h"
#include "analysis/suspects/floor.h"
#include "analysis/tree/node_frame.h"
#include "model/logs/heap_log.h"
#include "support/heaps.h"
#include "support/test.h"
#include "support/trees.h"

#define assert_items(actual, type, ...)                                                            \
    assert_memory_equal(actual, ((type[]){ __VA_ARGS__ }), sizeof((type[]){ __VA_ARGS__ }))

/* call_tree.h and weights.h */
TEST(a_subtree_is_a_range_of_nodes_and_of_slots)
{
    struct result *result = result_from_folded("main;load 5\nmain;save -2\nmain;load;grow 3\n");
    const struct call_tree *shape = result->tree->shape;
    assert_items(shape->end, node_id, 5, 5, 4, 4, 5);
    assert_items(shape->first_slot, slot_id, 0, 0, 0, 1, 2, 3);

    const struct weights *weights = result_weights(result, LEAKED);
    assert_items(weights->total_before, int64_t, 0, 5, 8, 6);
    assert_items(weights->magnitude_before, int64_t, 0, 5, 8, 10);
    assert_equal(weights_of_subtree(weights, node_at(result, "main;load")).total, 8);
    assert_equal(weights_of_subtree(weights, node_at(result, "main")).total, 6);
    assert_equal(weights_of_subtree(weights, node_at(result, "main")).magnitude, 10);
    result_free(result);
}

static void assert_slots(const struct result *result, const char *path, uint32_t begin,
                         uint32_t end)
{
    struct slot_range range = tree_slots(result->tree, node_at(result, path));
    assert_equal(range.begin, begin);
    assert_equal(range.end, end);
}

/* inverted_tree.h */
TEST(opening_an_inverted_node_sorts_its_range)
{
    struct result *result =
        result_from_folded("main;load;grow;alloc 1\nmain;load;alloc 1\nmain;grow;alloc 1\n");
    result->query.is_inverted = true;
    reapply(result);
    assert_slots(result, "alloc", 0, 3);
    assert_slots(result, "alloc;load", 0, 1);
    assert_slots(result, "alloc;grow", 1, 3);
    assert_slots(result, "alloc;grow;main", 1, 2);
    assert_slots(result, "alloc;grow;load", 2, 3);
    result_free(result);
}

/* node_frame.c */
TEST(the_tournament_finds_the_heaviest_site_of_a_range)
{
    struct result *result = result_from_folded("main;a 9\nmain;b;x 3\nmain;b;y 4\nmain;b;z 7\n");
    assert_equal(node_witness(result, node_at(result, "main"), 1).site, 0);
    assert_equal(node_witness(result, node_at(result, "main;b"), 2).site, 3);
    result_free(result);
}

/* squeeze.c */
TEST(a_repeated_block_falls_back_to_the_first)
{
    struct result *result = result_from_folded("a;b;a 1\na;b;a;b 2\na;b;a;b;c 4\n");
    shaping_add(&result->query.shaping, TRANSFORM_SQUEEZE, NULL, LABELS_FUNCTION);
    reapply(result);
    assert_owned_text(tree_as_text(result), "a 7\n  b 7\n    c 4\n    a 1\n");
    result_free(result);
}

/* dominators.c */
TEST(a_short_cut_in_between_lowers_the_dominator)
{
    struct result *result = result_of_heaps(NULL, "root 0 1 2\nA 1 2 3\nB 1 3\nC 1 4\nD 1\n");
    struct dominators dominators;
    assert_true(dominators_find(&dominators, trace_subject(result->trace)->objects, NULL));
    assert_items(dominators.object, object_id, 0, 1, 2, 3, 4);
    assert_items(dominators.nearest, rank_id, NO_ID, 0, 0, 0, 3);
    dominators_free(&dominators);
    result_free(result);
}

/* site_table.h */
TEST(an_object_weighs_its_shortest_path)
{
    struct result *result =
        result_of_heaps(NULL, "root 0 1 2\nList 8 3\nCache 16 5\nNode 4 4\nNode 4 5\nText 100\n");
    assert_owned_text(tree_as_text(result), "Cache 116\n  Text 100\nList 16\n  Node 8\n");
    result_free(result);
}

/* matcher.h */
TEST(sites_that_the_same_rules_match_share_a_class)
{
    struct result *result = result_from_folded(
        "main;save 1\nmain;load 1\nmain;load;parse 1\nmain;grow 1\nmain;load;grow 1\n");
    apply_rule(result, "leak:load");
    apply_rule(result, "leak:grow");

    struct error error;
    struct rule_matcher *matcher = rule_matcher_new(result->sites);
    struct rule_matches *matches = rule_matcher_run(matcher, &result->query.rules, NULL, &error);
    assert_items(matches->class_of_site, class_id, 0, 1, 1, 2, 3);
    assert_items(matches->classes.items + 1, struct match_class, { 0, 0 }, { 0, 1 }, { 1, 1 });
    shared_release(matches);
    rule_matcher_free(matcher);
    result_free(result);
}

/* floor.h */
TEST(what_is_kept_is_never_given_back)
{
    struct course course = { .lowest = { 1, 4, 2, 5, 3, 6 } };
    struct floor floor = floor_of(&course, 5);
    assert_items(floor.kept, double, 1, 2, 2, 3, 3, 6);
}

/* Its metrics are the peak and the live bytes. */
static struct trace *trace_of_four_events(void)
{
    struct heap_writer writer;
    struct builder *builder = builder_new("run", NULL);
    builder_add_track(builder, (struct track){ 0 });
    heap_writer_init(&writer, 1);
    kind_id a =
        heap_writer_add_kind(&writer, builder_add_site(builder, (struct site){ .type = NO_ID }), 5);
    kind_id b =
        heap_writer_add_kind(&writer, builder_add_site(builder, (struct site){ .type = NO_ID }), 2);

    const kind_id kinds[] = { a, b, a, b };
    for (instant time = 0; time < 4; time++) {
        heap_writer_add(&writer, kinds[time], time == 2 ? HEAP_FREE : HEAP_ALLOCATE);
        heap_writer_set_time(&writer, time + 1);
    }

    struct error error;
    metric_id peak = builder_add_metric(builder, "peak", UNIT_COUNT, METRIC_SUM);
    metric_id live = builder_add_metric(builder, "live", UNIT_COUNT, METRIC_SUM);
    heap_writer_finish(&writer, (struct heap_metrics){ live, peak, NO_ID, NO_ID, NO_ID }, builder);
    return memory_require(builder_finish(builder, &error));
}

/* heap/costs.c */
TEST(the_peak_of_a_range_counts_from_its_start)
{
    struct trace *trace = trace_of_four_events();
    const struct event_log *log = trace_subject(trace)->logs.items[0];
    const int64_t expected[2][4] = { { 5, 2, 0, 4 }, { 0, 2, -5, 4 } };
    for (instant from = 0; from < 2; from++) {
        int64_t costs[4] = { 0 };
        int64_t *const columns[] = { costs, costs + 2 };
        assert_true(log->ops->add_costs(log, (struct time_range){ from, 4 }, columns, NULL));
        assert_memory_equal(costs, expected[from], sizeof costs);
    }
    trace_free(trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subtree_is_a_range_of_nodes_and_of_slots),
        cmocka_unit_test(opening_an_inverted_node_sorts_its_range),
        cmocka_unit_test(the_tournament_finds_the_heaviest_site_of_a_range),
        cmocka_unit_test(a_repeated_block_falls_back_to_the_first),
        cmocka_unit_test(a_short_cut_in_between_lowers_the_dominator),
        cmocka_unit_test(an_object_weighs_its_shortest_path),
        cmocka_unit_test(sites_that_the_same_rules_match_share_a_class),
        cmocka_unit_test(what_is_kept_is_never_given_back),
        cmocka_unit_test(the_peak_of_a_range_counts_from_its_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
