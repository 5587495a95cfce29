#include "model/held.h"

#include "model/repeats.h"

/* The stacks that one graph adds to the trace. */
struct held_paths {
    struct trace *trace;
    struct id_table index;
    struct id_map repeats; /* from a stack and a location to the shorter stack that they become */
    stack_id first;
    ARRAY(int64_t) sizes; /* by stack from `first` on */
    int64_t pathless_size;
};

/* The ancestor that a stack falls back to if the location completes a repeated block, or NO_ID. */
static stack_id squeeze(const struct trace *trace, stack_id stack, location_id location)
{
    enum {
        REACH = 2 * LONGEST_BLOCK
    };
    location_id locations[REACH];
    stack_id stacks[REACH];
    uint32_t start = REACH - 1;
    locations[start] = location;
    for (; start > 0 && stack != EMPTY_STACK; stack = trace->stacks.items[stack].parent) {
        stacks[--start] = stack;
        locations[start] = trace->stacks.items[stack].location;
    }
    uint32_t length = repeated_block(&locations[start], REACH - start);
    return length > 0 ? stacks[REACH - 1 - length] : NO_ID;
}

static stack_id extend_path(struct held_paths *paths, stack_id parent, location_id location)
{
    struct trace *trace = paths->trace;
    uint64_t hash = hash_pair(parent, location);
    struct id_probe probe = id_table_probe(&paths->index, hash);
    while (id_probe_next(&probe)) {
        const struct stack *known = &trace->stacks.items[probe.id];
        if (known->parent == parent && known->location == location)
            return probe.id;
    }

    uint64_t step = (uint64_t)parent << 32 | location;
    stack_id stack = id_map_get(&paths->repeats, step);
    if (stack != NO_ID)
        return stack;

    stack = squeeze(trace, parent, location);
    if (stack != NO_ID) {
        id_map_set(&paths->repeats, step, stack);
        return stack;
    }
    stack = (stack_id)trace->stacks.count;
    ARRAY_PUSH(trace->stacks, (struct stack){ parent, location });
    ARRAY_PUSH(paths->sizes, 0);
    id_table_insert(&paths->index, hash, stack);
    return stack;
}

/* Leaves in graph->held_site the stack that each weighed object counts for. */
static void weigh_paths(struct held_paths *paths, struct object_graph *graph,
                        object_chooser *choose, const void *context)
{
    struct holder_tree tree = holder_tree_of(graph);
    uint8_t *showings = choose ? choose(context, paths->trace, graph, &tree) : NULL;
    graph->held_site.count = 0;
    ARRAY_EXTEND(graph->held_site, graph->type.count, NO_ID);
    stack_id *path_of_object = graph->held_site.items;
    ARRAY_EACH (object, tree.order) {
        enum object_showing showing = showings ? showings[*object] : SHOWING_WEIGHED;
        stack_id path = EMPTY_STACK;
        if (*object != ROOT_OBJECT) {
            path = path_of_object[tree.holders[*object]];
            if (showing != SHOWING_NONE)
                path = extend_path(paths, path, graph->lump.items[*object]);
        }
        path_of_object[*object] = path;

        if (showing == SHOWING_WEIGHED && path == EMPTY_STACK)
            paths->pathless_size += graph->size.items[*object];
        else if (showing == SHOWING_WEIGHED)
            paths->sizes.items[path - paths->first] += graph->size.items[*object];
    }
    for (object_id object = 0; showings && object < graph->type.count; object++)
        if (showings[object] != SHOWING_WEIGHED)
            path_of_object[object] = NO_ID;
    free(showings);
    holder_tree_free(&tree);
    id_table_free(&paths->index);
    id_map_free(&paths->repeats);
}

