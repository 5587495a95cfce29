/* The graph view: one vertex, and a fan of edges on either side of it. */
#pragma once

#include "../shared_parts.h"
#include "analysis/graph/graph.h"

/* The edges on one side, heaviest first and so nearest to the centre. */
struct fan {
    bool is_of_callers;
    id_list edges;
    struct list list;
};

struct neighbourhood {
    struct graph graph;
    vertex_id centre;
    struct fan above; /* the callers, unless the query is inverted */
    struct fan below;
    int cursor; /* 0 on the centre, -1 on the nearest edge above, 1 on the nearest below */
};

static inline vertex_id fan_vertex(const struct fan *fan, const struct graph *graph, size_t place)
{
    const struct edge *edge = &graph->edges.items[fan->edges.items[place]];
    return fan->is_of_callers ? edge->from : edge->to;
}

void graph_rows_draw(struct explorer *explorer, struct neighbourhood *shown, struct canvas *canvas,
                     struct area area);
