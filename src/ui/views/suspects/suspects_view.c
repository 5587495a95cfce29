/*
 * The ranking of leak suspects. Its cursor follows the shared selection where that is a suspect,
 * and moves it only when the user acts, so that passing through this view disturbs nothing.
 */
#include "suspects_view.h"

#include "../../explorer.h"
#include "suspects_parts.h"

static struct suspects_state *state_of(struct explorer *explorer)
{
    return component_state(explorer, &suspects_view.component);
}

/* One function may be several suspects, so the search starts where the cursor was. */
static void find_cursor(struct suspects_state *state)
{
    size_t count = state->suspects.ranked.count;
    size_t start = state->list.selected = MIN(state->list.selected, MAX(count, 1) - 1);
    for (size_t step = count; step-- > 0;)
        if (state->suspects.ranked.items[(start + step) % count].label == state->sought)
            state->list.selected = (start + step) % count;
    state->sought = LABEL_ROOT;
}

/* The old ranking shows until the new one is ready, if the newer source has all its names. */
static void carry_ranking(struct suspects *suspects, struct place_walk *walk)
{
    bool is_whole = walk->errand == ERRAND_CARRY;
    ARRAY_EACH (suspect, suspects->ranked) {
        if (!is_whole)
            break;
        suspect->label = place_label(walk, "shown", suspect->label);
        suspect->allocator = place_label(walk, "shown", suspect->allocator);
        if (suspect->source.file)
            suspect->source.file = labels_keep_text(walk->to, string_copy(suspect->source.file));
        is_whole = suspect->label != NO_ID;
    }
    if (!is_whole) {
        suspects_free(suspects);
        *suspects = (struct suspects){ 0 };
    }
}

static void walk_place(void *argument, struct place_walk *walk)
{
    struct suspects_state *state = argument;
    label_id cursor = state->list.selected < state->suspects.ranked.count
                          ? state->suspects.ranked.items[state->list.selected].label
                          : state->sought;
    cursor = place_label(walk, "suspect", cursor);
    list_walk(&state->list, walk);
    state->followed = place_bits(walk, "followed", state->followed);
    if (walk->errand != ERRAND_TAKE) {
        state->sought = cursor;
        state->origin = (struct origin){ 0 };
        carry_ranking(&state->suspects, walk);
    }
}

bool suspects_are_current(const struct suspects_state *state, const struct result *result)
{
    return result_has_origin(result, &state->origin) && state->top == result->top &&
           (state->top == ROOT_NODE || state->is_inverted == result->query.is_inverted);
}

static void rank(struct explorer *explorer)
{
    struct suspects_state *state = state_of(explorer);
    struct suspects fresh;
    if (suspects_rank(explorer->result, &fresh, explorer->progress) &&
        suspects_compare(explorer->result, &fresh, explorer->progress)) {
        suspects_free(&state->suspects);
        state->suspects = fresh;
        state->is_located = false;
        state->origin = result_origin(explorer->result,
                                      FROM_SITES | FROM_COSTS | FROM_LEAK_VERDICTS | FROM_SHAPE);
        state->top = explorer->result->top;
        state->is_inverted = explorer->result->query.is_inverted;
        find_cursor(state);
    } else {
        suspects_free(&fresh);
    }
}

const struct suspects *suspects_view_ranking(struct explorer *explorer)
{
    struct suspects_state *state = state_of(explorer);
    if (!suspects_are_current(state, explorer->result))
        rank(explorer);
    return suspects_are_current(state, explorer->result) ? &state->suspects : NULL;
}

static void locate(struct explorer *explorer)
{
    struct suspects_state *state = state_of(explorer);
    if (!state->is_located)
        state->is_located = suspects_locate(explorer->result, &state->suspects, explorer->progress);
}

static bool is_match(const struct explorer *explorer, const struct suspect *suspect)
{
    struct span match;
    const char *name = label_get(explorer->result->labels, suspect->label)->name;
    return explorer->search.regex && regex_find(explorer->search.regex, name, &match);
}

static void follow_selection(struct explorer *explorer, struct suspects_state *state)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    if (!row || !explorer->has_chosen_row || row->path_hash == state->followed)
        return;

    /* The first visit shows the head of the ranking, wherever the tree happened to open. */
    bool is_first_visit = state->followed == 0 && !explorer->search.regex;
    size_t count = is_first_visit ? state->suspects.growing_count : state->suspects.ranked.count;
    state->followed = row->path_hash;
    label_id label = tree_label(explorer->result->tree, row->node);
    const struct suspect *ranked = state->suspects.ranked.items;
    for (size_t i = count, kept = state->list.selected; i-- > 0;) {
        bool is_selected = ranked[i].label == label;
        if (is_selected || is_match(explorer, &ranked[i]))
            state->list.selected = i;
        if (is_selected && i == kept)
            break;
    }
}

