#include "analysis/graph/graph.h"

#include "../shaping/reshape.h"
#include "analysis/accounts/comparison.h"

struct graph_builder {
    struct graph *graph;
    struct weights *before; /* NULL unless this is a diff */
    struct id_table edge_index;
    vertex_id *on_path; /* by label: its innermost vertex on the path at hand, or NO_ID */
};

static bool has_cost(const struct result *result, slot_id slot)
{
    metric_id metric = result->metric;
    return weights_of_slot(result_weights(result, metric), slot) != 0 ||
           (trace_base(result->trace) &&
            weights_of_slot(comparison_weights(result, metric, SIDE_BEFORE), slot) != 0);
}

/*
 * The stacks under the top that cost something, in a tree whose sites are the slots of the query's.
 * Top-down they start at the top; an inverted top only chooses among whole stacks.
 * A cancellation leaves stacks out.
 */
static struct call_tree *squeeze_stacks(const struct result *result,
                                        const struct progress *progress)
{
    const struct tree *tree = result->tree;
    const struct call_tree *shape = tree->shape;
    struct reshape squeezed =
        squeeze_subtree(shape, tree->inverted ? ROOT_NODE : result->top, progress);

    node_id *ends = id_array_new(shape->slot_count);
    struct slot_range range = tree_slots(tree, result->top);
    for (uint32_t position = range.begin; position < range.end; position++) {
        slot_id slot = tree_slot_at(tree, position);
        if (has_cost(result, slot) && !progress_is_cancelled(progress))
            ends[slot] = squeezed.image[shape->node_of_slot[slot]];
    }
    free(squeezed.image);
    return draft_finish(&squeezed.draft, ends, shape->slot_count);
}

static struct weights *weigh_paths(const struct call_tree *paths, const struct weights *unsqueezed)
{
    int64_t *by_slot = NEW_ARRAY(int64_t, (size_t)paths->slot_count + 1);
    for (slot_id slot = 0; slot < paths->site_count; slot++)
        if (paths->slot_of_site[slot] != NO_ID)
            by_slot[paths->slot_of_site[slot]] += weights_of_slot(unsqueezed, slot);
    return weights_from_slots(paths, by_slot);
}

static vertex_id add_vertex(struct graph *graph, label_id label, vertex_id previous)
{
    struct vertex vertex = {
        .label = label,
        .repetition = previous == NO_ID ? 0 : graph->vertices.items[previous].repetition + 1,
        .to_bottom = NO_ID,
        .previous = previous,
        .next = NO_ID,
    };
    ARRAY_PUSH(graph->vertices, vertex);
    return (vertex_id)graph->vertices.count - 1;
}

/* Extends the path at hand by the next repetition of a function. */
static vertex_id enter_vertex(struct graph_builder *builder, label_id label)
{
    struct graph *graph = builder->graph;
    vertex_id previous = builder->on_path[label];
    ARRAY_RESERVE(graph->vertices, graph->vertices.count + 1); /* so that `link` stays good */
    vertex_id *link =
        previous == NO_ID ? &graph->vertex_of_label[label] : &graph->vertices.items[previous].next;
    if (*link == NO_ID)
        *link = add_vertex(graph, label, previous);
    return builder->on_path[label] = *link;
}

static edge_id edge_between(struct graph_builder *builder, vertex_id from, vertex_id to)
{
    struct graph *graph = builder->graph;
    uint64_t hash = hash_pair(from, to);
    struct id_probe probe = id_table_probe(&builder->edge_index, hash);
    while (id_probe_next(&probe))
        if (graph->edges.items[probe.id].from == from && graph->edges.items[probe.id].to == to)
            return probe.id;

    edge_id edge = (edge_id)graph->edges.count;
    ARRAY_PUSH(graph->edges, (struct edge){ .from = from, .to = to });
    id_table_insert(&builder->edge_index, hash, edge);
    return edge;
}

static void add_flow(struct flow *sum, struct flow flow)
{
    sum->total += flow.total;
    sum->magnitude += flow.magnitude;
    sum->before += flow.before;
}

