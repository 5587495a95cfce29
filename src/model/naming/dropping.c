#include "dropping.h"

static void mark_sites(struct trace *trace, const enum dropping *by_location)
{
    ARRAY_EACH (recording, trace->recordings) {
        for (site_id own = 0; own < recording->site_count; own++) {
            stack_id stack = trace->sites.items[recording->first_site + own].stack;
            if (stack != EMPTY_STACK &&
                by_location[trace->stacks.items[stack].location] == DROP_OPERATOR_NEW)
                ARRAY_PUSH(recording->sites_of_new, own);
        }
    }
}

/* Gives the trace stacks of its own, and a location for those that lose every frame. */
static location_id prepare(struct trace *trace, function_id unknown)
{
    ARRAY_UNSHARE(trace->stacks);
    ARRAY_PUSH(trace->locations, (struct location){ .first_frame = (uint32_t)trace->frames.count,
                                                    .frame_count = 1,
                                                    .mapping = NO_ID });
    ARRAY_PUSH(trace->frames, (struct frame){ .function = unknown });
    return (location_id)trace->locations.count - 1;
}

static void repeat_caller(struct trace *trace, struct stack *stack, location_id nowhere)
{
    if (stack->parent == EMPTY_STACK)
        stack->location = nowhere;
    else
        *stack = trace->stacks.items[stack->parent];
}

void drop_allocator_frames(struct trace *trace, const enum dropping *by_location,
                           function_id unknown)
{
    mark_sites(trace, by_location);
    location_id nowhere = prepare(trace, unknown);
    bool *is_inside = NEW_ARRAY(bool, trace->stacks.count);
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        struct stack *stack = &trace->stacks.items[id];
        enum dropping dropping = by_location[stack->location];
        bool is_called_inside = is_inside[stack->parent];
        is_inside[id] =
            is_called_inside || dropping == DROP_CALLEES || dropping == DROP_WITH_CALLEES;
        if (is_called_inside || dropping == DROP_OPERATOR_NEW || dropping == DROP_WITH_CALLEES)
            repeat_caller(trace, stack, nowhere);
    }
    free(is_inside);
}
