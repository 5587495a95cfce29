/*
 * A subtree's slots are a range, and a tournament finds the heaviest site of any range in
 * logarithmic time. Its second half has each slot's heaviest site. With four slots, and
 * each site shown by its cost:
 *
 *     entry   1   2   3   4   5   6   7
 *     cost    9   9   7   9   3   4   7
 *
 * The slots [1, 4) are entries 5 to 7. Entry 3 has already decided 6 and 7, so 5 meets 3: 7 wins.
 */
#include "analysis/tree/node_frame.h"

#include "../engine/stages.h"

#include <assert.h>
#include <inttypes.h>

struct frame_finder {
    struct site_column column;
    const struct weights *changes; /* NULL unless the trace is a diff */
    const struct site_table *sites;

    site_id *tournament;       /* entry i is the heavier of entries 2i and 2i + 1 */
    site_id *heaviest_of_slot; /* its second half */

    /* One site's path from its innermost node outwards, as far as it has been followed. */
    site_id site;
    struct frame_walk walk;
    ARRAY(struct node_witness) steps;
};

static void free_finder(void *value)
{
    struct frame_finder *finder = value;
    free(finder->tournament);
    ARRAY_FREE(finder->steps);
    free(finder);
}

/* The newer side has the lines that the user can open; within a side, what changed most leads. */
static int compare_in_diff(const struct frame_finder *finder, site_id left, site_id right)
{
    const slot_id *slots = finder->changes->shape->slot_of_site;
    int by_side = COMPARE(site_is_base(finder->sites, right), site_is_base(finder->sites, left));
    int64_t left_change = amount_magnitude(weights_of_slot(finder->changes, slots[left]));
    int64_t right_change = amount_magnitude(weights_of_slot(finder->changes, slots[right]));
    return by_side != 0 ? by_side : COMPARE(left_change, right_change);
}

/* Either may be NO_ID. Ties go to the earlier site, whatever the order of asking. */
static site_id heavier(const struct frame_finder *finder, site_id left, site_id right)
{
    if (left == NO_ID || right == NO_ID)
        return MIN(left, right);
    int64_t left_cost = amount_magnitude(site_column_cost(finder->column, left));
    int64_t right_cost = amount_magnitude(site_column_cost(finder->column, right));
    int order = finder->changes ? compare_in_diff(finder, left, right) : 0;
    if (order == 0)
        order = COMPARE(left_cost, right_cost);
    if (order == 0)
        return MIN(left, right);
    return order > 0 ? left : right;
}

/* As if nothing had a cost, so that the earliest site wins. */
static void seed_tournament(struct frame_finder *finder, const struct call_tree *shape)
{
    site_id *tournament = finder->tournament = id_array_new(2 * (size_t)shape->slot_count);
    site_id *leaves = finder->heaviest_of_slot = tournament + shape->slot_count;
    for (site_id site = shape->site_count; site-- > 0;)
        if (shape->slot_of_site[site] != NO_ID)
            leaves[shape->slot_of_site[site]] = site;
    for (size_t i = shape->slot_count; i-- > 1;)
        tournament[i] = MIN(tournament[2 * i], tournament[2 * i + 1]);
}

/* The site climbs from its slot for as long as it wins. */
static void enter_site(struct frame_finder *finder, const struct call_tree *shape, site_id site)
{
    if (shape->slot_of_site[site] == NO_ID)
        return;
    for (size_t i = (size_t)shape->slot_count + shape->slot_of_site[site];
         i > 0 && heavier(finder, finder->tournament[i], site) == site; i /= 2)
        finder->tournament[i] = site;
}

static struct frame_finder *finder_of(const struct result *result)
{
    struct frame_finder *finder = memo_find(result, MEMO_FRAME_FINDER, 0);
    if (finder)
        return finder;

    const struct call_tree *shape = result->tree->shape;
    finder = NEW(struct frame_finder);
    finder->site = NO_ID;
    finder->column = result_column(result, result->metric);
    finder->sites = result->sites;
    if (trace_base(result->trace))
        finder->changes = result_weights(result, result->metric);

    /* Outside a diff, a site that costs nothing beats no earlier one. */
    seed_tournament(finder, shape);
    if (finder->changes)
        for (site_id site = 0; site < shape->site_count; site++)
            enter_site(finder, shape, site);
    else
        for (struct id_walk site = { .set = finder->column.costly }; id_walk_next(&site);)
            enter_site(finder, shape, site.id);
    return memo_keep(result, MEMO_FRAME_FINDER, 0, FROM_QUERY, finder, free_finder);
}

