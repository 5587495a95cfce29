/* From a reader's object graph to frames: each lump of objects is a function with one location. */
#include "state.h"
#include "validate.h"

#include <string.h>

enum {
    TARGETS_NAMED = 3,
    LONGEST_NAME_IN_SIGNATURE = 1000, /* or one huge name would be copied into many signatures */
};

/* The names of the types that tell a lump from others. Unused places hold NO_ID. */
struct lump {
    string_id type;
    string_id holder;
    string_id targets[TARGETS_NAMED];
    uint32_t has_more_targets; /* no bool, so that there is no padding to hash */
};

struct lumper {
    struct builder *builder;
    const struct object_graph *graph;
    const object_id *holders; /* NULL when lumping by type */
    string_id root_name;
    ARRAY(struct lump) lumps;
    id_list locations; /* by lump */
    struct id_table index;
};

static string_id type_name(const struct lumper *lumper, object_id object)
{
    if (object == ROOT_OBJECT)
        return lumper->root_name;
    return lumper->builder->trace->functions.items[lumper->graph->type.items[object]].name;
}

static void note_targets(const struct lumper *lumper, object_id object, struct lump *lump)
{
    const reference_id *first = &lumper->graph->first_reference.items[object];
    for (reference_id id = first[0]; id < first[1] && !lump->has_more_targets; id++) {
        string_id name = type_name(lumper, lumper->graph->target.items[id]);
        size_t place = 0;
        while (place < TARGETS_NAMED && lump->targets[place] != name &&
               lump->targets[place] != NO_ID)
            place++;
        if (place < TARGETS_NAMED)
            lump->targets[place] = name;
        else
            lump->has_more_targets = true;
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Such as `Cache->Node->(Node,String)`. */
static string_id signature_of(struct builder *builder, const struct lump *lump)
{
    const struct trace *trace = builder->trace;
    const char *targets[TARGETS_NAMED];
    size_t count = 0;
    for (; count < TARGETS_NAMED && lump->targets[count] != NO_ID; count++)
        targets[count] = trace_text(trace, lump->targets[count]);
    qsort(targets, count, sizeof *targets, compare_names);

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "%.*s->%.*s", LONGEST_NAME_IN_SIGNATURE, trace_text(trace, lump->holder),
            LONGEST_NAME_IN_SIGNATURE, trace_text(trace, lump->type));
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%.*s", i == 0 ? "->(" : ",", LONGEST_NAME_IN_SIGNATURE, targets[i]);
    if (count > 0)
        fputs(lump->has_more_targets ? ",...)" : ")", out);

    return builder_take_string(builder, text_stream_close(&stream));
}

static location_id locate(struct lumper *lumper, object_id object)
{
    struct lump lump = { type_name(lumper, object), NO_ID, { NO_ID, NO_ID, NO_ID }, false };
    if (lumper->holders && lumper->holders[object] != NO_ID) {
        lump.holder = type_name(lumper, lumper->holders[object]);
        note_targets(lumper, object, &lump);
    }

    uint64_t hash = hash_bytes(&lump, sizeof lump);
    struct id_probe probe = id_table_probe(&lumper->index, hash);
    while (id_probe_next(&probe))
        if (memcmp(&lumper->lumps.items[probe.id], &lump, sizeof lump) == 0)
            return lumper->locations.items[probe.id];

    struct builder *builder = lumper->builder;
    struct function function = {
        .name = lump.type,
        .signature = lump.holder == NO_ID ? NO_STRING : signature_of(builder, &lump),
        .role = FUNCTION_TYPE,
    };
    struct frame frame = { .function = builder_function(builder, function) };
    id_table_insert(&lumper->index, hash, (uint32_t)lumper->lumps.count);
    ARRAY_PUSH(lumper->lumps, lump);
    ARRAY_PUSH(lumper->locations, builder_location(builder, frame));
    return ARRAY_LAST(lumper->locations);
}

static void lump_objects(struct builder *builder, struct object_graph *graph)
{
    object_id *holders = graph->lumping == LUMP_BY_SIGNATURE ? object_graph_holders(graph) : NULL;
    struct lumper lumper = {
        .builder = builder,
        .graph = graph,
        .holders = holders,
        .root_name = builder_string(builder, span_of("<root>")),
    };
    ARRAY_EXTEND(graph->lump, graph->type.count, NO_ID);

    /* Without holders, the objects of one type are one lump. */
    location_id *of_type = id_array_new(builder->trace->functions.count);
    for (object_id object = ROOT_OBJECT + 1; object < graph->type.count; object++) {
        location_id *location = &of_type[graph->type.items[object]];
        if (holders || *location == NO_ID)
            *location = locate(&lumper, object);
        graph->lump.items[object] = *location;
    }

    free(of_type);
    free(holders);
    ARRAY_FREE(lumper.lumps);
    ARRAY_FREE(lumper.locations);
    id_table_free(&lumper.index);
}

void builder_add_objects(struct builder *builder, struct object_graph *graph)
{
    struct trace *trace = builder->trace;
    builder->recording->objects = graph;
    metric_id held = builder_metric(builder, METRIC_HELD, UNIT_BYTES, METRIC_LEAK);
    trace->metrics.items[held].is_held = true;
    struct error reported_at_finish;
    if (!objects_validate(trace, graph, &reported_at_finish))
        return;

    lump_objects(builder, graph);

    /* Held sites go on the last track. Among several threads, the heap belongs to none. */
    if (trace->tracks.count > 1) {
        string_id label = builder_string(builder, span_of("heap dump"));
        builder_add_track(builder, (struct track){ .process = NO_PROCESS, .label = label });
    }
}
