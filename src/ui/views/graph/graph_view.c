/*
 * Walking the call graph. The function under the cursor is the explorer's selection, and a
 * selection that is made elsewhere becomes the centre.
 */
#include "graph_parts.h"

static void free_state(void *argument)
{
    struct graph_state *state = argument;
    graph_free(&state->shown.graph);
    ARRAY_FREE(state->shown.above.edges);
    ARRAY_FREE(state->shown.below.edges);
    ARRAY_FREE(state->history);
}

/* On <root> or <bottom>, which are no functions, the centre stands in. */
static void share_selection(struct explorer *explorer, struct graph_state *state)
{
    const struct vertex *vertices = state->shown.graph.vertices.items;
    label_id label = vertices[vertex_of_cursor(&state->shown)].label;
    if (label == NO_ID)
        label = vertices[state->shown.centre].label;
    if (label != NO_ID && label != explorer_selected_label(explorer))
        explorer_select_function(explorer, label);
    state->selection = explorer_selected_label(explorer);
}

/* The selected function or, if it costs nothing, the nearest above it in the tree that does. */
static vertex_id vertex_of_selection(const struct explorer *explorer, const struct graph *graph)
{
    const struct tree *tree = explorer_result(explorer)->tree;
    const struct outline_row *row = explorer_selected_row(explorer);
    for (node_id node = row ? row->node : NO_ID; node != NO_ID; node = tree_parent(tree, node)) {
        vertex_id vertex = graph_find(graph, tree_label(tree, node), 0);
        if (vertex != NO_ID)
            return vertex;
    }
    return ROOT_VERTEX;
}

/* NULL when cancelled. */
static struct graph_state *current_state(struct explorer *explorer)
{
    struct graph_state *state = component_state(explorer, &graph_view.component);
    struct neighbourhood *shown = &state->shown;
    stamp old = shown->graph.stamp;
    if (old != 0)
        state->place = graph_place_of(shown);
    graph_refresh(&shown->graph, explorer_result(explorer), explorer_progress(explorer));
    if (shown->graph.stamp == 0)
        return NULL;

    bool keeps_place = state->has_place && state->selection == explorer_selected_label(explorer);
    struct list lists[] = { shown->above.list, shown->below.list };
    if (keeps_place && old != shown->graph.stamp)
        keeps_place = graph_return_to(explorer_result(explorer), shown, state->place);
    if (!keeps_place) {
        graph_centre_on(explorer_result(explorer), shown,
                        vertex_of_selection(explorer, &shown->graph));
        state->selection = explorer_selected_label(explorer);
        state->has_place = true;
    } else if (old == 0) {
        /* A place that was restored or carried keeps its scrolling. */
        shown->above.list = lists[0];
        shown->below.list = lists[1];
    }
    if (!explorer_has_prompt(explorer) && !explorer_has_panel(explorer))
        share_selection(explorer, state);
    return state;
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    struct graph_state *state = current_state(explorer);
    detail_pane_take(explorer, &area);
    if (state)
        graph_rows_fit(&state->shown, area);
}

static void draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct graph_state *state = component_updated(explorer, &graph_view.component);
    const struct neighbourhood *shown = &state->shown;
    if (shown->graph.stamp == 0)
        return;
    if (shown->graph.vertices.items[ROOT_VERTEX].flow.magnitude == 0) {
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN,
                    trace_base(explorer_result(explorer)->trace)
                        ? "No call differs in this metric."
                        : "No call has a cost in this metric.");
        return;
    }
    detail_pane_draw(explorer, canvas, &area);
    graph_rows_draw(explorer, shown, canvas, area);
}

static void walk_to(struct explorer *explorer, struct graph_state *state, vertex_id vertex)
{
    ARRAY_PUSH(state->history, graph_place_of(&state->shown));
    graph_centre_on(explorer_result(explorer), &state->shown, vertex);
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
        if (graph_find_mark(&state->shown.graph, place.centre) != state->shown.centre &&
            graph_return_to(explorer_result(explorer), &state->shown, place))
            return;
    }
    explorer_tell(explorer, ROLE_PLAIN, "This is where the walk began");
}

/* Goes round the matching functions by weight. False if there is none to go to. */
static bool walk_to_match(struct explorer *explorer, struct graph_state *state, bool is_forward)
{
    if (!explorer_search(explorer)->regex || !explorer_prepare_search(explorer))
        return false;

    const struct graph *graph = &state->shown.graph;
    id_list vertices = graph_functions(graph);
    if (!is_forward)
        id_list_reverse(&vertices);

    vertex_id next = NO_ID;
    bool follows_centre = false;
    ARRAY_EACH (vertex, vertices) {
        if (!search_matches(explorer_search(explorer), graph->vertices.items[*vertex].label))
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
static bool move_cursor(struct explorer *explorer, struct neighbourhood *shown, enum action action)
{
    int above = (int)shown->above.edges.count;
    int row = above + shown->cursor;
    struct list rows = { .selected = (size_t)row, .page = fan_of_cursor(shown)->list.page };
    if (!explorer_move_in_list(explorer, &rows, action,
                               shown->above.edges.count + 1 + shown->below.edges.count))
        return false;
    shown->cursor = (int)rows.selected - above;
    return true;
}

static bool act(struct explorer *explorer, struct graph_state *state, enum action action)
{
    struct neighbourhood *shown = &state->shown;
    switch (action) {
    case ACTION_ACCEPT:
        if (shown->cursor != 0)
            walk_to(explorer, state, vertex_of_cursor(shown));
        else
            explorer_go_to_tree(explorer);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        walk_heaviest(explorer, state, action == ACTION_LEFT ? &shown->above : &shown->below);
        return true;
    case ACTION_BACK:
        walk_back(explorer, state);
        return true;
    case ACTION_SEARCH:
        ARRAY_PUSH(state->history, graph_place_of(shown));
        return false;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        return walk_to_match(explorer, state, action == ACTION_NEXT_MATCH);
    default:
        return move_cursor(explorer, shown, action);
    }
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct graph_state *state = action_leaves_view(action) ? NULL : current_state(explorer);
    if (!state || !act(explorer, state, action))
        return false;
    share_selection(explorer, state);
    return true;
}

/* clang-format off */
static const struct keymap keys = { "In the graph", .bindings = (const struct binding[]){
    { { PRESS_ENTER }, ACTION_ACCEPT, "walk", "Walk to this vertex; on the centre, go to the tree" },
    { { PRESS_BACKSPACE }, ACTION_BACK, "back", "Walk back" },
    { { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "Walk along the heaviest edge above" },
    { { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "Walk along the heaviest edge below" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view graph_view = {
    .component = { "Graph", sizeof(struct graph_state), free_state, graph_walk_place },
    .keys = &keys,
    .sheet = &graph_sheet,
    .exports_everything = true,
    .update = update,
    .draw = draw,
    .on_action = on_action,
};
