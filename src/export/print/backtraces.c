#include "backtraces.h"

#include <inttypes.h>
#include <string.h>

const char *const print_cost_names[PRINT_COST_COUNT] = {
    [PRINT_ALLOCATIONS] = "allocations",
    [PRINT_PEAK] = "peak",
    [PRINT_LEAKED] = "leaked",
    [PRINT_TEMPORARY] = "temporary",
};

metric_id print_metric(const struct trace *trace, enum print_cost cost)
{
    return trace_find_metric(trace, print_cost_names[cost]);
}

bool print_check(const struct result *result, struct error *error)
{
    ARRAY_EACH (recording, result->trace->recordings) {
        for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++) {
            metric_id metric = print_metric(result->trace, cost);
            if (metric == NO_ID || recording_own_metric(recording, metric) == NO_ID)
                return error_set(error,
                                 "%s has no metric '%s', and print needs all of heaptrack's; use "
                                 "'stackdive summary' or 'stackdive export'",
                                 recording_name(recording), print_cost_names[cost]);
        }
    }
    return true;
}

int64_t backtrace_cost(const struct backtraces *backtraces, site_id site, enum print_cost cost)
{
    if (!backtraces->is_diff)
        return site_column_cost(backtraces->columns[cost], site);
    const struct weights *changes = backtraces->changes[cost];
    return weights_of_slot(changes, changes->shape->slot_of_site[site]);
}

struct costs backtrace_costs(const struct backtraces *backtraces, site_id site)
{
    struct costs costs;
    for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++)
        costs.of[cost] = backtrace_cost(backtraces, site, cost);
    return costs;
}

static bool has_any_cost(const struct backtraces *backtraces, site_id site)
{
    for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++)
        if (backtrace_cost(backtraces, site, cost) != 0)
            return true;
    return false;
}

/* By node: whether a function on the way to it has the filter in its full name. */
static bool *find_passing_nodes(const struct result *result, const char *filter)
{
    const struct trace *trace = result->trace;
    bool *matches = NEW_ARRAY(bool, result->labels->all.count);
    for (function_id id = 0; id < trace->functions.count; id++)
        if (strstr(trace_text(trace, trace->functions.items[id].name), filter))
            matches[result->labels->of_function[id]] = true;

    const struct call_tree *shape = result->tree->shape;
    bool *passes = NEW_ARRAY(bool, shape->node_count);
    passes[ROOT_NODE] = !*filter;
    for (node_id node = ROOT_NODE + 1; node < shape->node_count; node++)
        passes[node] = passes[shape->parent[node]] || matches[shape->label[node]];
    free(matches);
    return passes;
}

/* By slot: the site that allocates most. A base counts negatively, so the newer lines win. */
static site_id *find_busiest_sites(const struct call_tree *shape, const int64_t *allocations)
{
    site_id *busiest = id_array_new(shape->slot_count);
    for (site_id site = 0; site < shape->site_count; site++) {
        site_id *best = &busiest[shape->slot_of_site[site]];
        if (*best == NO_ID || allocations[site] > allocations[*best])
            *best = site;
    }
    return busiest;
}

struct backtraces backtraces_find(const struct result *result, const char *filter)
{
    const struct call_tree *shape = result->tree->shape;
    struct backtraces found = { .result = result, .is_diff = trace_base(result->trace) != NULL };
    for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++) {
        metric_id metric = print_metric(result->trace, cost);
        found.columns[cost] = result_column(result, metric);
        found.changes[cost] = found.is_diff ? result_weights(result, metric) : NULL;
    }

    bool *passes = find_passing_nodes(result, filter);
    site_id *busiest =
        found.is_diff ? find_busiest_sites(shape, found.columns[PRINT_ALLOCATIONS].costs) : NULL;
    for (site_id site = 0; site < shape->site_count; site++)
        if ((!busiest || busiest[shape->slot_of_site[site]] == site) &&
            passes[call_tree_node_of_site(shape, site)] && has_any_cost(&found, site))
            ARRAY_PUSH(found.sites, site);
    free(busiest);
    free(passes);
    return found;
}

