/*
 * A callee matters to the call test only if it is the signal trampoline. So a location gives one
 * frame for each callee in the C library, or else just one, however many stacks pass through it.
 */
#include "evidence.h"

#include "model/naming/namer.h"

enum use {
    IN_STACK = 1 << 0,
    AT_ROOT = 1 << 1,
    IN_C_LIBRARY = 1 << 2,
    CALLS_C_LIBRARY = 1 << 3,
    CALLS_OTHER = 1 << 4,
    CALLED_BY_OTHER = 1 << 5,
};

uint64_t address_in_instruction(const struct mapping *mapping, uint64_t recorded)
{
    return recorded - (mapping->addresses == ADDRESS_AFTER_CALL);
}

bool mapping_is_c_library(const struct trace *trace, const struct mapping *mapping)
{
    static const char *const prefixes[] = {
        "libc.so", "libc-2.", "libpthread", "libc.musl", "ld-musl", NULL,
    };
    return span_starts_with_any(span_of(text_base_name(trace_text(trace, mapping->path))),
                                prefixes);
}

static uint64_t address_of(const struct trace *trace, location_id id)
{
    const struct location *location = &trace->locations.items[id];
    return address_in_instruction(&trace->mappings.items[location->mapping], location->address);
}

static void add_frame(struct mapping_evidence *all, const struct trace *trace, location_id location,
                      uint64_t callee, const uint8_t *uses)
{
    mapping_id mapping = trace->locations.items[location].mapping;
    if (mapping == NO_ID)
        return;
    struct recorded_frame frame = { .address = address_of(trace, location),
                                    .callee = callee,
                                    .is_root = (uses[location] & AT_ROOT) != 0 };
    ARRAY_PUSH(all[mapping].frames, frame);
    all[mapping].digest += hash_mix(hash_mix(frame.is_root, frame.address), callee);
}

/* The keys of `calls` become a caller's location and then a callee's in the C library. */
static void walk_stacks(const struct trace *trace, uint8_t *uses, struct id_map *calls)
{
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        struct stack stack = trace->stacks.items[id];
        uses[stack.location] |= stack.parent == EMPTY_STACK ? IN_STACK | AT_ROOT : IN_STACK;
        if (stack.parent == EMPTY_STACK)
            continue;

        location_id caller = trace->stacks.items[stack.parent].location;
        if (!(uses[caller] & IN_C_LIBRARY))
            uses[stack.location] |= CALLED_BY_OTHER;
        uses[caller] |= uses[stack.location] & IN_C_LIBRARY ? CALLS_C_LIBRARY : CALLS_OTHER;
        if (uses[stack.location] & IN_C_LIBRARY)
            id_map_row(calls, (uint64_t)caller << 32 | stack.location);
    }
}

/* glibc's trampoline is aligned, is not exported, and stands alone between frames of others. */
static bool looks_like_signal_return(const struct trace *trace, location_id id, const uint8_t *uses)
{
    enum {
        ALONE = IN_C_LIBRARY | CALLS_OTHER | CALLED_BY_OTHER,
        ALIGNMENT = 16,
    };
    if ((uses[id] & ALONE) != ALONE || (address_of(trace, id) + 1) % ALIGNMENT != 0)
        return false;
    return location_is_unnamed(trace, &trace->locations.items[id]);
}

struct mapping_evidence *evidence_gather(const struct trace *trace)
{
    struct mapping_evidence *all = NEW_ARRAY(struct mapping_evidence, trace->mappings.count);
    for (location_id id = 0; id < trace->locations.count; id++)
        if (trace->locations.items[id].mapping != NO_ID)
            ARRAY_PUSH(all[trace->locations.items[id].mapping].locations, id);

    uint8_t *uses = NEW_ARRAY(uint8_t, trace->locations.count);
    for (mapping_id id = 0; id < trace->mappings.count; id++)
        if (mapping_is_c_library(trace, &trace->mappings.items[id]))
            ARRAY_EACH (location, all[id].locations)
                uses[*location] = IN_C_LIBRARY;

    struct id_map calls = { 0 };
    walk_stacks(trace, uses, &calls);
    ARRAY_EACH (call, calls.entries)
        add_frame(all, trace, (location_id)(call->key >> 32),
                  address_of(trace, (location_id)call->key), uses);
    for (location_id id = 0; id < trace->locations.count; id++) {
        if ((uses[id] & (IN_STACK | CALLS_C_LIBRARY)) == IN_STACK)
            add_frame(all, trace, id, 0, uses);
        if (looks_like_signal_return(trace, id, uses))
            all[trace->locations.items[id].mapping].likely_signal_return = address_of(trace, id);
    }
    id_map_free(&calls);
    free(uses);
    return all;
}

void evidence_free(struct mapping_evidence *evidence, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ARRAY_FREE(evidence[i].locations);
        ARRAY_FREE(evidence[i].frames);
    }
    free(evidence);
}
