#include "dropping.h"

static void mark_sites(struct trace *trace, const bool *is_operator_new)
{
    ARRAY_EACH (recording, trace->recordings) {
        for (site_id own = 0; own < recording->site_count; own++) {
            stack_id stack = trace->sites.items[recording->first_site + own].stack;
            if (stack != EMPTY_STACK && is_operator_new[trace->stacks.items[stack].location])
                ARRAY_PUSH(recording->sites_of_new, own);
        }
    }
}

void drop_operator_new(struct trace *trace, const bool *is_operator_new, function_id unknown)
{
    mark_sites(trace, is_operator_new);

    location_id nowhere = (location_id)trace->locations.count;
    ARRAY_PUSH(trace->locations, (struct location){ .first_frame = (uint32_t)trace->frames.count,
                                                    .frame_count = 1,
                                                    .mapping = NO_ID });
    ARRAY_PUSH(trace->frames, (struct frame){ .function = unknown });

    ARRAY_UNSHARE(trace->stacks);
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        struct stack *stack = &trace->stacks.items[id];
        if (!is_operator_new[stack->location])
            continue;
        if (stack->parent == EMPTY_STACK)
            stack->location = nowhere;
        else
            *stack = trace->stacks.items[stack->parent];
    }
}