static void select_in_tree(struct explorer *explorer, struct suspects_state *state)
{
    const struct suspect *suspect = &state->suspects.ranked.items[state->list.selected];
    node_id node = suspect_node(explorer->result, suspect);
    row_id row = outline_row_of(&explorer->outline, node);
    if (!outline_is_under_top(&explorer->outline, row))
        row = outline_first(&explorer->outline);
    tree_rows_centre(explorer);
    explorer_select(explorer, row);
    if (explorer->selected != NO_ID)
        state->followed = explorer_selected_row(explorer)->path_hash;
}

static void update(struct explorer *explorer, const struct canvas *canvas, struct area area)
{
    (void)canvas;
    struct suspects_state *state = state_of(explorer);
    if (suspects_are_current(state, explorer->result)) {
        follow_selection(explorer, state);
        if (!state->is_located)
            explorer_request_idle_work(explorer, locate);
    } else {
        explorer_request_idle_work(explorer, rank);
    }
    suspects_rows_fit(explorer, state, area);
}

static void go_to_match(struct explorer *explorer, struct suspects_state *state, bool is_forward)
{
    size_t count = state->suspects.ranked.count;
    for (size_t step = 1; step <= count; step++) {
        size_t i = (state->list.selected + (is_forward ? step : count - step)) % count;
        if (is_match(explorer, &state->suspects.ranked.items[i])) {
            state->list.selected = i;
            select_in_tree(explorer, state);
            return;
        }
    }
    explorer_tell(explorer, ROLE_WARNING, "No suspect matches %s", explorer->search.pattern);
}

static bool concerns_row(enum action action)
{
    return action == ACTION_ACCEPT || action == ACTION_LEAK_RULE || action == ACTION_HIDE_RULE ||
           action == ACTION_DETAILS || action == ACTION_ALLOCATOR;
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct suspects_state *state = state_of(explorer);
    bool is_step =
        (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH) && explorer->search.regex;
    bool is_move = list_move(&(struct list){ 0 }, action, 0);
    if (!is_step && !is_move && !concerns_row(action))
        return false;

    /* Keys typed ahead must act on the ranking that the user is about to see. */
    if (!suspects_view_ranking(explorer) || state->suspects.ranked.count == 0)
        return true;
    locate(explorer);
    if (!state->is_located)
        return true;

    follow_selection(explorer, state);
    if (is_step) {
        go_to_match(explorer, state, action == ACTION_NEXT_MATCH);
        return true;
    }
    explorer_move_in_list(explorer, &state->list, action, state->suspects.ranked.count);
    select_in_tree(explorer, state);
    if (action == ACTION_ACCEPT)
        explorer->view = &tree_view;
    return is_move || action == ACTION_ACCEPT;
}

/* People get the selected suspect, and programs the ranking. */
static label_id choose_item(struct explorer *explorer, struct export_options *options)
{
    struct suspects_state *state = state_of(explorer);
    if (options->format && options->format->audience == FOR_PROGRAMS)
        return NO_ID;
    if (!suspects_view_ranking(explorer) || state->suspects.ranked.count == 0)
        return NO_ID;

    follow_selection(explorer, state);
    options->sheet = &suspect_sheet;
    snprintf(options->item, sizeof options->item, "%zu", state->list.selected + 1);
    return state->suspects.ranked.items[state->list.selected].label;
}

static void free_state(void *state)
{
    suspects_free(&((struct suspects_state *)state)->suspects);
}

/* clang-format off */
static const struct keymap keys = { "Among the suspects", .is_basic = true, .bindings = (const struct binding[]){
    { { PRESS_ENTER }, ACTION_ACCEPT, "in tree", "Show the suspect's place in the tree" },
    { { 'w' }, ACTION_WRITE, "write", "Write the suspect to a file, for a ticket" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view suspects_view = {
    .component = { "Suspects", sizeof(struct suspects_state), free_state, walk_place },
    .keys = &keys,
    .sheet = &suspects_sheet,
    .exports_everything = true,
    .choose_item = choose_item,
    .needs = HAS_LIVE_HEAP,
    .update = update,
    .draw = suspects_rows_draw,
    .on_action = on_action,
};
