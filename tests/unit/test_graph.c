#include "support/test.h"
#include "support/trees.h"

#include "analysis/graph/graph.h"

static void write_vertex(FILE *out, const struct graph *graph, vertex_id id)
{
    const struct vertex *vertex = &graph->vertices.items[id];
    fputs(vertex->label == NO_ID ? graph_fixed_name(id)
                                 : label_get(graph->labels, vertex->label)->name,
          out);
    if (vertex->repetition > 0)
        fprintf(out, "(%u)", vertex->repetition);
}

/* A "FROM TO WEIGHT" line for each edge. Consumes the list. */
static char *edges_as_text(const struct graph *graph, id_list edges)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    ARRAY_EACH (id, edges) {
        const struct edge *edge = &graph->edges.items[*id];
        write_vertex(out, graph, edge->from);
        fputc(' ', out);
        write_vertex(out, graph, edge->to);
        fprintf(out, " %lld\n", (long long)edge->flow.total);
    }
    ARRAY_FREE(edges);
    return text_stream_close(&text);
}

/* The graph must be a single path. */
static void assert_path(struct result *result, const char *expected)
{
    struct graph graph = { 0 };
    graph_refresh(&graph, result, NULL);
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    for (vertex_id vertex = ROOT_VERTEX; vertex != BOTTOM_VERTEX;) {
        id_list edges = graph_edges(&graph, vertex, NO_ID);
        assert_int_equal(edges.count, 1);
        fputs(vertex == ROOT_VERTEX ? "<root> " : " ", out);
        vertex = graph.edges.items[edges.items[0]].to;
        write_vertex(out, &graph, vertex);
        ARRAY_FREE(edges);
    }
    assert_owned_text(text_stream_close(&text), expected);
    graph_free(&graph);
    result_free(result);
}

