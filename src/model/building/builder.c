#include "model/building/builder.h"

#include "model/names/names.h"
#include "validate.h"

#include <string.h>

void builder_init(struct builder *builder, const char *path)
{
    struct trace *trace = NEW(struct trace);
    string_table_init(&trace->strings);
    trace->default_metric = NO_ID;
    ARRAY_PUSH(trace->stacks, (struct stack){ .parent = NO_ID, .location = NO_ID });
    ARRAY_PUSH(trace->recordings,
               (struct recording){ .path = string_copy(path), .axis = UNIT_NANOSECONDS });
    *builder = (struct builder){ .trace = trace, .recording = trace->recordings.items };
}

void builder_abandon(struct builder *builder)
{
    trace_free(builder->trace);
    id_table_free(&builder->function_index);
    id_table_free(&builder->location_index);
    id_table_free(&builder->stack_index);
    id_table_free(&builder->site_index);
    id_map_free(&builder->demangled);
    *builder = (struct builder){ 0 };
}

static metric_id first_metric_with_costs(const struct trace *trace)
{
    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        ARRAY_EACH (cost, trace->metrics.items[metric].costs)
            if (*cost != 0)
                return metric;
    return 0;
}

/* Code, stacks, fragmentation and the recorder itself account for a smaller gap. */
static void check_resident_size(struct builder *builder)
{
    enum {
        SUSPICIOUS_FACTOR = 4,
        SUSPICIOUS_GAP = 250 * 1000 * 1000,
    };
    const struct trace *trace = builder->trace;
    metric_id peak = trace_metric_of_kind(trace, METRIC_PEAK);
    int64_t rss = trace_peak_rss(trace);
    if (peak == NO_ID || rss < SUSPICIOUS_GAP)
        return;

    int64_t heap = 0;
    ARRAY_EACH (cost, trace->metrics.items[peak].costs)
        heap += *cost;
    if (rss / SUSPICIOUS_FACTOR >= heap && rss - heap >= SUSPICIOUS_GAP)
        builder_warn(builder,
                     "RSS reached %s but the heap only %s: the rest was not recorded, as happens "
                     "with a custom allocator, mapped files or attaching to a running program",
                     format_bytes(rss).text, format_bytes(heap).text);
}

struct trace *builder_finish(struct builder *builder, struct error *error)
{
    struct trace *trace = builder->trace;
    for (metric_id metric = 0; metric < trace->metrics.count; metric++) {
        builder_costs(builder, metric);
        ARRAY_PUSH(builder->recording->joined_metrics, metric);
    }
    builder->recording->site_count = (uint32_t)trace->sites.count;
    builder->recording->track_count = (uint32_t)trace->tracks.count;
    if (trace->default_metric == NO_ID)
        trace->default_metric = first_metric_with_costs(trace);

    bool is_valid = builder->has_overflowed ? report_overflow(error) : trace_validate(trace, error);
    if (is_valid) {
        check_resident_size(builder);
        builder->trace = NULL;
    }
    builder_abandon(builder);
    return is_valid ? trace : NULL;
}

string_id builder_string(struct builder *builder, struct span text)
{
    return string_table_intern(&builder->trace->strings, text);
}

string_id builder_demangle(struct builder *builder, string_id symbol)
{
    string_id name = id_map_get(&builder->demangled, symbol);
    if (name != NO_ID)
        return name;

    char *readable = name_demangle(trace_text(builder->trace, symbol));
    name = readable ? builder_string(builder, span_of(readable)) : symbol;
    free(readable);
    id_map_set(&builder->demangled, symbol, name);
    return name;
}

static bool functions_are_equal(const struct function *left, const struct function *right)
{
    return left->name == right->name && left->module == right->module &&
           left->signature == right->signature && left->role == right->role &&
           left->is_finalizable == right->is_finalizable &&
           left->passes_type_filters == right->passes_type_filters;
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
    };
    for (size_t i = 0; i < frame_count; i++)
        ARRAY_PUSH(trace->frames, frames[i]);
    ARRAY_PUSH(trace->locations, location);
    return (location_id)trace->locations.count - 1;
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

site_id builder_add_site(struct builder *builder, struct site site)
{
    ARRAY_PUSH(builder->trace->sites, site);
    return (site_id)builder->trace->sites.count - 1;
}

metric_id builder_add_metric(struct builder *builder, const char *name, struct unit unit,
                             enum metric_kind kind)
{
    ARRAY_PUSH(builder->trace->metrics,
               (struct metric){ .name = string_copy(name), .unit = unit, .kind = kind });
    return (metric_id)builder->trace->metrics.count - 1;
}

int64_t *builder_costs(struct builder *builder, metric_id metric)
{
    struct metric *owner = &builder->trace->metrics.items[metric];
    ARRAY_EXTEND(owner->costs, builder->trace->sites.count, 0);
    return owner->costs.items;
}

void builder_add_cost(struct builder *builder, metric_id metric, site_id site, int64_t amount)
{
    int64_t *cost = &builder_costs(builder, metric)[site];
    builder->has_overflowed |= __builtin_add_overflow(*cost, amount, cost);
}

struct counter *builder_add_counter(struct builder *builder, const char *name, struct unit unit,
                                    enum counter_type type)
{
    ARRAY_PUSH(builder->trace->counters,
               (struct counter){ .name = string_copy(name), .unit = unit, .type = type });
    return &ARRAY_LAST(builder->trace->counters);
}

void builder_add_log(struct builder *builder, struct event_log *log)
{
    ARRAY_PUSH(builder->recording->logs, log);
}

void builder_warn(struct builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(builder->trace->warnings, string_vformat(format, arguments));
    va_end(arguments);
}

void builder_warn_incomplete(struct builder *builder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(builder->trace->warnings, string_vformat(format, arguments));
    va_end(arguments);
    builder->recording->is_incomplete = true;
}
