/* One snapshot's rows become the series' rows. Equal ones are stored once. */
#include "model/site_table.h"
#include "model/tags.h"
#include "state.h"

#include <string.h>

struct intake {
    struct dump_series *series;
    struct builder *builder;
    const struct trace *part;
    const struct dump *dump;

    /* The series' ids, by the part's. */
    string_id *strings;
    function_id *functions;
    mapping_id *mappings;
    location_id *locations;
    ARRAY(struct frame) frames; /* of the location at hand */
};

/* On demand, as most of a heap dump's strings are the texts of objects. */
static string_id take_string(struct intake *intake, string_id id)
{
    if (intake->strings[id] == NO_ID)
        intake->strings[id] =
            builder_string(intake->builder, span_of(trace_text(intake->part, id)));
    return intake->strings[id];
}

static void take_functions(struct intake *intake)
{
    for (function_id id = 0; id < intake->part->functions.count; id++) {
        struct function function = intake->part->functions.items[id];
        function.name = take_string(intake, function.name);
        function.module = take_string(intake, function.module);
        function.signature = take_string(intake, function.signature);
        intake->functions[id] = builder_function(intake->builder, function);
    }
}

static bool mappings_are_equal(const struct mapping *left, const struct mapping *right)
{
    return left->path == right->path && left->build_id == right->build_id &&
           left->placement == right->placement && left->bias == right->bias &&
           left->start == right->start && left->end == right->end &&
           left->file_offset == right->file_offset && left->sighting.inode == right->sighting.inode;
}

static mapping_id take_mapping(struct intake *intake, struct mapping mapping)
{
    mapping.path = take_string(intake, mapping.path);
    mapping.build_id = take_string(intake, mapping.build_id);
    uint64_t hash = hash_mix(hash_mix(mapping.path, mapping.start), mapping.bias);
    struct id_probe probe = id_table_probe(&intake->series->mappings, hash);
    while (id_probe_next(&probe)) {
        struct mapping *known = builder_mapping(intake->builder, probe.id);
        if (!mappings_are_equal(known, &mapping))
            continue;

        /* A file gives the right names only if it is older than every dump. */
        known->sighting.time = MIN(known->sighting.time, mapping.sighting.time);
        known->sighting.was_deleted |= mapping.sighting.was_deleted;
        return probe.id;
    }

    const struct segment *segments =
        mapping.segment_count > 0 ? &intake->part->segments.items[mapping.first_segment] : NULL;
    mapping_id id = builder_add_mapping(intake->builder, mapping, segments, mapping.segment_count);
    id_table_insert(&intake->series->mappings, hash, id);
    return id;
}

static location_id take_location(struct intake *intake, const struct location *location)
{
    mapping_id mapping = location->mapping == NO_ID ? NO_ID : intake->mappings[location->mapping];
    uint64_t hash = hash_mix(mapping, location->address);
    intake->frames.count = 0;
    for (uint32_t i = 0; i < location->frame_count; i++) {
        struct frame own = intake->part->frames.items[location->first_frame + i];
        struct frame frame = { intake->functions[own.function], take_string(intake, own.file),
                               own.line };
        ARRAY_PUSH(intake->frames, frame);
        hash = hash_mix(hash ^ hash_pair(frame.function, frame.file), frame.line);
    }

    const struct frame *frames = intake->frames.items;
    size_t count = intake->frames.count;
    if (mapping == NO_ID && location->address == 0)
        return builder_inlined_location(intake->builder, frames, count);

    const struct trace *trace = builder_trace(intake->builder);
    struct id_probe probe = id_table_probe(&intake->series->locations, hash);
    while (id_probe_next(&probe)) {
        const struct location *known = &trace->locations.items[probe.id];
        if (known->address == location->address && known->mapping == mapping &&
            known->frame_count == count &&
            memcmp(&trace->frames.items[known->first_frame], frames, count * sizeof *frames) == 0)
            return probe.id;
    }

    location_id id = builder_add_location(intake->builder, location->address, frames, count);
    builder_map_location(intake->builder, id, mapping);
    id_table_insert(&intake->series->locations, hash, id);
    return id;
}

static void take_code(struct intake *intake)
{
    const struct trace *part = intake->part;
    take_functions(intake);
    for (mapping_id id = 0; id < part->mappings.count; id++)
        intake->mappings[id] = take_mapping(intake, part->mappings.items[id]);
    for (location_id id = 0; id < part->locations.count; id++)
        intake->locations[id] = take_location(intake, &part->locations.items[id]);
}