/* Climbs the tournament from both ends of the node's slots. */
static site_id heaviest_below(const struct frame_finder *finder, const struct call_tree *shape,
                              node_id node)
{
    site_id heaviest = NO_ID;
    size_t low = (size_t)shape->slot_count + shape->first_slot[node];
    size_t high = (size_t)shape->slot_count + shape->first_slot[shape->end[node]];
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2 == 1)
            heaviest = heavier(finder, heaviest, finder->tournament[low++]);
        if (high % 2 == 1)
            heaviest = heavier(finder, heaviest, finder->tournament[--high]);
    }
    return heaviest;
}

static site_id heaviest_site(const struct frame_finder *finder, const struct tree *tree,
                             node_id node)
{
    if (!tree->inverted)
        return heaviest_below(finder, tree->shape, node);

    site_id heaviest = NO_ID;
    struct slot_range range = tree_slots(tree, node);
    for (uint32_t position = range.begin; position < range.end; position++)
        heaviest =
            heavier(finder, heaviest, finder->heaviest_of_slot[tree_slot_at(tree, position)]);
    return heaviest;
}

const struct frame *frame_of_label(struct frame_walk *walk, const struct labels *labels,
                                   label_id label)
{
    struct frame_walk ahead = *walk;
    const struct frame *frame;
    do
        frame = frame_walk_next(&ahead);
    while (frame && !label_covers(labels, label, frame));

    if (frame)
        *walk = ahead;
    return frame;
}

/* Pairs the next node outwards with the next frame that has its label, if any has. */
static void follow_step(struct frame_finder *finder, const struct tree *tree)
{
    node_id node = finder->steps.count == 0
                       ? call_tree_node_of_site(tree->shape, finder->site)
                       : tree->shape->parent[ARRAY_LAST(finder->steps).through];
    const struct frame *frame =
        frame_of_label(&finder->walk, tree->labels, tree->shape->label[node]);
    ARRAY_PUSH(finder->steps, (struct node_witness){ finder->site, node, frame });
}

/* Steps are in falling order of their nodes, and this node is among them. */
static struct node_witness step_through(const struct frame_finder *finder, node_id node)
{
    size_t low = 0;
    for (size_t high = finder->steps.count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (finder->steps.items[middle].through > node)
            low = middle + 1;
        else
            high = middle;
    }
    assert(finder->steps.items[low].through == node);
    return finder->steps.items[low];
}

struct node_witness node_witness(const struct result *result, node_id node, uint32_t depth)
{
    const struct tree *tree = result->tree;
    if (node == ROOT_NODE)
        return (struct node_witness){ .site = NO_ID, .through = ROOT_NODE };

    struct frame_finder *finder = finder_of(result);
    site_id site = heaviest_site(finder, tree, node);
    assert(site != NO_ID);
    if (site != finder->site) {
        finder->site = site;
        finder->walk = site_walk_frames(result->sites, site);
        finder->steps.count = 0;
        follow_step(finder, tree);
    }

    while (tree->inverted ? finder->steps.count < depth : ARRAY_LAST(finder->steps).through > node)
        follow_step(finder, tree);
    return tree->inverted ? finder->steps.items[depth - 1] : step_through(finder, node);
}

struct file_line source_of_frame(const struct trace *trace, const struct frame *frame)
{
    if (!frame)
        return (struct file_line){ .file = "" };

    struct file_line place = { .file = trace_text(trace, frame->file), .line = frame->line };
    if (!*place.file && function_is_nameless(&trace->functions.items[frame->function]))
        place.call = call_site_of(trace, trace_location_of_frame(trace, frame));
    return place;
}

struct file_line node_source(const struct result *result, node_id node, uint32_t depth)
{
    return source_of_frame(result->trace, node_witness(result, node, depth).frame);
}

char *file_line_format(struct file_line place, bool has_directories)
{
    const char *file = has_directories ? place.file : text_base_name(place.file);
    return *file && place.line > 0 ? string_format("%s:%" PRIu32, file, place.line)
                                   : string_copy(file);
}

char *file_line_or_call_format(struct file_line place, bool has_directories)
{
    return place.call.module ? call_site_format(place.call)
                             : file_line_format(place, has_directories);
}
