/* Only the stacks that some row names are added, so unused tables cost nothing. */
#include "import.h"

/* Marks in a code map, besides NO_ID. */
#define LACKING (NO_ID - 1)
#define BEING_MAPPED (NO_ID - 2)

static size_t frame_count(const struct code *code)
{
    return MAX(code->frames.function.count, code->frames.location.count);
}

struct code_map code_map_new(const struct code *code)
{
    return (struct code_map){ .of_stack = id_array_new(code->stacks.frame.count),
                              .of_frame = id_array_new(frame_count(code)) };
}

void code_map_free(struct code_map *map)
{
    free(map->of_stack);
    free(map->of_frame);
}

/* In a file that is cut off, that is to be expected, and only costs the rows concerned. */
static stack_id lack(const struct scope *scope, const char *what, uint32_t stack)
{
    if (!scope->import->profile->is_cut_off)
        scope_fail(scope, "%s %u is not in its tables", what, stack);
    return LACKING;
}

static uint32_t parent_of(const struct stack_table *stacks, uint32_t stack)
{
    if (stack >= stacks->parent_offset.count)
        return column_index(&stacks->parent, stack);
    uint32_t offset = column_index(&stacks->parent_offset, stack);
    return offset == 0 ? NO_ID : offset <= stack ? stack - offset : BAD_INDEX;
}

static stack_id add_stack(const struct scope *scope, stack_id parent, uint32_t stack)
{
    uint32_t frame = column_index(&scope->code->stacks.frame, stack);
    if (frame >= frame_count(scope->code))
        return lack(scope, "the frame of stack", stack);

    location_id *location = &scope->map->of_frame[frame];
    if (*location == NO_ID)
        *location = scope_add_location(scope, frame);
    if (*location == NO_ID)
        return lack(scope, "the function or name of frame", frame);
    return builder_add_stack(scope->import->builder, (struct stack){ parent, *location });
}

/* Gathers the stack and its callers up to the first mapped one; returns what that became. */
static stack_id climb(const struct scope *scope, uint32_t stack, id_list *unmapped)
{
    const struct stack_table *stacks = &scope->code->stacks;
    for (; stack != NO_ID; stack = parent_of(stacks, stack)) {
        if (stack >= stacks->frame.count)
            return unmapped->count > 0 ? lack(scope, "the caller of stack", ARRAY_LAST(*unmapped))
                                       : lack(scope, "stack", stack);

        stack_id *mapped = &scope->map->of_stack[stack];
        if (*mapped == BEING_MAPPED) {
            scope_fail(scope, "stack %u is among its own callers, in a cycle", stack);
            return LACKING;
        }
        if (*mapped != NO_ID)
            return *mapped;
        *mapped = BEING_MAPPED;
        ARRAY_PUSH(*unmapped, stack);
    }
    return EMPTY_STACK;
}

/* Threads come one after another, so a stack's latest site does for all but a guest's rows. */
static site_id site_of(const struct scope *scope, stack_id stack, track_id track)
{
    struct import *import = scope->import;
    struct site site = { stack, track, NO_ID };
    if (track != scope->track)
        return builder_site(import->builder, site);

    ARRAY_EXTEND(import->latest_site_of_stack, (size_t)stack + 1, NO_ID);
    site_id *latest = &import->latest_site_of_stack.items[stack];
    if (*latest == NO_ID || builder_trace(import->builder)->sites.items[*latest].track != track)
        *latest = builder_add_site(import->builder, site);
    return *latest;
}

site_id scope_site(const struct scope *scope, const struct rows *rows, size_t row, track_id track)
{
    uint32_t stack = column_index(&rows->stack, row);
    if (stack == NO_ID)
        return NO_ID;

    id_list *unmapped = &scope->import->unmapped_stacks;
    stack_id mapped = climb(scope, stack, unmapped);
    while (unmapped->count > 0) {
        stack = unmapped->items[--unmapped->count];
        if (mapped != LACKING)
            mapped = add_stack(scope, mapped, stack);
        scope->map->of_stack[stack] = mapped;
    }
    return mapped != LACKING ? site_of(scope, mapped, track) : NO_ID;
}
