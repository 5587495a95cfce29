#include "model/naming/namer.h"

bool location_is_unnamed(const struct trace *trace, const struct location *location)
{
    const struct frame *frame = &trace->frames.items[location->first_frame];
    return location->mapping != NO_ID && trace->functions.items[frame->function].name == NO_STRING;
}

bool *mappings_to_name(const struct trace *trace, const struct symbol_places *places)
{
    bool has_places = places->folders.count > 0 || places->sysroot;
    bool *is_wanted = NEW_ARRAY(bool, trace->mappings.count);
    ARRAY_EACH (location, trace->locations) {
        if (location->mapping == NO_ID)
            continue;
        bool wants_line = has_places || trace->mappings.items[location->mapping].lacks_lines;
        is_wanted[location->mapping] |=
            location_is_unnamed(trace, location) ||
            (wants_line && trace->frames.items[location->first_frame].line == 0);
    }
    return is_wanted;
}
