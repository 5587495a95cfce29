/* Questions to a finished graph. Only what is asked for gets sorted. */
#include "analysis/graph/graph.h"

vertex_id graph_find(const struct graph *graph, label_id label, uint32_t repetition)
{
    const struct vertex *vertices = graph->vertices.items;
    vertex_id vertex = label < graph->label_count ? graph->vertex_of_label[label] : NO_ID;
    while (vertex != NO_ID && vertices[vertex].repetition < repetition)
        vertex = vertices[vertex].next;
    return vertex != NO_ID && vertices[vertex].flow.magnitude != 0 ? vertex : NO_ID;
}

int64_t graph_own_weight(const struct graph *graph, vertex_id vertex)
{
    edge_id edge = graph->vertices.items[vertex].to_bottom;
    return edge == NO_ID ? 0 : graph->edges.items[edge].flow.total;
}

const char *graph_fixed_name(vertex_id vertex)
{
    static const char *const names[] = { [ROOT_VERTEX] = "<root>", [BOTTOM_VERTEX] = "<bottom>" };
    return vertex < COUNT_OF(names) ? names[vertex] : NULL;
}

static int compare_flows(struct flow left, struct flow right)
{
    return COMPARE(amount_magnitude(right.total), amount_magnitude(left.total));
}

/* By names, so that ties come out the same in every run. */
static int compare_names(const struct graph *graph, vertex_id left_id, vertex_id right_id)
{
    if (MIN(left_id, right_id) < FIRST_FUNCTION_VERTEX)
        return COMPARE(left_id, right_id);

    const struct vertex *left = &graph->vertices.items[left_id];
    const struct vertex *right = &graph->vertices.items[right_id];
    return left->label == right->label ? COMPARE(left->repetition, right->repetition)
                                       : labels_compare(graph->labels, left->label, right->label);
}

/* qsort_r takes no constant context. */
struct order {
    const struct graph *graph;
};

static int compare_edges(const void *left_item, const void *right_item, void *context)
{
    const struct graph *graph = ((const struct order *)context)->graph;
    const struct edge *left = &graph->edges.items[*(const edge_id *)left_item];
    const struct edge *right = &graph->edges.items[*(const edge_id *)right_item];
    int result = compare_flows(left->flow, right->flow);
    if (result == 0)
        result = compare_names(graph, left->from, right->from);
    return result != 0 ? result : compare_names(graph, left->to, right->to);
}

static int compare_vertices(const void *left_item, const void *right_item, void *context)
{
    const struct graph *graph = ((const struct order *)context)->graph;
    vertex_id left = *(const vertex_id *)left_item;
    vertex_id right = *(const vertex_id *)right_item;
    int result = compare_flows(graph->vertices.items[left].flow, graph->vertices.items[right].flow);
    return result != 0 ? result : compare_names(graph, left, right);
}

id_list graph_edges(const struct graph *graph, vertex_id from, vertex_id to)
{
    id_list found = { 0 };
    for (edge_id id = 0; id < graph->edges.count; id++) {
        const struct edge *edge = &graph->edges.items[id];
        if ((from == NO_ID || edge->from == from) && (to == NO_ID || edge->to == to) &&
            edge->flow.magnitude != 0)
            ARRAY_PUSH(found, id);
    }
    if (found.count > 1)
        qsort_r(found.items, found.count, sizeof(edge_id), compare_edges, &(struct order){ graph });
    return found;
}

id_list graph_functions(const struct graph *graph)
{
    id_list found = { 0 };
    for (vertex_id id = FIRST_FUNCTION_VERTEX; id < graph->vertices.count; id++)
        if (graph->vertices.items[id].flow.magnitude != 0)
            ARRAY_PUSH(found, id);
    if (found.count > 1)
        qsort_r(found.items, found.count, sizeof(vertex_id), compare_vertices,
                &(struct order){ graph });
    return found;
}
