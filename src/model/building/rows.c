/* The rows that say where a cost arose, from strings up to sites. */
#include "model/names/names.h"
#include "state.h"

#include <string.h>

const char *builder_text(const struct builder *builder, string_id id)
{
    return trace_text(builder->trace, id);
}

string_id builder_string(struct builder *builder, struct span text)
{
    return string_table_intern(&builder->trace->strings, text);
}

string_id builder_take_string(struct builder *builder, char *text)
{
    string_id id = builder_string(builder, span_of(text));
    free(text);
    return id;
}

string_id builder_demangle(struct builder *builder, string_id symbol)
{
    string_id name = id_map_get(&builder->demangled, symbol);
    if (name != NO_ID)
        return name;

    char *readable = name_demangle(trace_text(builder->trace, symbol));
    name = readable ? builder_take_string(builder, readable) : symbol;
    id_map_set(&builder->demangled, symbol, name);
    return name;
}

function_id builder_function(struct builder *builder, struct function function)
{
    struct trace *trace = builder->trace;
    uint64_t hash = hash_mix(hash_pair(function.name, function.module), function.signature);
    struct id_probe probe = id_table_probe(&builder->function_index, hash);
    while (id_probe_next(&probe))
        if (functions_are_equal(&trace->functions.items[probe.id], &function))
            return probe.id;

    function_id id = (function_id)trace->functions.count;
    ARRAY_PUSH(trace->functions, function);
    id_table_insert(&builder->function_index, hash, id);
    return id;
}

location_id builder_add_location(struct builder *builder, uint64_t address,
                                 const struct frame *frames, size_t frame_count)
{
    struct trace *trace = builder->trace;
    struct location location = {
        .address = address,
        .first_frame = (uint32_t)trace->frames.count,
        .frame_count = (uint32_t)frame_count,
        .mapping = NO_ID,
    };
    for (size_t i = 0; i < frame_count; i++)
        ARRAY_PUSH(trace->frames, frames[i]);
    ARRAY_PUSH(trace->locations, location);
    return (location_id)trace->locations.count - 1;
}

mapping_id builder_add_mapping(struct builder *builder, struct mapping mapping,
                               const struct segment *segments, size_t segment_count)
{
    struct trace *trace = builder->trace;
    mapping.first_segment = (uint32_t)trace->segments.count;
    mapping.segment_count = (uint32_t)segment_count;
    for (size_t i = 0; i < segment_count; i++)
        ARRAY_PUSH(trace->segments, segments[i]);
    ARRAY_PUSH(trace->mappings, mapping);
    return (mapping_id)trace->mappings.count - 1;
}

struct mapping *builder_mapping(struct builder *builder, mapping_id mapping)
{
    return &builder->trace->mappings.items[mapping];
}

void builder_map_location(struct builder *builder, location_id location, mapping_id mapping)
{
    builder->trace->locations.items[location].mapping = mapping;
}

void builder_expect_naming(struct builder *builder)
{
    builder->recording->lacks_names = true;
}

location_id builder_inlined_location(struct builder *builder, const struct frame *frames,
                                     size_t frame_count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < frame_count; i++)
        hash = hash_mix(hash ^ hash_pair(frames[i].function, frames[i].file), frames[i].line);

    const struct trace *trace = builder->trace;
    struct id_probe probe = id_table_probe(&builder->location_index, hash);
    while (id_probe_next(&probe)) {
        const struct location *known = &trace->locations.items[probe.id];
        if (known->frame_count == frame_count && memcmp(&trace->frames.items[known->first_frame],
                                                        frames, frame_count * sizeof *frames) == 0)
            return probe.id;
    }

    location_id id = builder_add_location(builder, 0, frames, frame_count);
    id_table_insert(&builder->location_index, hash, id);
    return id;
}

location_id builder_location(struct builder *builder, struct frame frame)
{
    return builder_inlined_location(builder, &frame, 1);
}

stack_id builder_add_stack(struct builder *builder, struct stack stack)
{
    ARRAY_PUSH(builder->trace->stacks, stack);
    return (stack_id)builder->trace->stacks.count - 1;
}

stack_id builder_stack(struct builder *builder, stack_id parent, location_id location)
{
    uint64_t hash = hash_pair(parent, location);
    struct id_probe probe = id_table_probe(&builder->stack_index, hash);
    while (id_probe_next(&probe)) {
        const struct stack *stack = &builder->trace->stacks.items[probe.id];
        if (stack->parent == parent && stack->location == location)
            return probe.id;
    }

    stack_id id = builder_add_stack(builder, (struct stack){ parent, location });
    id_table_insert(&builder->stack_index, hash, id);
    return id;
}

site_id builder_site(struct builder *builder, struct site site)
{
    uint64_t hash = hash_mix(hash_pair(site.stack, site.track), site.type);
    struct id_probe probe = id_table_probe(&builder->site_index, hash);
    while (id_probe_next(&probe))
        if (memcmp(&builder->trace->sites.items[probe.id], &site, sizeof site) == 0)
            return probe.id;

    site_id id = builder_add_site(builder, site);
    id_table_insert(&builder->site_index, hash, id);
    return id;
}

track_id builder_add_track(struct builder *builder, struct track track)
{
    ARRAY_PUSH(builder->trace->tracks, track);
    return (track_id)builder->trace->tracks.count - 1;
}

void builder_add_tag(struct builder *builder, string_id key, string_id value)
{
    struct trace *trace = builder->trace;
    ARRAY_PUSH(trace->tags, (struct tag){ (track_id)trace->tracks.count - 1, key, value });
}

void builder_add_process(struct builder *builder, int64_t process, struct span name)
{
    builder_add_track(builder,
                      (struct track){ .process = process, .label = builder_string(builder, name) });
    builder->recording->is_one_of_several = true;
}

site_id builder_add_site(struct builder *builder, struct site site)
{
    ARRAY_PUSH(builder->trace->sites, site);
    return (site_id)builder->trace->sites.count - 1;
}

void builder_mark_site_of_new(struct builder *builder, site_id site)
{
    ARRAY_PUSH(builder->recording->sites_of_new, site);
}

void builder_add_allocator_call(struct builder *builder, struct allocator_call call)
{
    ARRAY_PUSH(builder->recording->allocator_calls, call);
}

void builder_revise_location(struct builder *builder, location_id location, function_id innermost)
{
    struct trace *trace = builder->trace;
    trace->frames.items[trace->locations.items[location].first_frame].function = innermost;
}

void builder_revise_track(struct builder *builder, track_id track, string_id label)
{
    builder->trace->tracks.items[track].label = label;
}

void builder_renumber_tracks(struct builder *builder, const track_id *new_ids)
{
    struct trace *trace = builder->trace;
    struct track *tracks = NEW_ARRAY(struct track, trace->tracks.count);
    for (track_id id = 0; id < trace->tracks.count; id++)
        tracks[new_ids[id]] = trace->tracks.items[id];
    for (track_id id = 0; id < trace->tracks.count; id++)
        trace->tracks.items[id] = tracks[id];
    free(tracks);
    ARRAY_EACH (site, trace->sites)
        site->track = new_ids[site->track];
}