/* Tags tell tracks apart where there are any, as the numbers are then mostly those of rows. */
static uint64_t key_of_track(struct intake *intake, track_id own)
{
    const struct trace *part = intake->part;
    const struct track *track = &part->tracks.items[own];
    uint64_t key = hash_mix(intake->dump->process, (uint64_t)track->process);
    size_t end = tags_first_of(part, own + 1);
    for (size_t i = tags_first_of(part, own); i < end; i++)
        key = hash_mix(key, hash_pair(take_string(intake, part->tags.items[i].key),
                                      take_string(intake, part->tags.items[i].value)));
    return hash_mix(key, part->tags.count > 0 ? 0 : (uint64_t)track->thread);
}

static track_id take_track(struct intake *intake, track_id own)
{
    const struct trace *part = intake->part;
    struct track track = part->tracks.items[own];
    track.label = take_string(intake, track.label);
    track_id id = id_map_row(&intake->series->tracks, key_of_track(intake, own));
    if (id < builder_trace(intake->builder)->tracks.count) {
        if (track.label != NO_STRING) /* a thread may get its name late */
            builder_revise_track(intake->builder, id, track.label);
        return id;
    }

    const struct heap_moment *moment = &intake->dump->moment;
    if (part->tags.count > 0 && track.process == NO_PROCESS && track.thread == own)
        track.thread = id;
    if (!intake->series->is_one_process) {
        track.process = moment->process ? moment->process : intake->dump->process;
        track.thread += moment->thread;
    }
    builder_add_track(intake->builder, track);
    size_t end = tags_first_of(part, own + 1);
    for (size_t i = tags_first_of(part, own); i < end; i++)
        builder_add_tag(intake->builder, take_string(intake, part->tags.items[i].key),
                        take_string(intake, part->tags.items[i].value));
    return id;
}

static void take_costs(struct intake *intake, const struct site_table *table, struct dump *dump)
{
    const struct trace *part = intake->part;
    stack_id *stacks = NEW_ARRAY(stack_id, table->stack_count);
    for (stack_id id = EMPTY_STACK + 1; id < table->stack_count; id++)
        stacks[id] = builder_stack(intake->builder, stacks[table->stacks[id].parent],
                                   intake->locations[table->stacks[id].location]);

    track_id *tracks = NEW_ARRAY(track_id, part->tracks.count);
    for (track_id id = 0; id < part->tracks.count; id++)
        tracks[id] = take_track(intake, id);

    site_id *sites = NEW_ARRAY(site_id, table->count);
    for (site_id id = 0; id < table->count; id++) {
        struct site site = table->items[id];
        function_id type = site.type == NO_ID ? NO_ID : intake->functions[site.type];
        sites[id] = builder_site(intake->builder,
                                 (struct site){ stacks[site.stack], tracks[site.track], type });
    }

    for (metric_id own = 0; own < part->metrics.count; own++) {
        metric_id metric =
            trace_find_metric(builder_trace(intake->builder), part->metrics.items[own].name);
        for (site_id id = 0; id < table->count; id++)
            if (table->costs[own][id] != 0)
                ARRAY_PUSH(dump->shares,
                           (struct share){ metric, sites[id], table->costs[own][id] });
    }
    free(stacks);
    free(tracks);
    free(sites);
}

bool series_absorb(struct dump_series *series, const struct trace *part, struct dump *dump,
                   struct error *error)
{
    struct intake intake = {
        .series = series,
        .builder = series->builder,
        .part = part,
        .dump = dump,
        .strings = id_array_new(part->strings.starts.count),
        .functions = NEW_ARRAY(function_id, part->functions.count),
        .mappings = NEW_ARRAY(mapping_id, part->mappings.count),
        .locations = NEW_ARRAY(location_id, part->locations.count),
    };
    struct site_table table;
    bool is_sound = site_table_init(&table, part, NULL, NULL, NULL, error);
    if (is_sound) {
        take_code(&intake);
        take_costs(&intake, &table, dump);
    }
    site_table_free(&table);
    free(intake.strings);
    free(intake.functions);
    free(intake.mappings);
    free(intake.locations);
    ARRAY_FREE(intake.frames);
    return is_sound;
}

void series_take_graph(struct builder *builder, struct trace *part)
{
    struct intake intake = {
        .builder = builder,
        .part = part,
        .strings = id_array_new(part->strings.starts.count),
        .functions = NEW_ARRAY(function_id, part->functions.count),
    };
    take_functions(&intake);

    struct object_graph *graph = part->recordings.items[0].objects;
    part->recordings.items[0].objects = NULL;
    ARRAY_EACH (type, graph->type)
        *type = intake.functions[*type];
    ARRAY_EACH (title, graph->title)
        *title = take_string(&intake, *title);
    ARRAY_EACH (name, graph->name)
        if (!(*name & ELEMENT_NAME))
            *name = take_string(&intake, *name);
    ARRAY_FREE(graph->allocated_at); /* on another clock than the series' */
    builder_add_objects(builder, graph);
    free(intake.strings);
    free(intake.functions);
}