static void add_call(struct graph_builder *builder, node_id node, vertex_id from, vertex_id to)
{
    struct graph *graph = builder->graph;
    struct weight weight = weights_of_subtree(graph->weights, node);
    int64_t before = builder->before ? weights_of_subtree(builder->before, node).total : 0;
    edge_id edge = graph->edge_into_node[node] = edge_between(builder, from, to);
    add_flow(&graph->edges.items[edge].flow,
             (struct flow){ weight.total, weight.magnitude, before });
}

static void add_ending(struct graph_builder *builder, node_id node, vertex_id vertex)
{
    struct graph *graph = builder->graph;
    int64_t own = weights_of_self(graph->weights, node);
    int64_t before = builder->before ? weights_of_self(builder->before, node) : 0;
    if (own == 0 && before == 0)
        return;

    edge_id *edge = &graph->vertices.items[vertex].to_bottom;
    if (*edge == NO_ID)
        *edge = edge_between(builder, vertex, BOTTOM_VERTEX);
    add_flow(&graph->edges.items[*edge].flow, (struct flow){ own, amount_magnitude(own), before });
}

static void add_paths(struct graph_builder *builder, const struct progress *progress)
{
    const struct call_tree *paths = builder->graph->paths;
    for (node_id node = ROOT_NODE + 1; node < paths->node_count && !progress_is_cancelled(progress);
         node++) {
        node_id parent = paths->parent[node];
        for (node_id left = node - 1; left != parent; left = paths->parent[left]) {
            vertex_id *innermost = &builder->on_path[paths->label[left]];
            *innermost = builder->graph->vertices.items[*innermost].previous;
        }

        vertex_id from = parent == ROOT_NODE ? ROOT_VERTEX : builder->on_path[paths->label[parent]];
        vertex_id to = enter_vertex(builder, paths->label[node]);
        add_call(builder, node, from, to);
        add_ending(builder, node, to);
    }
}

/* As much leaves a function as comes in, so only <root> needs what goes out. */
static void weigh_vertices(struct graph *graph)
{
    ARRAY_EACH (edge, graph->edges) {
        add_flow(&graph->vertices.items[edge->to].flow, edge->flow);
        if (edge->from == ROOT_VERTEX)
            add_flow(&graph->vertices.items[ROOT_VERTEX].flow, edge->flow);
    }
}

/* The graph must be zeroed. */
static void build(struct graph *graph, const struct result *result, const struct progress *progress)
{
    graph->labels = result->labels;
    graph->stamp = result->stamp;
    graph->paths = squeeze_stacks(result, progress);
    graph->weights = weigh_paths(graph->paths, result_weights(result, result->metric));
    graph->edge_into_node = id_array_new(graph->paths->node_count);
    graph->label_count = result->labels->all.count;
    graph->vertex_of_label = id_array_new(graph->label_count);
    while (graph->vertices.count < FIRST_FUNCTION_VERTEX)
        add_vertex(graph, NO_ID, NO_ID);

    struct graph_builder builder = { .graph = graph, .on_path = id_array_new(graph->label_count) };
    if (trace_base(result->trace))
        builder.before =
            weigh_paths(graph->paths, comparison_weights(result, result->metric, SIDE_BEFORE));
    add_paths(&builder, progress);
    weigh_vertices(graph);

    weights_free(builder.before);
    id_table_free(&builder.edge_index);
    free(builder.on_path);
}

void graph_refresh(struct graph *graph, const struct result *result,
                   const struct progress *progress)
{
    if (graph->stamp == result->stamp)
        return;

    graph_free(graph);
    struct graph fresh = { 0 };
    build(&fresh, result, progress);
    if (progress_is_cancelled(progress))
        graph_free(&fresh);
    *graph = fresh;
}

void graph_free(struct graph *graph)
{
    ARRAY_FREE(graph->vertices);
    ARRAY_FREE(graph->edges);
    free(graph->vertex_of_label);
    weights_free(graph->weights);
    call_tree_free(graph->paths);
    free(graph->edge_into_node);
    *graph = (struct graph){ 0 };
}
