#include "frames.h"

#include "model/names/heaptrack_names.h"

mapping_id stacker_mapping(struct stacker *stacker, struct mapping mapping, uint32_t scope)
{
    uint64_t key =
        hash_mix(hash_pair(mapping.path, mapping.build_id), hash_pair(mapping.placement, scope));
    mapping_id id = id_map_get(&stacker->mappings, key);
    if (id == NO_ID) {
        id = builder_add_mapping(stacker->builder, mapping, NULL, 0);
        id_map_set(&stacker->mappings, key, id);
    }
    return id;
}

/* A recursive call repeats an address too, but then the frames start over. */
static bool continues_run(const struct listed_frame *first, const struct listed_frame *next)
{
    return first->address != 0 && next->address == first->address &&
           (next->frame.function != first->frame.function || next->frame.line != first->frame.line);
}

static location_id location_of_run(struct stacker *stacker, const struct listed_frame *first)
{
    struct builder *builder = stacker->builder;
    if (first->mapping == NO_ID)
        return builder_inlined_location(builder, stacker->run.items, stacker->run.count);

    uint64_t key =
        hash_mix(hash_pair(first->mapping, first->frame.function), first->mapped_address);
    location_id id = id_map_get(&stacker->locations, key);
    if (id == NO_ID) {
        id = builder_add_location(builder, first->mapped_address, stacker->run.items,
                                  stacker->run.count);
        builder_map_location(builder, id, first->mapping);
        id_map_set(&stacker->locations, key, id);
    }
    return id;
}

static string_id name_of(const struct builder *builder, const struct listed_frame *listed)
{
    return builder_trace(builder)->functions.items[listed->frame.function].name;
}

struct leak_origin stacker_take_stack(struct stacker *stacker, frame_list *frames)
{
    struct builder *builder = stacker->builder;
    const struct listed_frame *listed = frames->items;
    struct leak_origin origin = { .stack = EMPTY_STACK };
    size_t next = 0;
    for (; next < frames->count; next++) {
        if (name_is_operator_new(builder_text(builder, name_of(builder, &listed[next]))))
            origin.is_from_new = true;
        else if (!listed[next].is_allocator)
            break;
    }
    if (next > 0)
        origin.allocator = name_of(builder, listed);

    id_list locations = { 0 };
    while (next < frames->count) {
        const struct listed_frame *first = &listed[next];
        stacker->run.count = 0;
        do
            ARRAY_PUSH(stacker->run, listed[next++].frame);
        while (next < frames->count && continues_run(first, &listed[next]));
        ARRAY_PUSH(locations, location_of_run(stacker, first));
    }

    while (locations.count > 0)
        origin.stack = builder_stack(builder, origin.stack, locations.items[--locations.count]);
    ARRAY_FREE(locations);
    frames->count = 0;
    return origin;
}

void stacker_free(struct stacker *stacker)
{
    id_map_free(&stacker->mappings);
    id_map_free(&stacker->locations);
    ARRAY_FREE(stacker->run);
}