static bool holds_entry(const struct trace *trace, const struct location *location)
{
    const struct frame *frames = &trace->frames.items[location->first_frame];
    for (uint32_t i = 0; i < location->frame_count; i++)
        if (trace->functions.items[frames[i].function].role == FUNCTION_ENTRY)
            return true;
    return false;
}

void backtrace_unwind(const struct site_table *sites, site_id site, id_list *locations)
{
    const struct trace *trace = sites->trace;
    locations->count = 0;
    for (stack_id id = sites->items[site].stack; id != EMPTY_STACK;) {
        struct stack stack = sites->stacks[id];
        ARRAY_PUSH(*locations, stack.location);
        if (holds_entry(trace, &trace->locations.items[stack.location]))
            return;
        id = stack.parent;
    }
}

/* The number that stands for the sequence `prefix` and then `value`. 0 is the empty sequence. */
static uint32_t extend_sequence(struct id_map *sequences, uint32_t prefix, uint32_t value)
{
    return id_map_number(sequences, (uint64_t)prefix << 32 | value);
}

static uint32_t number_frames(const struct backtraces *backtraces, location_id id,
                              struct id_map *sequences)
{
    const struct trace *trace = backtraces->result->trace;
    const label_id *labels = backtraces->result->labels->of_function;
    const struct location *location = &trace->locations.items[id];
    uint32_t sequence = 0;
    for (uint32_t i = 0; i < location->frame_count; i++) {
        const struct frame *frame = &trace->frames.items[location->first_frame + i];
        sequence = extend_sequence(sequences, sequence, labels[frame->function]);
        if (!backtraces->is_diff) {
            sequence = extend_sequence(sequences, sequence, frame->file);
            sequence = extend_sequence(sequences, sequence, frame->line);
        }
    }
    return sequence;
}

backtrace_groups backtraces_merge(const struct backtraces *backtraces)
{
    const struct trace *trace = backtraces->result->trace;
    backtrace_groups groups = { 0 };
    struct id_map sequences = { 0 };
    uint32_t *sequence_of_location = id_array_new(trace->locations.count);
    id_list group_of_sequence = { 0 };

    ARRAY_EACH (site, backtraces->sites) {
        stack_id stack = backtraces->result->sites->items[*site].stack;
        uint32_t sequence = 0;
        if (stack != EMPTY_STACK) {
            location_id location = backtraces->result->sites->stacks[stack].location;
            if (sequence_of_location[location] == NO_ID)
                sequence_of_location[location] = number_frames(backtraces, location, &sequences);
            sequence = sequence_of_location[location];
        }

        ARRAY_EXTEND(group_of_sequence, (size_t)sequence + 1, NO_ID);
        if (group_of_sequence.items[sequence] == NO_ID) {
            group_of_sequence.items[sequence] = (uint32_t)groups.count;
            ARRAY_PUSH(groups, (struct backtrace_group){ 0 });
        }
        struct backtrace_group *group = &groups.items[group_of_sequence.items[sequence]];
        ARRAY_PUSH(group->sites, *site);
        for (enum print_cost cost = 0; cost < PRINT_COST_COUNT; cost++)
            group->costs.of[cost] += backtrace_cost(backtraces, *site, cost);
    }
    ARRAY_FREE(group_of_sequence);
    free(sequence_of_location);
    id_map_free(&sequences);
    return groups;
}

void backtrace_groups_free(backtrace_groups *groups)
{
    ARRAY_EACH (group, *groups)
        ARRAY_FREE(group->sites);
    ARRAY_FREE(*groups);
}

char *backtrace_frame_name(const struct result *result, const struct location *location,
                           const struct frame *frame)
{
    if (result->trace->functions.items[frame->function].name == NO_STRING)
        return string_format("0x%" PRIx64, location->address);
    return text_printable(result_name(result, result->labels->of_function[frame->function]));
}