TEST(what_still_recurs_after_squeezing_is_numbered)
{
    static const char *const cases[][2] = {
        { "A;A;A;B 1\n", "<root> A B <bottom>" },
        { "A;B;A;B;A;B;C 1\n", "<root> A B C <bottom>" },
        { "A;B;C;B;C;D 1\n", "<root> A B C D <bottom>" },
        { "A;B;B;A;B;B 1\n", "<root> A B <bottom>" },
        { "A;B;A;B;A 1\n", "<root> A B A(1) <bottom>" },
        { "A;B;C;A;B;C;A;B 1\n", "<root> A B C A(1) B(1) <bottom>" },
        { "A;B;A;C;A;D 1\n", "<root> A B A(1) C A(2) D <bottom>" },
        { "A;B;A;C;A;B;A;C 1\n", "<root> A B A(1) C <bottom>" },
        { "A;A;B;A;A;B 1\n", "<root> A B <bottom>" },
        { "A;B;A;B;A;C 1\n", "<root> A B A(1) C <bottom>" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_path(result_from_folded(cases[i][0]), cases[i][1]);
}

TEST(a_class_graph_folds_only_the_tail)
{
    struct result *result = result_from_folded("main;A::f;B::g;B::h;B::k 1\n");
    shaping_add(&result->query.shaping, TRANSFORM_TAIL, NULL, LABELS_CLASS);
    reapply(result);
    assert_path(result, "<root> main A::f B <bottom>");
}

TEST(a_dull_function_that_is_kept_is_kept_at_each_place)
{
    struct result *result = result_from_folded("C;I;A;B;A 1\nA;B 1\n");
    result->query.shaping.interest =
        (struct interest){ .functions = string_copy("I"), .hides_callers = true };
    reapply(result);
    assert_path(result, "<root> I A B A(1) <bottom>");
}

TEST(a_cancelled_graph_is_empty_and_can_be_built_again)
{
    struct result *result = result_from_folded("A;B;A;B;C 1\n");
    struct graph graph = { 0 };
    graph_refresh(&graph, result, &(struct progress){ .cancelled = true });
    assert_int_equal(graph.stamp, 0);
    assert_int_equal(graph.vertices.count, 0);
    assert_path(result, "<root> A B C <bottom>");
}

TEST(different_stacks_can_form_a_cycle)
{
    struct result *result = result_from_folded("A;B 5\nB;A 2\n");
    struct graph graph = { 0 };
    graph_refresh(&graph, result, NULL);
    assert_owned_text(edges_as_text(&graph, graph_edges(&graph, NO_ID, NO_ID)),
                      "<root> A 5\nA B 5\nB <bottom> 5\n<root> B 2\nA <bottom> 2\nB A 2\n");

    vertex_id a = graph_find(&graph, tree_label(result->tree, node_at(result, "A")), 0);
    assert_equal(graph.vertices.items[a].flow.total, 7);
    assert_equal(graph_own_weight(&graph, a), 2);
    assert_equal(graph.vertices.items[ROOT_VERTEX].flow.total, 7);
    assert_equal(graph.vertices.items[BOTTOM_VERTEX].flow.total, 7);
    graph_free(&graph);
    result_free(result);
}

TEST(a_heavy_vertex_with_light_callers_stays_connected)
{
    struct result *result = result_from_folded("big 85\na;sink 8\nb;sink 7\n");
    struct graph graph = { 0 };
    graph_refresh(&graph, result, NULL);

    struct graph_excerpt plain = graph_prune(&graph, 10);
    assert_equal(plain.pruned, 15);
    assert_equal(plain.pruned_edges, 4);
    ARRAY_FREE(plain.edges);

    struct graph_excerpt connected = graph_prune_connected(&graph, 10);
    assert_equal(connected.pruned, 7);
    assert_owned_text(edges_as_text(&graph, connected.edges),
                      "<root> big 85\nbig <bottom> 85\nsink <bottom> 15\n<root> a 8\na sink 8\n");
    graph_free(&graph);
    result_free(result);
}

static label_path naive_squeezed_stack(const struct result *result, site_id site)
{
    label_path stack = naive_path(result, site);
    size_t first = MAX(tree_depth(result->tree, result->top), 1) - 1;
    if (result->query.is_inverted) {
        id_list_reverse(&stack);
        first = 0;
    }

    label_path squeezed = { 0 };
    for (size_t i = first; i < stack.count; i++) {
        ARRAY_PUSH(squeezed, stack.items[i]);
        const label_id *end = squeezed.items + squeezed.count;
        for (size_t length = 1; 2 * length <= squeezed.count; length++) {
            if (memcmp(end - length, end - 2 * length, length * sizeof *end) == 0) {
                squeezed.count -= length;
                break;
            }
        }
    }
    ARRAY_FREE(stack);
    return squeezed;
}

static vertex_id vertex_at(const struct graph *graph, const label_path *stack, size_t place)
{
    if (place == stack->count)
        return BOTTOM_VERTEX;
    uint32_t repetition = 0;
    for (size_t i = 0; i < place; i++)
        repetition += stack->items[i] == stack->items[place];
    for (vertex_id id = 0; id < graph->vertices.count; id++)
        if (graph->vertices.items[id].label == stack->items[place] &&
            graph->vertices.items[id].repetition == repetition)
            return id;
    return NO_ID;
}

/* By caller and then callee. Stacks that cancel out may lack vertices, and so share a spare one. */
static int64_t *naive_weights(const struct result *result, const struct graph *graph)
{
    size_t spare = graph->vertices.count;
    int64_t *weights = NEW_ARRAY(int64_t, (spare + 1) * (spare + 1));
    struct site_column column = result_column(result, result->metric);
    for (site_id site = 0; site < result->trace->sites.count; site++) {
        if (!naive_is_under(result, site, result->top))
            continue;
        label_path stack = naive_squeezed_stack(result, site);
        for (size_t place = 0, from = ROOT_VERTEX; place <= stack.count; place++) {
            size_t to = MIN(vertex_at(graph, &stack, place), spare);
            weights[from * (spare + 1) + to] += site_column_cost(column, site);
            from = to;
        }
        ARRAY_FREE(stack);
    }
    return weights;
}

static void assert_agrees_with_naive(const struct result *result, const struct graph *graph)
{
    size_t side = graph->vertices.count + 1;
    int64_t *weights = naive_weights(result, graph);
    for (vertex_id id = 0; id < graph->vertices.count; id++) {
        int64_t through = 0;
        for (size_t other = 0; other < side; other++)
            through += weights[id == BOTTOM_VERTEX ? other * side + id : id * side + other];
        assert_equal(graph->vertices.items[id].flow.total, through);
        assert_equal(graph_own_weight(graph, id), weights[id * side + BOTTOM_VERTEX]);
    }

    id_list edges = graph_edges(graph, NO_ID, NO_ID);
    ARRAY_EACH (id, edges) {
        struct edge edge = graph->edges.items[*id];
        assert_equal(edge.flow.total, weights[edge.from * side + edge.to]);
        weights[edge.from * side + edge.to] = 0;
    }
    for (size_t i = 0; i < side * side; i++)
        assert_equal(weights[i], 0);
    ARRAY_FREE(edges);
    free(weights);
}

static void assert_stays_connected(const struct graph *graph, double min_percent)
{
    struct graph_excerpt excerpt = graph_prune_connected(graph, min_percent);
    bool *is_reached = NEW_ARRAY(bool, graph->vertices.count);
    is_reached[ROOT_VERTEX] = true;
    for (size_t round = 0; round < graph->vertices.count; round++)
        ARRAY_EACH (id, excerpt.edges)
            is_reached[graph->edges.items[*id].to] |= is_reached[graph->edges.items[*id].from];

    ARRAY_EACH (id, excerpt.edges)
        assert_true(is_reached[graph->edges.items[*id].from]);
    for (vertex_id id = 0; id < graph->vertices.count; id++)
        assert_true(is_reached[id] ||
                    graph_is_light(graph, graph->vertices.items[id].flow, min_percent));
    free(is_reached);
    ARRAY_FREE(excerpt.edges);
}

TEST(random_graphs_agree_with_naive_ones_and_stay_connected)
{
    for (uint64_t seed = 1; seed <= 200; seed++) {
        struct random random = { seed };
        struct result *result = result_at_random(&random);
        struct graph graph = { 0 };
        for (int query = 0; query < 4; query++) {
            apply_random_query(result, &random);
            graph_refresh(&graph, result, NULL);
            assert_agrees_with_naive(result, &graph);
            assert_stays_connected(&graph, random_below(&random, 40));
        }
        graph_free(&graph);
        result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_still_recurs_after_squeezing_is_numbered),
        cmocka_unit_test(a_class_graph_folds_only_the_tail),
        cmocka_unit_test(a_dull_function_that_is_kept_is_kept_at_each_place),
        cmocka_unit_test(a_cancelled_graph_is_empty_and_can_be_built_again),
        cmocka_unit_test(different_stacks_can_form_a_cycle),
        cmocka_unit_test(a_heavy_vertex_with_light_callers_stays_connected),
        cmocka_unit_test(random_graphs_agree_with_naive_ones_and_stay_connected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
