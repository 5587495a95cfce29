/* The tree as a flame graph that hangs from the top: its state and its keys. */
#include "flame_parts.h"

#include "../../explorer.h"
#include "analysis/browsing/chains.h"

#include <math.h>

enum {
    MOST_SKIPPED_LEVELS = 64
};

static void free_state(void *argument)
{
    struct flame_state *state = argument;
    flame_free(&state->flame);
    id_map_free(&state->skipped);
}

static void walk_place(void *argument, struct place_walk *walk)
{
    struct flame_state *state = argument;
    state->first_level = (uint32_t)place_index(walk, "first", state->first_level);
}

static bool is_skipped(const struct flame_state *state, node_id node)
{
    return id_map_get(&state->skipped, node) != NO_ID;
}

/* Takes out the glue that leads to the user's first frames, and moves up what was under it. */
static void skip_start_up(struct flame_state *state, const struct result *result)
{
    struct flame *flame = &state->flame;
    uint32_t skipped_above[MOST_SKIPPED_LEVELS + 1] = { 0 }; /* by level, on the box's path */
    uint32_t glue_levels = 0;                                /* with which that path starts */
    size_t kept = 0;
    flame->levels = 0;
    ARRAY_EACH (box, flame->boxes) {
        glue_levels = MIN(glue_levels, box->level);
        uint32_t above = skipped_above[glue_levels];
        enum glue_kind kind = box->level == glue_levels && box->level < MOST_SKIPPED_LEVELS
                                  ? chain_glue_kind(result, box->node)
                                  : GLUE_NONE;
        bool has_child =
            box + 1 < flame->boxes.items + flame->boxes.count && box[1].level > box->level;
        bool passes = kind == GLUE_PASSES && has_child;
        if (kind != GLUE_NONE)
            skipped_above[++glue_levels] = above + passes;
        if (passes) {
            id_map_set(&state->skipped, box->node, 0);
        } else {
            box->level -= above;
            flame->levels = MAX(flame->levels, box->level + 1);
            flame->boxes.items[kept++] = *box;
        }
    }
    flame->boxes.count = kept;
}

void flame_refresh(struct flame_state *state, struct explorer *explorer, int columns,
                   uint32_t levels)
{
    const struct result *result = explorer->result;
    if (state->stamp == result->stamp && state->columns == columns && state->levels >= levels)
        return;

    /* The levels to spare keep a long descent from laying everything out at each step. */
    state->levels = levels + levels / 4;
    state->columns = columns;
    bool skips = !result->query.is_inverted && !result->query.shaping.has_full_stacks &&
                 result->top == ROOT_NODE;
    struct listing_limits limits = { state->levels + (skips ? MOST_SKIPPED_LEVELS : 0),
                                     100.0 / MAX(columns, 1) };
    struct error error;
    flame_free(&state->flame);
    if (!flame_make(&state->flame, result, limits, explorer->progress, &error))
        explorer_tell(explorer, ROLE_WARNING, "The graph is incomplete: %s", error.message);
    id_map_free(&state->skipped);
    state->skipped = (struct id_map){ 0 };
    if (skips)
        skip_start_up(state, result);
    state->stamp = progress_is_cancelled(explorer->progress) ? 0 : result->stamp;
}

int flame_column(const struct flame_state *state, int64_t place)
{
    return (int)lround(flame_scale(&state->flame, place, state->columns));
}

uint32_t flame_selected_level(const struct flame_state *state, const struct explorer *explorer)
{
    const struct outline *outline = &explorer->outline;
    const struct outline_row *row = explorer_selected_row(explorer);
    uint32_t level = row->depth - MAX(outline_get(outline, outline->top)->depth, 1);
    while (row->depth > 1) {
        row = outline_get(outline, row->parent);
        level -= is_skipped(state, row->node);
    }
    return level;
}

/* A skipped frame is shown by the first box under it. */
static node_id shown_for(const struct flame_state *state, const struct tree *tree, node_id node)
{
    if (is_skipped(state, node))
        ARRAY_EACH (box, state->flame.boxes)
            if (box->node > node && box->node < tree->shape->end[node])
                return box->node;
    return node;
}

struct flame_spot flame_find_selection(const struct flame_state *state,
                                       const struct explorer *explorer)
{
    struct flame_spot place = { .level = flame_selected_level(state, explorer) };
    node_id *path = id_array_new((size_t)place.level + 1);
    const struct tree *tree = explorer->result->tree;
    node_id node = shown_for(state, tree, explorer_selected_row(explorer)->node);
    for (size_t level = (size_t)place.level + 1; level-- > 0;) {
        path[level] = node;
        do
            node = tree_parent(tree, node);
        while (is_skipped(state, node));
    }

    /* What has no box lies to the right of the siblings that have. */
    int64_t start = 0;
    int64_t end = state->flame.width;
    uint32_t level = 0;
    ARRAY_EACH (box, state->flame.boxes) {
        if (box->level < level || level > place.level)
            break;
        if (box->level == level && box->node == path[level]) {
            place.box = box;
            start = box->start;
            end = box->start + box->width;
            level++;
        } else if (box->level == level) {
            start = box->start + box->width;
        }
    }
    free(path);

    place.has_own_box = level > place.level;
    place.column = MAX(MIN(flame_column(state, start), flame_column(state, end) - 1), 0);
    return place;
}