/* Gives its number among the held sites, or NO_ID if a path of that size needs none. */
static uint32_t add_held_site(struct trace *trace, struct recording *recording, metric_id held,
                              stack_id stack, int64_t size)
{
    if (size == 0)
        return NO_ID;
    track_id last_track = recording->first_track + recording->track_count - 1;
    ARRAY_PUSH(trace->sites, (struct site){ stack, last_track, NO_ID });
    ARRAY_PUSH(trace->metrics.items[held].costs, recording->is_base ? -size : size);
    recording->site_count++;
    return recording->held_site_count++;
}

static void add_held_sites(struct trace *trace, struct recording *recording, object_chooser *choose,
                           const void *context)
{
    struct held_paths paths = { .trace = trace, .first = (stack_id)trace->stacks.count };
    weigh_paths(&paths, recording->objects, choose, context);

    metric_id held = trace_find_metric(trace, METRIC_HELD);
    uint32_t pathless = add_held_site(trace, recording, held, EMPTY_STACK, paths.pathless_size);
    uint32_t *sites = id_array_new(paths.sizes.count);
    for (uint32_t i = 0; i < paths.sizes.count; i++)
        sites[i] = add_held_site(trace, recording, held, paths.first + i, paths.sizes.items[i]);
    ARRAY_EACH (place, recording->objects->held_site)
        if (*place != NO_ID)
            *place = *place == EMPTY_STACK ? pathless : sites[*place - paths.first];
    free(sites);

    ARRAY_EACH (metric, trace->metrics)
        ARRAY_EXTEND(metric->costs, trace->sites.count, 0);
    ARRAY_FREE(paths.sizes);
}

/* The tables by site, taken out of the trace while it gets new ones. */
struct former_sites {
    struct site *sites;
    int64_t **costs; /* by metric */
};

static struct former_sites take_sites(struct trace *trace)
{
    struct former_sites former = { trace->sites.items, NEW_ARRAY(int64_t *, trace->metrics.count) };
    trace->sites.items = NULL;
    ARRAY_FREE(trace->sites);
    for (metric_id id = 0; id < trace->metrics.count; id++) {
        struct metric *metric = &trace->metrics.items[id];
        former.costs[id] = metric->costs.items;
        metric->costs.items = NULL;
        ARRAY_FREE(metric->costs);
    }
    return former;
}

static void restore_own_sites(struct trace *trace, struct recording *recording,
                              struct former_sites former)
{
    site_id first = (site_id)trace->sites.count;
    for (site_id id = recording->first_site; id < recording_first_held_site(recording); id++) {
        ARRAY_PUSH(trace->sites, former.sites[id]);
        for (metric_id metric = 0; metric < trace->metrics.count; metric++)
            ARRAY_PUSH(trace->metrics.items[metric].costs, former.costs[metric][id]);
    }
    recording->first_site = first;
    recording->site_count -= recording->held_site_count;
    recording->held_site_count = 0;
}

void held_rebuild(struct trace *trace, object_chooser *choose, const void *context)
{
    trace->stacks.count -= trace->rebuilt_stack_count;
    size_t lasting_stacks = trace->stacks.count;
    struct former_sites former = take_sites(trace);
    ARRAY_EACH (recording, trace->recordings) {
        restore_own_sites(trace, recording, former);
        if (recording->objects)
            add_held_sites(trace, recording, choose, context);
    }
    trace->rebuilt_stack_count = trace->stacks.count - lasting_stacks;

    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        free(former.costs[metric]);
    free(former.costs);
    free(former.sites);
}

bool trace_has_objects(const struct trace *trace)
{
    ARRAY_EACH (recording, trace->recordings)
        if (recording->objects)
            return true;
    return false;
}

bool metric_has_object_times(const struct trace *trace, metric_id metric)
{
    ARRAY_EACH (recording, trace->recordings)
        if (recording->objects && recording->objects->allocated_at.count == 0)
            return false;
    return trace_has_objects(trace) && trace_duration(trace) > 0 &&
           metric == trace_find_metric(trace, METRIC_HELD);
}
