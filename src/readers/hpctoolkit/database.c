#include "database.h"

#include <string.h>

void database_init(struct database *database, struct builder *builder)
{
    *database = (struct database){ .builder = builder, .first_instant = END_OF_TIME };
    ARRAY_PUSH(database->contexts, (struct context){ .parent = NO_ID, .stack = EMPTY_STACK });

    struct frame idle = database_placeholder(database, "<no activity>");
    database->idle_name = builder_trace(builder)->functions.items[idle.function].name;
    database->idle_context = database_add_frame(database, ROOT_CONTEXT, idle);
}

void database_free(struct database *database)
{
    ARRAY_EACH (quantity, database->quantities)
        ARRAY_FREE(quantity->by_site);
    ARRAY_FREE(database->quantities);
    ARRAY_FREE(database->contexts);
    ARRAY_FREE(database->unsettled);
    ARRAY_FREE(database->is_gpu_track);
    id_map_free(&database->quantity_of_name);
}

static context_id add_context(struct database *database, struct context context, stack_id callers)
{
    struct builder *builder = database->builder;
    context.stack = builder_stack(builder, callers, builder_location(builder, context.frame));
    ARRAY_PUSH(database->contexts, context);
    return (context_id)database->contexts.count - 1;
}

context_id database_add_frame(struct database *database, context_id parent, struct frame frame)
{
    struct context context = {
        .parent = parent,
        .frame_context = (context_id)database->contexts.count,
        .frame = frame,
    };
    return add_context(database, context, database->contexts.items[parent].stack);
}

context_id database_add_part(struct database *database, context_id parent, string_id file,
                             uint32_t line)
{
    struct context part = database->contexts.items[parent];
    part.parent = parent;
    if (part.frame_context == ROOT_CONTEXT) {
        ARRAY_PUSH(database->contexts, part);
        return (context_id)database->contexts.count - 1;
    }

    if (file != NO_STRING)
        part.frame.file = file;
    if (file != NO_STRING || line != 0)
        part.frame.line = line;
    return add_context(database, part,
                       builder_trace(database->builder)->stacks.items[part.stack].parent);
}

struct frame database_placeholder(struct database *database, const char *name)
{
    struct function function = { .name = builder_string(database->builder, span_of(name)) };
    return (struct frame){ .function = builder_function(database->builder, function) };
}

track_id database_add_track(struct database *database, struct track track, bool is_gpu)
{
    ARRAY_PUSH(database->is_gpu_track, is_gpu);
    return builder_add_track(database->builder, track);
}

site_id database_site(struct database *database, context_id context, track_id track)
{
    struct site site = { database->contexts.items[context].stack, track, NO_ID };
    return builder_site(database->builder, site);
}

struct track_order {
    struct track track;
    const char *label;
    bool is_gpu;
    track_id id;
};

/* By rank, with its GPU streams after its threads. A track of no rank comes last. */
static int compare_tracks(const void *left_item, const void *right_item)
{
    const struct track_order *left = left_item;
    const struct track_order *right = right_item;
    const int orders[] = {
        COMPARE((uint64_t)left->track.process, (uint64_t)right->track.process),
        COMPARE(left->is_gpu, right->is_gpu),
        COMPARE(left->track.thread, right->track.thread),
        strverscmp(left->label, right->label),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return COMPARE(left->id, right->id);
}

static void sort_tracks(const struct database *database)
{
    const struct trace *trace = builder_trace(database->builder);
    ARRAY(struct track_order) order = { 0 };
    for (track_id id = 0; id < trace->tracks.count; id++) {
        struct track track = trace->tracks.items[id];
        ARRAY_PUSH(order, (struct track_order){ track, trace_text(trace, track.label),
                                                database->is_gpu_track.items[id], id });
    }
    ARRAY_SORT(order, compare_tracks);

    track_id *new_id = id_array_new(order.count);
    for (track_id id = 0; id < order.count; id++)
        new_id[order.items[id].id] = id;
    builder_renumber_tracks(database->builder, new_id);
    free(new_id);
    ARRAY_FREE(order);
}

void database_finish(struct database *database)
{
    struct builder *builder = database->builder;
    database_finish_timelines(database);
    if (builder_trace(builder)->metrics.count == 0) {
        builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);
        builder_warn(builder, "the database holds no measurements: record a longer run, or sample "
                              "more often, as with 'hpcrun -e CPUTIME@1000'");
    }
    sort_tracks(database);
}
