/* Where in the graph the user is, in terms that outlive it. */
#include "graph_parts.h"

static struct vertex_mark mark_of(const struct graph *graph, vertex_id id)
{
    const struct vertex *vertex = &graph->vertices.items[id];
    return (struct vertex_mark){ vertex->label, vertex->label == NO_ID ? id : vertex->repetition };
}

vertex_id graph_find_mark(const struct graph *graph, struct vertex_mark mark)
{
    return mark.label == NO_ID ? mark.number : graph_find(graph, mark.label, mark.number);
}

struct graph_place graph_place_of(const struct neighbourhood *shown)
{
    return (struct graph_place){
        .centre = mark_of(&shown->graph, shown->centre),
        .cursor = mark_of(&shown->graph, vertex_of_cursor(shown)),
        .is_among_callers = fan_of_cursor(shown)->is_of_callers,
    };
}

static void fill_fan(struct fan *fan, const struct neighbourhood *shown, bool is_of_callers)
{
    ARRAY_FREE(fan->edges);
    *fan = (struct fan){
        .is_of_callers = is_of_callers,
        .edges = is_of_callers ? graph_edges(&shown->graph, NO_ID, shown->centre)
                               : graph_edges(&shown->graph, shown->centre, NO_ID),
    };
}

void graph_centre_on(const struct result *result, struct neighbourhood *shown, vertex_id vertex)
{
    bool is_inverted = result->query.is_inverted;
    shown->centre = vertex;
    shown->cursor = 0;
    fill_fan(&shown->above, shown, !is_inverted);
    fill_fan(&shown->below, shown, is_inverted);
}

bool graph_return_to(const struct result *result, struct neighbourhood *shown,
                     struct graph_place place)
{
    vertex_id centre = graph_find_mark(&shown->graph, place.centre);
    if (centre == NO_ID)
        return false;
    graph_centre_on(result, shown, centre);

    vertex_id cursor = graph_find_mark(&shown->graph, place.cursor);
    bool is_above = shown->above.is_of_callers == place.is_among_callers;
    const struct fan *fan = is_above ? &shown->above : &shown->below;
    for (size_t i = 0; i < fan->edges.count; i++)
        if (fan_vertex(fan, &shown->graph, i) == cursor)
            shown->cursor = (is_above ? -1 : 1) * ((int)i + 1);
    return true;
}

static void walk_mark(struct vertex_mark *mark, struct place_walk *walk)
{
    bool is_function = place_flag(walk, "function", mark->label != NO_ID);
    mark->label = place_label(walk, "vertex", mark->label);
    mark->number = (uint32_t)place_index(walk, "number", mark->number);
    if (mark->label == NO_ID && (is_function || mark->number >= FIRST_FUNCTION_VERTEX))
        mark->number = NO_ID;
}

static void walk_graph_place(struct graph_place *place, struct place_walk *walk)
{
    walk_mark(&place->centre, walk);
    walk_mark(&place->cursor, walk);
    place->is_among_callers = place_flag(walk, "callers", place->is_among_callers);
}

void graph_walk_place(void *argument, struct place_walk *walk)
{
    struct graph_state *state = argument;
    if (state->shown.graph.stamp != 0)
        state->place = graph_place_of(&state->shown);
    if (walk->errand != ERRAND_TAKE)
        graph_free(&state->shown.graph);

    state->has_place = place_flag(walk, "visited", state->has_place);
    state->selection = place_label(walk, "selection", state->selection);
    walk_graph_place(&state->place, walk);
    list_walk(&state->shown.above.list, walk);
    list_walk(&state->shown.below.list, walk);

    size_t steps = place_length(walk, "steps", state->history.count);
    ARRAY_EXTEND(state->history, steps, state->place);
    state->history.count = steps;
    ARRAY_EACH (place, state->history)
        walk_graph_place(place, walk);
}
