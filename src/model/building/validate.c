#include "validate.h"

enum {
    TABLE_ROW_LIMIT = 1 << 30
};

bool report_overflow(struct error *error)
{
    return error_set(error, "its amounts add up to more than 2^62, so the file is probably "
                            "damaged; record it again");
}

static bool has_valid_code(const struct trace *trace)
{
    size_t string_count = trace->strings.starts.count;
    bool is_valid = true;
    ARRAY_EACH (function, trace->functions)
        is_valid &= MAX(function->name, MAX(function->module, function->signature)) < string_count;
    ARRAY_EACH (frame, trace->frames)
        is_valid &= frame->function < trace->functions.count && frame->file < string_count;
    ARRAY_EACH (location, trace->locations)
        is_valid &= location->frame_count > 0 &&
                    (location->mapping == NO_ID || location->mapping < trace->mappings.count);
    ARRAY_EACH (mapping, trace->mappings)
        is_valid &= MAX(mapping->path, mapping->build_id) < string_count;
    return is_valid;
}

static bool has_valid_sites(const struct trace *trace)
{
    bool is_valid = true;
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        const struct stack *stack = &trace->stacks.items[id];
        is_valid &= stack->parent < id && stack->location < trace->locations.count;
    }
    ARRAY_EACH (track, trace->tracks)
        is_valid &= track->label < trace->strings.starts.count;
    ARRAY_EACH (site, trace->sites)
        is_valid &= site->stack < trace->stacks.count && site->track < trace->tracks.count &&
                    (site->type == NO_ID || site->type < trace->functions.count);
    return is_valid;
}

static bool has_whole_columns(const struct object_graph *graph)
{
    size_t count = graph->type.count;
    return count > 0 && count < NO_ID && graph->size.count == count &&
           graph->address.count == count && graph->flags.count == count &&
           (graph->title.count == 0 || graph->title.count == count) &&
           (graph->allocated_at.count == 0 || graph->allocated_at.count == count) &&
           graph->first_reference.count == count + 1 &&
           ARRAY_LAST(graph->first_reference) == graph->target.count &&
           (graph->name.count == 0 || graph->name.count == graph->target.count);
}

bool objects_validate(const struct trace *trace, const struct object_graph *graph,
                      struct error *error)
{
    if (!has_whole_columns(graph))
        return error_set(error, "the counts in its heap dump disagree; take the dump again");

    size_t string_count = trace->strings.starts.count;
    bool is_valid = true;
    int64_t total = 0;
    for (object_id id = 0; id < graph->type.count; id++) {
        int64_t size = graph->size.items[id];
        if (size > COST_LIMIT - total)
            return report_overflow(error);
        total += MAX(size, 0);
        is_valid &= size >= 0 && graph->type.items[id] < trace->functions.count &&
                    graph->first_reference.items[id] <= graph->first_reference.items[id + 1];
    }
    ARRAY_EACH (title, graph->title)
        is_valid &= *title < string_count;
    ARRAY_EACH (target, graph->target)
        is_valid &= *target < graph->type.count;
    ARRAY_EACH (name, graph->name)
        is_valid &= (*name & ELEMENT_NAME) || *name < string_count;
    return is_valid ||
           error_set(error,
                     "its heap dump refers to things that do not exist; take the dump again");
}

bool costs_validate(const struct trace *trace, struct error *error)
{
    ARRAY_EACH (metric, trace->metrics) {
        uint64_t sum = 0;
        ARRAY_EACH (cost, metric->costs) {
            sum += *cost < 0 ? -(uint64_t)*cost : (uint64_t)*cost;
            if (sum > COST_LIMIT)
                return report_overflow(error);
        }
    }
    return true;
}

bool trace_validate(const struct trace *trace, struct error *error)
{
    if (MAX(trace->frames.count, MAX(trace->stacks.count, trace->sites.count)) > TABLE_ROW_LIMIT)
        return error_set(error, "it has more than 2^30 frames or stacks; record a shorter run");
    if (trace->metrics.count == 0)
        return error_set(error, "it holds no measurements");
    if (!has_valid_code(trace) || !has_valid_sites(trace))
        return error_set(error, "its tables refer to rows that do not exist; record it again");
    const struct object_graph *objects = trace->recordings.items[0].objects;
    return (!objects || objects_validate(trace, objects, error)) && costs_validate(trace, error);
}