static bool has_cost(struct explorer *explorer, row_id row)
{
    const struct result *result = explorer->result;
    node_id node = outline_get(&explorer->outline, row)->node;
    return tree_weight(result->tree, result_weights(result, result->metric), node).magnitude != 0;
}

static void select_row(struct explorer *explorer, row_id row)
{
    explorer_select_in_passing(explorer, outline_get(&explorer->outline, row)->node);
}

/* Keys that were typed ahead may find the boxes stale. */
static struct flame_state *current_state(struct explorer *explorer)
{
    struct flame_state *state = component_state(explorer, &flame_view.component);
    flame_refresh(state, explorer, state->columns, 1);
    return state;
}

static void ascend(struct explorer *explorer, uint32_t steps)
{
    const struct flame_state *state = current_state(explorer);
    row_id row = explorer->selected;
    for (steps = MIN(steps, flame_selected_level(state, explorer)); steps > 0;) {
        row = outline_get(&explorer->outline, row)->parent;
        steps -= !is_skipped(state, outline_get(&explorer->outline, row)->node);
    }
    select_row(explorer, row);
}

static void descend(struct explorer *explorer, uint32_t steps)
{
    struct outline *outline = &explorer->outline;
    row_id row = explorer->selected;
    const struct flame_state *state = current_state(explorer);
    while (!outline_gives_up_at(outline, row)) {
        if (!is_skipped(state, outline_get(outline, row)->node) && steps-- == 0)
            break;
        if (outline_child_count(outline, row) == 0 ||
            !has_cost(explorer, outline_get(outline, row)->first_child))
            break;
        row = outline_get(outline, row)->first_child;
    }
    select_row(explorer, row);
}

/* NO_ID if there is none, or if the next one costs nothing. */
static node_id sibling_beside(struct explorer *explorer, bool is_right)
{
    const struct outline *outline = &explorer->outline;
    const struct outline_row *parent =
        outline_get(outline, explorer_selected_row(explorer)->parent);
    row_id row = is_right ? explorer->selected + 1 : explorer->selected - 1;
    bool is_sibling = row >= parent->first_child && row < parent->first_child + parent->child_count;
    return is_sibling && (!is_right || has_cost(explorer, row)) ? outline_get(outline, row)->node
                                                                : NO_ID;
}

static node_id box_beside(const struct flame_state *state, struct flame_spot place, bool is_right)
{
    node_id left = NO_ID;
    ARRAY_EACH (box, state->flame.boxes) {
        if (box->level != place.level || box == place.box)
            continue;
        if (flame_column(state, box->start) > place.column)
            return is_right ? box->node : left;
        left = box->node;
    }
    return is_right ? NO_ID : left;
}

/* From box to box. Past a level's last one, and from then on, the siblings without a box follow. */
static void move_sideways(struct explorer *explorer, bool is_right)
{
    struct flame_state *state = current_state(explorer);
    flame_refresh(state, explorer, state->columns, flame_selected_level(state, explorer) + 1);
    struct flame_spot place = flame_find_selection(state, explorer);
    node_id box = box_beside(state, place, is_right);
    node_id sibling = sibling_beside(explorer, is_right);
    bool takes_sibling = place.has_own_box ? box == NO_ID : sibling != NO_ID;
    explorer_select_in_passing(explorer, takes_sibling ? sibling : box);
}

static bool on_action(struct explorer *explorer, enum action action)
{
    uint32_t page = (uint32_t)tree_scroll_of(explorer)->page_height;
    if (explorer->selected == NO_ID)
        return false;

    switch (action) {
    case ACTION_UP:
    case ACTION_SCROLL_UP:
    case ACTION_PAGE_UP:
        ascend(explorer, action == ACTION_PAGE_UP ? page : 1);
        return true;
    case ACTION_DOWN:
    case ACTION_SCROLL_DOWN:
    case ACTION_PAGE_DOWN:
        descend(explorer, action == ACTION_PAGE_DOWN ? page : 1);
        return true;
    case ACTION_FIRST:
        select_row(explorer, outline_first(&explorer->outline));
        return true;
    case ACTION_LAST:
        descend(explorer, UINT32_MAX);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        move_sideways(explorer, action == ACTION_RIGHT);
        return true;
    default:
        return zoom_on_action(explorer, action);
    }
}

/* clang-format off */
static const struct keymap keys = { "In the flame graph", .bindings = (const struct binding[]){
    { { PRESS_UP, 'k' }, ACTION_UP, NULL, "To the parent" },
    { { PRESS_DOWN, 'j' }, ACTION_DOWN, NULL, "To the heaviest child" },
    { { PRESS_LEFT, 'h' }, ACTION_LEFT, NULL, "To the box on the left" },
    { { PRESS_RIGHT, 'l' }, ACTION_RIGHT, NULL, "To the box on the right" },
    { { PRESS_ENTER }, ACTION_ACCEPT, "zoom", "Make this box the top" },
    { { PRESS_BACKSPACE }, ACTION_BACK, NULL, "Go back to the top before" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct view flame_view = {
    .component = { "Flame", sizeof(struct flame_state), free_state, walk_place },
    .keys = &keys,
    .sheet = &tree_sheet,
    .exports_everything = true,
    .extension = ".svg",
    .update = flame_update,
    .draw = flame_draw,
    .on_action = on_action,
};
