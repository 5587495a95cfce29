#include "call_site_match.h"

#include "model/naming/call_site.h"

/* Either address will do, so that a rule outlasts the finding of the module's bias. */
static bool *match_locations(const struct trace *trace, struct span module, uint64_t address)
{
    bool *matches = NEW_ARRAY(bool, trace->locations.count);
    for (location_id id = 0; id < trace->locations.count; id++) {
        struct call_site site = call_site_of(trace, &trace->locations.items[id]);
        matches[id] = site.module &&
                      (site.address == address || (site.has_offset && site.offset == address)) &&
                      span_equals(module, site.module);
    }
    return matches;
}

void call_site_match(struct span pattern, const struct site_table *sites, id_list *matched)
{
    struct span module;
    uint64_t address;
    if (!span_take_prefix(&pattern, "^") || !span_take_suffix(&pattern, "$") ||
        !call_site_parse(pattern, &module, &address))
        return;

    bool *is_call = match_locations(sites->trace, module, address);
    bool *passes = NEW_ARRAY(bool, sites->stack_count);
    for (stack_id id = EMPTY_STACK + 1; id < sites->stack_count; id++)
        passes[id] = passes[sites->stacks[id].parent] || is_call[sites->stacks[id].location];
    for (site_id id = 0; id < sites->count; id++)
        if (passes[sites->items[id].stack])
            ARRAY_PUSH(*matched, id);
    free(passes);
    free(is_call);
}
