#include "model/naming/renaming.h"

#include "dropping.h"
#include "model/names/heaptrack_names.h"
#include "model/names/runtime.h"

#include <inttypes.h>
#include <string.h>

struct renaming {
    struct trace *trace;
    struct id_table function_index;
    enum dropping *dropping; /* by location; NULL until there is any */
};

static uint64_t hash_function(const struct function *function)
{
    return hash_mix(hash_pair(function->name, function->module), function->signature);
}

struct renaming *renaming_begin(const struct trace *old)
{
    struct renaming *renaming = NEW(struct renaming);
    renaming->trace = trace_borrow(old);
    for (function_id id = 0; id < old->functions.count; id++)
        id_table_insert(&renaming->function_index, hash_function(&old->functions.items[id]), id);
    return renaming;
}

struct trace *renaming_trace(struct renaming *renaming)
{
    return renaming->trace;
}

string_id renaming_string(struct renaming *renaming, const char *text)
{
    return text ? string_table_intern(&renaming->trace->strings, span_of(text)) : NO_STRING;
}

static function_id intern_function(struct renaming *renaming, struct function function)
{
    struct trace *trace = renaming->trace;
    uint64_t hash = hash_function(&function);
    struct id_probe probe = id_table_probe(&renaming->function_index, hash);
    while (id_probe_next(&probe))
        if (functions_are_equal(&trace->functions.items[probe.id], &function))
            return probe.id;

    id_table_insert(&renaming->function_index, hash, (function_id)trace->functions.count);
    ARRAY_PUSH(trace->functions, function);
    return (function_id)trace->functions.count - 1;
}

static const struct mapping *mapping_of(const struct trace *trace, location_id location)
{
    return &trace->mappings.items[trace->locations.items[location].mapping];
}

static struct function function_in_module_of(const struct trace *trace, location_id location)
{
    const struct frame *frame = &trace->frames.items[trace->locations.items[location].first_frame];
    const struct function *old = &trace->functions.items[frame->function];
    return (struct function){ .module = old->module, .counterpart = old->counterpart };
}

/* Under which the recordings of a joined trace meet. */
static string_id common_module(const struct function *function)
{
    return function->counterpart != NO_STRING ? function->counterpart : function->module;
}

function_id renaming_function(struct renaming *renaming, location_id location, const char *name)
{
    struct function function = function_in_module_of(renaming->trace, location);
    function.name = renaming_string(renaming, name);
    if (mapping_of(renaming->trace, location)->is_heaptracks && name_is_entry(name))
        function.role = FUNCTION_ENTRY;
    return intern_function(renaming, function);
}

/* The build is its signature, so that equal offsets of different builds stay apart. */
function_id renaming_offset_function(struct renaming *renaming, location_id location,
                                     uint64_t start)
{
    const struct trace *trace = renaming->trace;
    const struct naming_outcome *outcome = &mapping_of(trace, location)->outcome;
    struct function function = function_in_module_of(trace, location);
    char *name = string_format("%s+0x%" PRIx64,
                               text_base_name(trace_text(trace, common_module(&function))), start);
    char *build = outcome->build_id != NO_STRING
                      ? string_format("build %.12s", trace_text(trace, outcome->build_id))
                      : string_format("build %s", trace_text(trace, outcome->file));
    function.name = renaming_string(renaming, name);
    function.signature = renaming_string(renaming, build);
    function.is_offset = true;
    free(name);
    free(build);
    return intern_function(renaming, function);
}

static const char *name_of(const struct trace *trace, const struct frame *frame)
{
    return trace_text(trace, trace->functions.items[frame->function].name);
}

static void note_dropping(struct renaming *renaming, location_id location, enum dropping dropping)
{
    if (!renaming->dropping)
        renaming->dropping = NEW_ARRAY(enum dropping, renaming->trace->locations.count);
    renaming->dropping[location] = dropping;
}

void renaming_set_frames(struct renaming *renaming, location_id location,
                         const struct frame *frames, size_t count)
{
    struct trace *trace = renaming->trace;
    const struct mapping *mapping = mapping_of(trace, location);
    if (mapping->is_heaptracks && name_is_operator_new(name_of(trace, frames)))
        note_dropping(renaming, location, DROP_OPERATOR_NEW);

    size_t of_allocator = mapping->may_hold_allocator ? count : 0;
    while (of_allocator > 0 && !name_enters_allocator(name_of(trace, &frames[of_allocator - 1])))
        of_allocator--;
    if (of_allocator > 0)
        note_dropping(renaming, location, of_allocator == count ? DROP_WITH_CALLEES : DROP_CALLEES);

    size_t first = of_allocator < count ? of_allocator : 0;
    trace->locations.items[location].first_frame = (uint32_t)trace->frames.count;
    trace->locations.items[location].frame_count = (uint32_t)(count - first);
    for (size_t i = first; i < count; i++)
        ARRAY_PUSH(trace->frames, frames[i]);
}

static void drop_replaced_frames(struct trace *trace)
{
    struct frame *all = trace->frames.items;
    memset(&trace->frames, 0, sizeof trace->frames);
    ARRAY_EACH (location, trace->locations) {
        const struct frame *own = all + location->first_frame;
        location->first_frame = (uint32_t)trace->frames.count;
        for (uint32_t i = 0; i < location->frame_count; i++)
            ARRAY_PUSH(trace->frames, own[i]);
    }
    free(all);
}

/* A build is worth showing only where a module has several. */
static void keep_differing_builds(struct trace *trace)
{
    struct id_map build_of_module = { 0 }; /* NO_STRING for several */
    ARRAY_EACH (function, trace->functions) {
        if (!function->is_offset)
            continue;
        string_id module = common_module(function);
        string_id known = id_map_get(&build_of_module, module);
        bool differs = known != NO_ID && known != function->signature;
        if (differs && known != NO_STRING)
            string_list_format(&trace->warnings,
                               "%s is not the same build throughout, so its functions without "
                               "names cannot be matched; give the debug files with --symbols",
                               trace_text(trace, module));
        id_map_set(&build_of_module, module, differs ? NO_STRING : function->signature);
    }
    ARRAY_EACH (function, trace->functions)
        if (function->is_offset &&
            id_map_get(&build_of_module, common_module(function)) != NO_STRING)
            function->signature = NO_STRING;
    id_map_free(&build_of_module);
}

struct trace *renaming_finish(struct renaming *renaming)
{
    struct trace *trace = renaming->trace;
    if (renaming->dropping)
        drop_allocator_frames(trace, renaming->dropping,
                              intern_function(renaming, (struct function){ 0 }));
    drop_replaced_frames(trace);
    keep_differing_builds(trace);

    id_table_free(&renaming->function_index);
    free(renaming->dropping);
    free(renaming);
    return trace;
}
