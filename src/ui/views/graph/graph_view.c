/*
 * Walking the call graph. The function under the cursor is the explorer's selection, and a
 * selection that is made elsewhere becomes the centre.
 */
#include "graph_parts.h"

#include "analysis/reports/functions.h"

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
    label_id selection; /* the explorer's, when this view last looked */
    ARRAY(struct graph_place) history;
};

static void free_state(void *argument)
{
    struct graph_state *state = argument;
    graph_free(&state->shown.graph);
    ARRAY_FREE(state->shown.above.edges);
    ARRAY_FREE(state->shown.below.edges);
    ARRAY_FREE(state->history);
}

static struct vertex_mark mark_of(const struct graph *graph, vertex_id id)
{
    const struct vertex *vertex = &graph->vertices.items[id];
    return (struct vertex_mark){ vertex->label, vertex->label == NO_ID ? id : vertex->repetition };
}

static vertex_id find_mark(const struct graph *graph, struct vertex_mark mark)
{
    return mark.label == NO_ID ? mark.number : graph_find(graph, mark.label, mark.number);
}

static const struct fan *fan_of_cursor(const struct neighbourhood *shown)
{
    return shown->cursor < 0 ? &shown->above : &shown->below;
}

static vertex_id vertex_of_cursor(const struct neighbourhood *shown)
{
    if (shown->cursor == 0)
        return shown->centre;
    return fan_vertex(fan_of_cursor(shown), &shown->graph, (size_t)abs(shown->cursor) - 1);
}

static struct graph_place place_of(const struct neighbourhood *shown)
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

static void centre_on(struct explorer *explorer, struct neighbourhood *shown, vertex_id vertex)
{
    bool is_inverted = explorer->result->query.is_inverted;
    shown->centre = vertex;
    shown->cursor = 0;
    fill_fan(&shown->above, shown, !is_inverted);
    fill_fan(&shown->below, shown, is_inverted);
}

/* False, without moving, if the graph no longer has the place's centre. */
static bool return_to(struct explorer *explorer, struct neighbourhood *shown,
                      struct graph_place place)
{
    vertex_id centre = find_mark(&shown->graph, place.centre);
    if (centre == NO_ID)
        return false;
    centre_on(explorer, shown, centre);

    vertex_id cursor = find_mark(&shown->graph, place.cursor);
    bool is_above = shown->above.is_of_callers == place.is_among_callers;
    const struct fan *fan = is_above ? &shown->above : &shown->below;
    for (size_t i = 0; i < fan->edges.count; i++)
        if (fan_vertex(fan, &shown->graph, i) == cursor)
            shown->cursor = (is_above ? -1 : 1) * ((int)i + 1);
    return true;
}

/* On <root> or <bottom>, which are no functions, the centre stands in. */
static void share_selection(struct explorer *explorer, struct graph_state *state)
{
    const struct vertex *vertices = state->shown.graph.vertices.items;
    label_id label = vertices[vertex_of_cursor(&state->shown)].label;
    if (label == NO_ID)
        label = vertices[state->shown.centre].label;
    if (label != NO_ID && label != explorer_selected_label(explorer))
        explorer_select_in_passing(
            explorer, function_heaviest_node(explorer->result, label, explorer->progress));
    state->selection = explorer_selected_label(explorer);
}

/* The selected function or, if it costs nothing, the nearest above it in the tree that does. */
static vertex_id vertex_of_selection(const struct explorer *explorer, const struct graph *graph)
{
    const struct tree *tree = explorer->result->tree;
    const struct outline_row *row = explorer_selected_row(explorer);
    for (node_id node = row ? row->node : NO_ID; node != NO_ID; node = tree_parent(tree, node)) {
        vertex_id vertex = graph_find(graph, tree_label(tree, node), 0);
        if (vertex != NO_ID)
            return vertex;
    }
    return ROOT_VERTEX;
}

static struct graph_state *current_state(struct explorer *explorer)
{
    struct graph_state *state = view_state(explorer, &graph_view);
    struct neighbourhood *shown = &state->shown;
    bool keeps_place =
        shown->graph.stamp != 0 && state->selection == explorer_selected_label(explorer);
    if (keeps_place && shown->graph.stamp != explorer->result->stamp) {
        struct graph_place place = place_of(shown);
        graph_refresh(&shown->graph, explorer->result);
        keeps_place = return_to(explorer, shown, place);
    }
    if (!keeps_place) {
        graph_refresh(&shown->graph, explorer->result);
        centre_on(explorer, shown, vertex_of_selection(explorer, &shown->graph));
        state->selection = explorer_selected_label(explorer);
    }
    if (!explorer->prompt.kind && !explorer->panel.is_open)
        share_selection(explorer, state);
    return state;
}

