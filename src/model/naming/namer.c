#include "model/naming/namer.h"

#include "model/names/runtime.h"

bool location_is_unnamed(const struct trace *trace, const struct location *location)
{
    const struct frame *frame = &trace->frames.items[location->first_frame];
    return location->mapping != NO_ID && trace->functions.items[frame->function].name == NO_STRING;
}

/* A stripped library's exported functions have names, but neither lines nor inlined frames. */
static bool is_worth_lines(const struct trace *trace, const struct mapping *mapping,
                           const struct symbol_places *places)
{
    if (mapping->lacks_lines || places->folders.count > 0 || places->sysroot)
        return true;
    return mapping->is_heaptracks && mapping->build_id != NO_STRING &&
           !module_is_runtime(trace_text(trace, mapping->path));
}

bool *mappings_to_name(const struct trace *trace, const struct symbol_places *places)
{
    struct tally {
        bool has_addresses;
        bool has_lines;
    } *tallies = NEW_ARRAY(struct tally, trace->mappings.count);
    bool *is_wanted = NEW_ARRAY(bool, trace->mappings.count);
    ARRAY_EACH (location, trace->locations) {
        if (location->mapping == NO_ID)
            continue;
        is_wanted[location->mapping] |= location_is_unnamed(trace, location);
        tallies[location->mapping].has_addresses = true;
        tallies[location->mapping].has_lines |= trace->frames.items[location->first_frame].line > 0;
    }
    for (mapping_id id = 0; id < trace->mappings.count; id++)
        is_wanted[id] |= tallies[id].has_addresses && !tallies[id].has_lines &&
                         is_worth_lines(trace, &trace->mappings.items[id], places);
    free(tallies);
    return is_wanted;
}
