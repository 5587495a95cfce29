#include "model/site_table.h"

#include "building/validate.h"
#include "model/repeats.h"

#include <assert.h>

/* What it takes to add the stacks and sites of heap dumps to a table. */
struct held_paths {
    struct site_table *table;
    object_chooser *choose;
    const void *context;
    const struct progress *progress;
    ARRAY(struct stack) stacks;
    ARRAY(struct site) sites;
    ARRAY(int64_t) held; /* the costs of the sites that are added */
    int64_t total;

    /* Of the graph at hand. */
    stack_id first;       /* of the stacks that it adds */
    ARRAY(int64_t) sizes; /* by number_of_path */
    struct id_table index;
    struct id_map repeats; /* from a stack and a location to the shorter stack that they become */
};

/* Numbers the paths of the graph at hand densely, with 0 for the root's empty one. */
static uint32_t number_of_path(const struct held_paths *paths, stack_id stack)
{
    return stack == EMPTY_STACK ? 0 : stack - paths->first + 1;
}

/* The ancestor that a stack falls back to if the location completes a repeated block, or NO_ID. */
static stack_id squeeze(const struct stack *table, stack_id stack, location_id location)
{
    enum {
        REACH = 2 * LONGEST_BLOCK
    };
    location_id locations[REACH];
    stack_id stacks[REACH];
    uint32_t start = REACH - 1;
    locations[start] = location;
    for (; start > 0 && stack != EMPTY_STACK; stack = table[stack].parent) {
        stacks[--start] = stack;
        locations[start] = table[stack].location;
    }
    uint32_t length = repeated_block(&locations[start], REACH - start);
    return length > 0 ? stacks[REACH - 1 - length] : NO_ID;
}

static stack_id extend_path(struct held_paths *paths, stack_id parent, location_id location)
{
    assert(parent < paths->stacks.count);
    uint64_t hash = hash_pair(parent, location);
    struct id_probe probe = id_table_probe(&paths->index, hash);
    while (id_probe_next(&probe)) {
        const struct stack *known = &paths->stacks.items[probe.id];
        if (known->parent == parent && known->location == location)
            return probe.id;
    }

    uint64_t step = (uint64_t)parent << 32 | location;
    stack_id stack = id_map_get(&paths->repeats, step);
    if (stack != NO_ID)
        return stack;

    stack = squeeze(paths->stacks.items, parent, location);
    if (stack != NO_ID) {
        id_map_set(&paths->repeats, step, stack);
        return stack;
    }
    stack = (stack_id)paths->stacks.count;
    ARRAY_PUSH(paths->stacks, (struct stack){ parent, location });
    ARRAY_PUSH(paths->sizes, 0);
    id_table_insert(&paths->index, hash, stack);
    return stack;
}

/* By object, the stack that its size counts for, or NO_ID. Incomplete when cancelled. */
static stack_id *weigh_paths(struct held_paths *paths, const struct object_graph *graph,
                             struct held_objects *held)
{
    struct holder_tree tree = holder_tree_of(graph, paths->progress);
    for (object_id object = 0; object < graph->type.count; object++) {
        int64_t size = graph->size.items[object];
        held->size += size;
        if (size > 0 && object != ROOT_OBJECT && tree.holders[object] == NO_ID) {
            held->unreached_size += size;
            held->unreached_count++;
        }
    }

    uint8_t *showings =
        paths->choose ? paths->choose(paths->context, paths->table->trace, graph, &tree) : NULL;

    stack_id *path_of_object = id_array_new(graph->type.count);
    for (size_t i = 0; i < tree.order.count && !progress_is_cancelled(paths->progress); i++) {
        object_id object = tree.order.items[i];
        enum object_showing showing = showings ? showings[object] : SHOWING_WEIGHED;
        stack_id path = EMPTY_STACK;
        if (object != ROOT_OBJECT) {
            path = path_of_object[tree.holders[object]];
            if (showing != SHOWING_NONE)
                path = extend_path(paths, path, graph->lump.items[object]);
        }
        path_of_object[object] = path;
        if (showing == SHOWING_WEIGHED)
            paths->sizes.items[number_of_path(paths, path)] += graph->size.items[object];
    }

