#include "analysis/reports/stacks.h"

static int compare_stacks(const void *left_item, const void *right_item)
{
    const struct ranked_stack *left = left_item;
    const struct ranked_stack *right = right_item;
    return left->cost != right->cost ? COMPARE(right->cost, left->cost)
                                     : COMPARE(left->slot, right->slot);
}

ranked_stacks stacks_rank(const struct result *result, const struct weights *weights)
{
    struct slot_range range = tree_slots(result->tree, result->top);
    ranked_stacks stacks = { 0 };
    for (uint32_t position = range.begin; position < range.end; position++) {
        slot_id slot = tree_slot_at(result->tree, position);
        if (weights_of_slot(weights, slot) > 0)
            ARRAY_PUSH(stacks, (struct ranked_stack){ slot, weights_of_slot(weights, slot) });
    }
    ARRAY_SORT(stacks, compare_stacks);
    return stacks;
}

/* Ties go to the later site, and so to the newer side. */
static site_id costliest_site(const struct call_tree *shape, struct site_column column,
                              slot_id slot)
{
    site_id costliest = NO_ID;
    for (site_id site = 0; site < shape->site_count; site++)
        if (shape->slot_of_site[site] == slot &&
            (costliest == NO_ID ||
             site_column_cost(column, site) >= site_column_cost(column, costliest)))
            costliest = site;
    return costliest;
}

stack_steps stacks_unfold(const struct result *result, metric_id metric, slot_id slot)
{
    const struct trace *trace = result->trace;
    const struct call_tree *shape = result->tree->shape;
    site_id site = costliest_site(shape, result_column(result, metric), slot);
    struct frame_walk walk = site_walk_frames(result->sites, site);

    stack_steps steps = { 0 };
    for (node_id node = shape->node_of_slot[slot]; node != ROOT_NODE; node = shape->parent[node]) {
        const struct frame *frame = frame_of_label(&walk, result->labels, shape->label[node]);
        ARRAY_PUSH(steps, (struct stack_step){ shape->label[node], source_of_frame(trace, frame) });
    }
    return steps;
}
