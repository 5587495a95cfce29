/* The records that define stacks. */
#include "clr.h"

enum {
    HAS_TYPE_AND_SIZE = 1,
    SHARES_WITH_ALLOCATION = 2,
    SHARED_COUNT_SHIFT = 2,
};

/* An old record does not say if it starts with a type and size, so it is read when it is used. */
struct stack_record {
    struct clr_stack readings[2]; /* by whether an allocation uses it; frames is NO_ID until then */
    size_t first_old_number;
    size_t old_number_count;
};

/* Jumps of 1, 1, 3, 1, 1, 3, 7 ... frames reach any ancestor in logarithmic time. */
struct ancestry {
    uint32_t depth;
    stack_id jump;
};

static const struct clr_stack empty_stack = { EMPTY_STACK, CLR_ABSENT, CLR_ABSENT };

static stack_id push_frame(struct clr *clr, stack_id stack, uint64_t function)
{
    struct clr_stacks *stacks = &clr->stacks;
    stack_id child =
        builder_stack(clr->builder, stack, clr_function_numbered(clr, function)->location);
    ARRAY_EXTEND(stacks->ancestry, (size_t)child + 1, (struct ancestry){ 0 });

    struct ancestry *all = stacks->ancestry.items;
    struct ancestry parent = all[stack];
    struct ancestry landing = all[parent.jump];
    bool are_jumps_equal = parent.depth - landing.depth == landing.depth - all[landing.jump].depth;
    all[child] = (struct ancestry){ parent.depth + 1, are_jumps_equal ? landing.jump : stack };
    return child;
}

static stack_id outermost_frames(const struct clr *clr, stack_id stack, uint64_t count)
{
    const struct ancestry *all = clr->stacks.ancestry.items;
    while (stack != EMPTY_STACK && all[stack].depth > count) {
        stack_id jump = all[stack].jump;
        stack = all[jump].depth >= count ? jump
                                         : builder_trace(clr->builder)->stacks.items[stack].parent;
    }
    return stack;
}

static struct clr_stack interpret_old_stack(struct clr *clr, const struct stack_record *record,
                                            bool is_allocation)
{
    struct clr_stack stack = empty_stack;
    for (size_t i = 0; i < record->old_number_count; i++) {
        uint64_t number = clr->stacks.old_numbers.items[record->first_old_number + i];
        if (is_allocation && i == 0)
            stack.type = number;
        else if (is_allocation && i == 1)
            stack.size = number;
        else
            stack.frames = push_frame(clr, stack.frames, number);
    }
    return stack;
}

bool clr_find_stack(struct clr *clr, uint64_t number, bool is_allocation, struct clr_stack *stack)
{
    uint32_t row = id_map_get(&clr->stacks.rows, number);
    if (row == NO_ID) {
        *stack = empty_stack;
        return number == 0 || number == CLR_ABSENT;
    }

    struct stack_record *record = &clr->stacks.records.items[row];
    if (record->readings[is_allocation].frames == NO_ID)
        record->readings[is_allocation] = interpret_old_stack(clr, record, is_allocation);
    *stack = record->readings[is_allocation];
    return true;
}

static const char *define(struct clr *clr, uint64_t number, struct stack_record record,
                          const struct clr_fields *fields)
{
    if (number == CLR_ABSENT || fields->has_bad_number)
        return CLR_BAD_NUMBER;
    id_map_set(&clr->stacks.rows, number, (uint32_t)clr->stacks.records.count);
    ARRAY_PUSH(clr->stacks.records, record);
    return NULL;
}

const char *clr_read_stack(struct clr *clr, struct clr_fields *fields)
{
    uint64_t number = clr_take_number(fields);
    uint64_t flags = clr_take_number(fields);
    if (flags == CLR_ABSENT)
        return CLR_BAD_NUMBER;

    struct clr_stack stack = empty_stack;
    if (flags & HAS_TYPE_AND_SIZE) {
        stack.type = clr_take_number(fields);
        stack.size = clr_take_number(fields);
    }

    const char *fault = NULL;
    uint64_t shared_count = flags >> SHARED_COUNT_SHIFT;
    if (shared_count > 0) {
        uint64_t other_number = clr_take_number(fields);
        struct clr_stack other;
        if (other_number != CLR_ABSENT &&
            clr_find_stack(clr, other_number, flags & SHARES_WITH_ALLOCATION, &other))
            stack.frames = outermost_frames(clr, other.frames, shared_count);
        else
            fault = "the stack that it continues was never defined";
    }
    for (uint64_t function; (function = clr_take_number(fields)) != CLR_ABSENT;)
        stack.frames = push_frame(clr, stack.frames, function);

    const char *refusal =
        define(clr, number, (struct stack_record){ .readings = { stack, stack } }, fields);
    return refusal ? refusal : fault;
}

const char *clr_read_old_stack(struct clr *clr, struct clr_fields *fields)
{
    uint64_t number = clr_take_number(fields);
    struct stack_record record = {
        .readings = { { .frames = NO_ID }, { .frames = NO_ID } },
        .first_old_number = clr->stacks.old_numbers.count,
    };
    for (uint64_t item; (item = clr_take_number(fields)) != CLR_ABSENT; record.old_number_count++)
        ARRAY_PUSH(clr->stacks.old_numbers, item);
    return define(clr, number, record, fields);
}
