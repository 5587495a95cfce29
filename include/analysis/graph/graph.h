/*
 * The call graph of the query's subtree, in the chosen metric. Each stack is squeezed and adds its
 * cost to every edge of <root>, v1 ... vn, <bottom>. A function that still recurs is another vertex
 * each time, so no path visits a vertex twice and no cost counts twice:
 *
 *     A B A B A C   gives   <root> A B A(1) C <bottom>
 *
 * Edges lead from caller to callee in either direction of the query.
 */
#pragma once

#include "analysis/engine/result.h"

typedef uint32_t vertex_id;
typedef uint32_t edge_id;

enum {
    ROOT_VERTEX,
    BOTTOM_VERTEX,
    FIRST_FUNCTION_VERTEX,
};

/* What passes through an edge or a vertex. Without a magnitude, that is not part of the graph. */
struct flow {
    int64_t total;
    int64_t magnitude; /* as in struct weight */
    int64_t before;    /* in a diff, where the total is a change */
};

struct vertex {
    label_id label;      /* NO_ID for <root> and <bottom> */
    uint32_t repetition; /* the n of name(n); 0 where a function first occurs in a stack */
    struct flow flow;    /* the greater of what comes in and what goes out */
    edge_id to_bottom;   /* NO_ID if no stack ends here */
    vertex_id previous;  /* the repetitions on either side, or NO_ID */
    vertex_id next;
};

struct edge {
    vertex_id from;
    vertex_id to;
    struct flow flow;
};

/* A zeroed graph is stale. */
struct graph {
    const struct labels *labels;
    stamp stamp;
    ARRAY(struct vertex) vertices;
    ARRAY(struct edge) edges;
    vertex_id *vertex_of_label; /* its first occurrence, or NO_ID */
    size_t label_count;

    /* The squeezed stacks, which know what edges cannot: how a path goes on. */
    struct call_tree *paths;
    struct weights *weights;
    edge_id *edge_into_node;
};

/* Builds it, in time linear in the tree, unless it is the result's. Cancelling zeroes it. */
void graph_refresh(struct graph *graph, const struct result *result,
                   const struct progress *progress);
void graph_free(struct graph *graph);

/* NO_ID if there is no such vertex. */
vertex_id graph_find(const struct graph *graph, label_id label, uint32_t repetition);

/* What comes in and goes on to no function. */
int64_t graph_own_weight(const struct graph *graph, vertex_id vertex);

/* "<root>" or "<bottom>"; NULL for a function. */
const char *graph_fixed_name(vertex_id vertex);

/* The edges between two vertices, NO_ID being any, heaviest first. The caller frees the list. */
id_list graph_edges(const struct graph *graph, vertex_id from, vertex_id to);

/* The vertices that are functions, heaviest first. The caller frees the list. */
id_list graph_functions(const struct graph *graph);

/* The part of a graph that is worth showing. */
struct graph_excerpt {
    id_list edges; /* heaviest first */
    size_t pruned_edges;
    int64_t pruned; /* the cost of the stacks that lack an edge, each counted once */
};

/* The edges of at least this share of the graph. Free the list. */
struct graph_excerpt graph_prune(const struct graph *graph, double min_percent);

/* The same, and the lighter edges that it takes to reach every vertex of that share from <root>. */
struct graph_excerpt graph_prune_connected(const struct graph *graph, double min_percent);

bool graph_is_light(const struct graph *graph, struct flow flow, double min_percent);
