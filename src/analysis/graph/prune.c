#include "analysis/graph/graph.h"

bool graph_is_light(const struct graph *graph, struct flow flow, double min_percent)
{
    int64_t whole = graph->vertices.items[ROOT_VERTEX].flow.magnitude;
    return flow.magnitude == 0 || (double)flow.magnitude < (double)whole * min_percent / 100;
}

/* By edge. */
static bool *find_heavy_edges(const struct graph *graph, double min_percent)
{
    bool *is_heavy = NEW_ARRAY(bool, graph->edges.count);
    for (edge_id edge = 0; edge < graph->edges.count; edge++)
        is_heavy[edge] = !graph_is_light(graph, graph->edges.items[edge].flow, min_percent);
    return is_heavy;
}

/* A stack counts at the first edge that it lacks. */
static int64_t weigh_broken_paths(const struct graph *graph, const bool *is_kept)
{
    int64_t broken = 0;
    for (node_id node = ROOT_NODE + 1; node < graph->paths->node_count;) {
        edge_id edge = graph->edge_into_node[node];
        if (!is_kept[edge]) {
            broken += weights_of_subtree(graph->weights, node).total;
            node = graph->paths->end[node];
            continue;
        }

        edge_id ending = graph->vertices.items[graph->edges.items[edge].to].to_bottom;
        if (ending != NO_ID && !is_kept[ending])
            broken += weights_of_self(graph->weights, node);
        node++;
    }
    return broken;
}

/* Consumes both the list and the marks. */
static struct graph_excerpt make_excerpt(const struct graph *graph, id_list edges, bool *is_kept)
{
    struct graph_excerpt excerpt = { .pruned = weigh_broken_paths(graph, is_kept) };
    ARRAY_EACH (edge, edges)
        if (is_kept[*edge])
            ARRAY_PUSH(excerpt.edges, *edge);
    excerpt.pruned_edges = edges.count - excerpt.edges.count;
    ARRAY_FREE(edges);
    free(is_kept);
    return excerpt;
}

struct graph_excerpt graph_prune(const struct graph *graph, double min_percent)
{
    return make_excerpt(graph, graph_edges(graph, NO_ID, NO_ID),
                        find_heavy_edges(graph, min_percent));
}

/*
 * By vertex, the last edge of the path from <root> whose lightest edge is heaviest. Edges are tried
 * heaviest first, and one whose caller has not been reached yet waits there until it is.
 */
static edge_id *find_widest_paths(const struct graph *graph, const id_list *edges)
{
    edge_id *reached_by = id_array_new(graph->vertices.count);
    edge_id *last_waiting = id_array_new(graph->vertices.count);
    edge_id *waiting_before = id_array_new(graph->edges.count);
    id_list ready = { 0 };
    ARRAY_EACH (tried, *edges) {
        ARRAY_PUSH(ready, *tried);
        while (ready.count > 0) {
            edge_id id = ready.items[--ready.count];
            const struct edge *edge = &graph->edges.items[id];
            if (edge->from != ROOT_VERTEX && reached_by[edge->from] == NO_ID) {
                waiting_before[id] = last_waiting[edge->from];
                last_waiting[edge->from] = id;
            } else if (reached_by[edge->to] == NO_ID) {
                reached_by[edge->to] = id;
                for (edge_id next = last_waiting[edge->to]; next != NO_ID;
                     next = waiting_before[next])
                    ARRAY_PUSH(ready, next);
            }
        }
    }
    ARRAY_FREE(ready);
    free(waiting_before);
    free(last_waiting);
    return reached_by;
}

struct graph_excerpt graph_prune_connected(const struct graph *graph, double min_percent)
{
    id_list edges = graph_edges(graph, NO_ID, NO_ID);
    bool *is_kept = find_heavy_edges(graph, min_percent);
    edge_id *reached_by = find_widest_paths(graph, &edges);
    for (vertex_id start = 0; start < graph->vertices.count; start++) {
        if (graph_is_light(graph, graph->vertices.items[start].flow, min_percent))
            continue;
        for (vertex_id vertex = start; reached_by[vertex] != NO_ID;) {
            edge_id edge = reached_by[vertex];
            is_kept[edge] = true;
            reached_by[vertex] = NO_ID; /* no later walk need go further */
            vertex = graph->edges.items[edge].from;
        }
    }
    free(reached_by);
    return make_excerpt(graph, edges, is_kept);
}