static void draw(struct explorer *explorer, struct canvas *canvas, struct area area)
{
    struct neighbourhood *shown = &current_state(explorer)->shown;
    if (shown->graph.vertices.items[ROOT_VERTEX].flow.magnitude == 0) {
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN,
                    trace_base(explorer->result->trace) ? "No call differs in this metric."
                                                        : "No call has a cost in this metric.");
        return;
    }
    detail_pane_draw(explorer, canvas, &area);
    graph_rows_draw(explorer, shown, canvas, area);
}

static void walk_to(struct explorer *explorer, struct graph_state *state, vertex_id vertex)
{
    ARRAY_PUSH(state->history, place_of(&state->shown));
    centre_on(explorer, &state->shown, vertex);
}

static void walk_heaviest(struct explorer *explorer, struct graph_state *state,
                          const struct fan *fan)
{
    if (fan->edges.count > 0)
        walk_to(explorer, state, fan_vertex(fan, &state->shown.graph, 0));
}

static void walk_back(struct explorer *explorer, struct graph_state *state)
{
    while (state->history.count > 0) {
        struct graph_place place = state->history.items[--state->history.count];
        if (find_mark(&state->shown.graph, place.centre) != state->shown.centre &&
            return_to(explorer, &state->shown, place))
            return;
    }
    explorer_tell(explorer, ROLE_PLAIN, "This is where the walk began");
}

/* Goes round the matching functions by weight. False if there is none to go to. */
static bool walk_to_match(struct explorer *explorer, struct graph_state *state, bool is_forward)
{
    struct error error;
    if (!explorer->search.regex || !search_prepare(&explorer->search, explorer->result, &error))
        return false;

    const struct graph *graph = &state->shown.graph;
    id_list vertices = graph_functions(graph);
    if (!is_forward)
        id_list_reverse(&vertices);

    vertex_id next = NO_ID;
    bool follows_centre = false;
    ARRAY_EACH (vertex, vertices) {
        if (!search_matches(&explorer->search, graph->vertices.items[*vertex].label))
            continue;
        if (next == NO_ID || follows_centre)
            next = *vertex;
        follows_centre = *vertex == state->shown.centre;
    }
    ARRAY_FREE(vertices);

    if (next == state->shown.centre)
        explorer_tell(explorer, ROLE_PLAIN, "This is the only match");
    else if (next != NO_ID)
        walk_to(explorer, state, next);
    return next != NO_ID;
}

/* The two fans and the centre move as one list. */
static bool move_cursor(struct neighbourhood *shown, enum action action)
{
    int above = (int)shown->above.edges.count;
    int row = above + shown->cursor;
    struct list rows = { .selected = (size_t)row, .page = fan_of_cursor(shown)->list.page };
    if (!list_move(&rows, action, shown->above.edges.count + 1 + shown->below.edges.count))
        return false;
    shown->cursor = (int)rows.selected - above;
    return true;
}

static bool act(struct explorer *explorer, struct graph_state *state, enum action action)
{
    struct neighbourhood *shown = &state->shown;
    switch (action) {
    case ACTION_ACCEPT:
        if (shown->cursor != 0) {
            walk_to(explorer, state, vertex_of_cursor(shown));
        } else {
            explorer_go_to_tree(explorer);
        }
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        walk_heaviest(explorer, state, action == ACTION_LEFT ? &shown->above : &shown->below);
        return true;
    case ACTION_BACK:
        walk_back(explorer, state);
        return true;
    case ACTION_SEARCH:
        ARRAY_PUSH(state->history, place_of(shown));
        return false;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        return walk_to_match(explorer, state, action == ACTION_NEXT_MATCH);
    default:
        return move_cursor(shown, action);
    }
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct graph_state *state = current_state(explorer);
    if (!act(explorer, state, action))
        return false;
    share_selection(explorer, state);
    return true;
}

const struct view graph_view = {
    .name = "Graph",
    .scope = SCOPE_GRAPH,
    .exported_as = VIEW_GRAPH,
    .exports_everything = true,
    .draw = draw,
    .on_action = on_action,
    .state_size = sizeof(struct graph_state),
    .free_state = free_state,
};