    for (object_id object = 0; showings && object < graph->type.count; object++)
        if (showings[object] != SHOWING_WEIGHED)
            path_of_object[object] = NO_ID;
    free(showings);
    holder_tree_free(&tree);
    id_table_free(&paths->index);
    id_map_free(&paths->repeats);
    return path_of_object;
}

/* Adds a site for each path that weighs anything. */
static struct held_objects add_held_sites(struct held_paths *paths,
                                          const struct recording *recording)
{
    paths->first = (stack_id)paths->stacks.count;
    paths->sizes.count = 0;
    ARRAY_PUSH(paths->sizes, 0);
    struct held_objects held = { 0 };
    uint32_t *of_object = held.site_of_object = weigh_paths(paths, recording->objects, &held);

    track_id last_track = recording->first_track + recording->track_count - 1;
    site_id *site_of_number = id_array_new(paths->sizes.count);
    for (uint32_t number = 0; number < paths->sizes.count; number++) {
        int64_t size = paths->sizes.items[number];
        if (size == 0)
            continue;
        stack_id stack = number == 0 ? EMPTY_STACK : paths->first + number - 1;
        site_of_number[number] = (site_id)paths->sites.count;
        ARRAY_PUSH(paths->sites, (struct site){ stack, last_track, NO_ID });
        ARRAY_PUSH(paths->held, recording->is_base ? -size : size);
        paths->total = MIN(paths->total + size, COST_LIMIT + 1);
    }

    for (object_id object = 0; object < recording->objects->type.count; object++)
        if (of_object[object] != NO_ID)
            of_object[object] = site_of_number[number_of_path(paths, of_object[object])];
    free(site_of_number);
    return held;
}

static void add_objects(struct held_paths *paths)
{
    struct site_table *table = paths->table;
    const struct trace *trace = table->trace;
    ARRAY_EACH (stack, trace->stacks)
        ARRAY_PUSH(paths->stacks, *stack);
    ARRAY_EACH (site, trace->sites)
        ARRAY_PUSH(paths->sites, *site);

    table->held = NEW_ARRAY(struct held_objects, trace->recordings.count);
    for (size_t i = 0; i < trace->recordings.count; i++)
        if (trace->recordings.items[i].objects)
            table->held[i] = add_held_sites(paths, &trace->recordings.items[i]);
    table->items = paths->sites.items;
    table->count = paths->sites.count;
    table->stacks = paths->stacks.items;
    table->stack_count = paths->stacks.count;

    for (metric_id metric = 0; metric < trace->metrics.count; metric++) {
        const int64_t *own = table->costs[metric];
        table->costs[metric] = NEW_ARRAY(int64_t, table->count);
        for (site_id site = 0; site < trace->sites.count; site++)
            table->costs[metric][site] = own[site];
    }
    int64_t *held = table->costs[trace_held_metric(trace)] + trace->sites.count;
    ARRAY_EACH (size, paths->held)
        *held++ = *size;
    ARRAY_FREE(paths->held);
    ARRAY_FREE(paths->sizes);
}

bool site_table_init(struct site_table *table, const struct trace *trace, object_chooser *choose,
                     const void *context, const struct progress *progress, struct error *error)
{
    *table = (struct site_table){
        .trace = trace,
        .items = trace->sites.items,
        .count = trace->sites.count,
        .stacks = trace->stacks.items,
        .stack_count = trace->stacks.count,
        .first_newer_track = trace_subject(trace)->first_track,
        .costs = NEW_ARRAY(int64_t *, trace->metrics.count),
    };
    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        table->costs[metric] = trace->metrics.items[metric].costs.items;
    if (!trace_has(trace, HAS_OBJECTS))
        return true;

    struct held_paths paths = {
        .table = table, .choose = choose, .context = context, .progress = progress
    };
    add_objects(&paths);
    return paths.total > COST_LIMIT ? report_overflow(error) : progress_check(progress, error);
}

void site_table_free(struct site_table *table)
{
    if (table->held) {
        for (size_t i = 0; i < table->trace->recordings.count; i++)
            free(table->held[i].site_of_object);
        for (metric_id metric = 0; metric < table->trace->metrics.count; metric++)
            free(table->costs[metric]);
        free(table->held);
        free(table->items);
        free(table->stacks);
    }
    free(table->costs);
}
