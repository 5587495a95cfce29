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

static inline const struct fan *fan_of_cursor(const struct neighbourhood *shown)
{
    return shown->cursor < 0 ? &shown->above : &shown->below;
}

static inline vertex_id vertex_of_cursor(const struct neighbourhood *shown)
{
    if (shown->cursor == 0)
        return shown->centre;
    return fan_vertex(fan_of_cursor(shown), &shown->graph, (size_t)abs(shown->cursor) - 1);
}

/* Unlike a vertex id, this outlives the graph. */
struct vertex_mark {
    label_id label;
    uint32_t number; /* the repetition; without a label, the id of <root> or <bottom> */
};

struct graph_place {
    struct vertex_mark centre;
    struct vertex_mark cursor;
    bool is_among_callers; /* a function can be both a caller and a callee */
};

struct graph_state {
    struct neighbourhood shown;
    struct graph_place place; /* stands for the above while the graph is being replaced */
    bool has_place;
    label_id selection; /* the explorer's, when this view last looked */
    ARRAY(struct graph_place) history;
};

/* graph_place.c */
struct graph_place graph_place_of(const struct neighbourhood *shown);
vertex_id graph_find_mark(const struct graph *graph, struct vertex_mark mark);
void graph_centre_on(const struct result *result, struct neighbourhood *shown, vertex_id vertex);

/* False, without moving, if the graph no longer has the place's centre. */
bool graph_return_to(const struct result *result, struct neighbourhood *shown,
                     struct graph_place place);
void graph_walk_place(void *argument, struct place_walk *walk);

/* graph_rows.c */
void graph_rows_fit(struct neighbourhood *shown, struct area area);
void graph_rows_draw(const struct explorer *explorer, const struct neighbourhood *shown,
                     struct canvas *canvas, struct area area);
