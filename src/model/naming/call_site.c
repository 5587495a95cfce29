#include "model/naming/call_site.h"

#include "model/names/runtime.h"

#include <inttypes.h>
#include <string.h>

bool function_is_nameless(const struct function *function)
{
    return function->name == NO_STRING || function->is_offset;
}

bool frame_lacks_name(const struct trace *trace, const struct frame *frame)
{
    const struct function *function = &trace->functions.items[frame->function];
    return function_is_nameless(function) && function->module != NO_STRING &&
           !function_is_runtime(trace, frame);
}

bool text_has_code_offset(const char *text)
{
    return strstr(text, "+0x") || strstr(text, "@0x");
}

/* Locations are in the order of their frames. */
const struct location *trace_location_of_frame(const struct trace *trace, const struct frame *frame)
{
    size_t id = (size_t)(frame - trace->frames.items);
    for (size_t low = 0, high = trace->locations.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct location *location = &trace->locations.items[middle];
        if (id < location->first_frame)
            high = middle;
        else if (id >= (size_t)location->first_frame + location->frame_count)
            low = middle + 1;
        else
            return location;
    }
    return NULL;
}

struct call_site call_site_of(const struct trace *trace, const struct location *location)
{
    if (!location || location->mapping == NO_ID || location->address == 0)
        return (struct call_site){ 0 };

    const struct mapping *mapping = &trace->mappings.items[location->mapping];
    return (struct call_site){
        .module = text_base_name(trace_text(trace, mapping->path)),
        .address = location->address,
        .offset = location->address - (mapping->placement == PLACED_BY_OFFSET
                                           ? mapping->start - mapping->file_offset
                                           : mapping->bias),
        .has_offset = mapping->placement != PLACED_NOWHERE,
    };
}

bool trace_has_nameless_calls(const struct trace *trace)
{
    ARRAY_EACH (location, trace->locations) {
        const struct frame *frame = &trace->frames.items[location->first_frame];
        if (function_is_nameless(&trace->functions.items[frame->function]) &&
            call_site_of(trace, location).module)
            return true;
    }
    return false;
}

char *call_site_format(struct call_site site)
{
    return string_format("%s@0x%" PRIx64, site.module,
                         site.has_offset ? site.offset : site.address);
}

char *call_site_describe(struct call_site site)
{
    return site.has_offset ? string_format("address 0x%" PRIx64 ", offset 0x%" PRIx64, site.address,
                                           site.offset)
                           : string_format("address 0x%" PRIx64, site.address);
}

bool call_site_parse(struct span text, struct span *module, uint64_t *address)
{
    const char *mark = text.length > 0 ? memrchr(text.start, '@', text.length) : NULL;
    if (!mark)
        return false;
    *module = span_between(text.start, mark);
    struct span digits = span_between(mark, span_end(text));
    if (!span_take_prefix(&digits, "@0x") || digits.length == 0)
        return false;

    char *number = span_copy(digits);
    bool is_number = strspn(number, "0123456789abcdef") == digits.length;
    *address = strtoull(number, NULL, 16);
    free(number);
    return is_number;
}
