#include "heaptrack.h"

#include "../words.h"

#include <string.h>

enum {
    FIRST_VERSION_INSIDE_CALLS = 3,
    FIRST_VERSION_WITH_COUNTED_PATHS = 3,
};

static bool take_counted_path(struct span *fields, struct span *path)
{
    uint64_t length;
    if (!take_hex(fields, &length) || length == 0 || length >= fields->length)
        return false;
    *path = (struct span){ fields->start + 1, length };
    *fields = span_skip(*fields, length + 1);
    return fields->length == 0 || is_blank(fields->start[0]);
}

bool heaptrack_take_path(const struct heaptrack *reader, struct span *fields, struct span *path)
{
    if (reader->file_version >= FIRST_VERSION_WITH_COUNTED_PATHS)
        return take_counted_path(fields, path);
    *path = take_first_word(fields);
    return path->length > 0;
}

static bool take_segments(struct module_table *table, struct span fields, struct mapping *mapping)
{
    table->segments.count = 0;
    mapping->start = UINT64_MAX;
    if (!take_hex(&fields, &mapping->bias))
        return false;

    for (struct segment segment; span_trim(fields).length > 0;) {
        if (!take_hex(&fields, &segment.address) || !take_hex(&fields, &segment.size))
            return false;

        /* A module that is loaded below its own addresses has a bias that wraps around. */
        uint64_t start = mapping->bias + segment.address;
        if (segment.size > UINT64_MAX - start)
            return false;
        mapping->start = MIN(mapping->start, start);
        mapping->end = MAX(mapping->end, start + segment.size);
        ARRAY_PUSH(table->segments, segment);
    }
    return table->segments.count > 0;
}

static mapping_id intern(struct heaptrack *reader, struct mapping mapping)
{
    struct module_table *table = &reader->modules;
    size_t size = table->segments.count * sizeof *table->segments.items;
    uint64_t hash = hash_mix(hash_pair(mapping.path, mapping.build_id), mapping.bias) ^
                    hash_bytes(table->segments.items, size);
    struct id_probe probe = id_table_probe(&table->index, hash);
    while (id_probe_next(&probe)) {
        const struct mapping *known = &reader->trace->mappings.items[probe.id];
        if (known->path == mapping.path && known->build_id == mapping.build_id &&
            known->bias == mapping.bias && known->segment_count == table->segments.count &&
            memcmp(reader->trace->segments.items + known->first_segment, table->segments.items,
                   size) == 0)
            return probe.id;
    }

    mapping_id id =
        builder_add_mapping(reader->builder, mapping, table->segments.items, table->segments.count);
    id_table_insert(&table->index, hash, id);
    return id;
}

static struct mapping new_mapping(const struct heaptrack *reader, string_id path,
                                  string_id build_id, enum placement placement)
{
    return (struct mapping){
        .path = path,
        .build_id = build_id,
        .placement = placement,
        .addresses = reader->file_version >= FIRST_VERSION_INSIDE_CALLS ? ADDRESS_IN_CALL
                                                                        : ADDRESS_AFTER_CALL,
        .page_size = reader->page_size,
        .is_heaptracks = true,
    };
}

mapping_id heaptrack_add_module(struct heaptrack *reader, string_id path, string_id build_id,
                                struct span fields)
{
    struct mapping mapping = new_mapping(reader, path, build_id, PLACED_BY_BIAS);
    return take_segments(&reader->modules, fields, &mapping) ? intern(reader, mapping) : NO_ID;
}

static void distrust_names(struct module_table *table, string_id path)
{
    if (id_map_get(&table->misnamed, path) == NO_ID)
        id_map_set(&table->misnamed, path, false);
}

/* The interpreter reads a path only once, however often its file is replaced and loaded again. */
static bool are_other_builds(const struct trace *trace, mapping_id earlier, mapping_id later)
{
    if (earlier == NO_ID || later == NO_ID)
        return false;
    string_id first = trace->mappings.items[earlier].build_id;
    string_id second = trace->mappings.items[later].build_id;
    return first != NO_STRING && second != NO_STRING && first != second;
}

/* No cost depends on a note, so one that makes no sense is a comment like any other. */
void heaptrack_read_module_note(struct heaptrack *reader, struct span fields)
{
    struct span build_id = take_first_word(&fields);
    struct span path;
    if (!take_counted_path(&fields, &path))
        return;

    string_id module = builder_string(reader->builder, path);
    mapping_id mapping =
        heaptrack_add_module(reader, module, take_build_id(reader->builder, build_id), fields);
    if (are_other_builds(reader->trace, id_map_get(&reader->modules.noted, module), mapping))
        distrust_names(&reader->modules, module);
    id_map_set(&reader->modules.noted, module, mapping);
}

void heaptrack_read_misnamed_note(struct heaptrack *reader, struct span fields)
{
    struct span path;
    if (take_counted_path(&fields, &path))
        distrust_names(&reader->modules, builder_string(reader->builder, path));
}

bool heaptrack_rejects_names(struct heaptrack *reader, string_id path)
{
    uint32_t is_told = id_map_get(&reader->modules.misnamed, path);
    if (is_told == NO_ID)
        return false;
    if (!is_told)
        builder_warn(
            reader->builder,
            "heaptrack may have named %s from another build than the one that ran, so those "
            "names are dropped; give that one's files with --symbols",
            trace_text(reader->trace, path));
    id_map_set(&reader->modules.misnamed, path, true);
    return true;
}

struct placed_module {
    const struct mapping *mapping;
    uint64_t lowest_call, highest_call; /* 0 for none */
};

static int compare_starts(const void *one, const void *other)
{
    const struct mapping *left = ((const struct placed_module *)one)->mapping;
    const struct mapping *right = ((const struct placed_module *)other)->mapping;
    return left->start != right->start ? COMPARE(left->start, right->start) : COMPARE(left, right);
}

/* Mappings are in the order in which they were first loaded. */
static bool warn_if_displaced(const struct trace *trace, struct builder *builder,
                              const struct placed_module *earlier,
                              const struct placed_module *later)
{
    const struct mapping *gone = earlier->mapping;
    if (gone > later->mapping || earlier->highest_call < later->mapping->start ||
        earlier->lowest_call >= later->mapping->end || earlier->highest_call == 0)
        return false;
    builder_warn(builder,
                 "%s was loaded where %s%s had been, so heaptrack may have given some of its calls "
                 "the earlier names; a recording by heaptrack --raw keeps them apart",
                 text_base_name(trace_text(trace, later->mapping->path)),
                 gone->path == later->mapping->path ? "an earlier " : "",
                 text_base_name(trace_text(trace, gone->path)));
    return true;
}

void heaptrack_warn_of_reused_addresses(const struct trace *trace, struct builder *builder)
{
    ARRAY(struct placed_module) modules = { 0 };
    ARRAY_EACH (mapping, trace->mappings)
        ARRAY_PUSH(modules, (struct placed_module){ .mapping = mapping });
    ARRAY_EACH (location, trace->locations) {
        if (location->mapping == NO_ID ||
            trace->mappings.items[location->mapping].placement != PLACED_BY_BIAS)
            continue;
        struct placed_module *module = &modules.items[location->mapping];
        if (module->lowest_call == 0 || location->address < module->lowest_call)
            module->lowest_call = location->address;
        module->highest_call = MAX(module->highest_call, location->address);
    }
    ARRAY_SORT(modules, compare_starts);

    /* Of those that start lower, these reach highest. One warning is enough. */
    const struct placed_module *highest = modules.items;
    const struct placed_module *highest_with_calls = modules.items;
    for (size_t i = 1; i < modules.count; i++) {
        const struct placed_module *module = &modules.items[i];
        if (warn_if_displaced(trace, builder, highest_with_calls, module) ||
            warn_if_displaced(trace, builder, module, highest))
            break;
        if (module->mapping->end > highest->mapping->end)
            highest = module;
        if (module->highest_call > highest_with_calls->highest_call)
            highest_with_calls = module;
    }
    ARRAY_FREE(modules);
}

mapping_id heaptrack_module_at(struct heaptrack *reader, string_id path, uint64_t address)
{
    if (path == NO_STRING)
        return NO_ID;

    mapping_id id = id_map_get(&reader->modules.noted, path);
    const struct mapping *noted = id != NO_ID ? &reader->trace->mappings.items[id] : NULL;
    if (noted && noted->start <= address && address < noted->end)
        return id;

    id = id_map_get(&reader->modules.unplaced, path);
    if (id == NO_ID) {
        struct mapping mapping = new_mapping(reader, path, NO_STRING, PLACED_NOWHERE);
        id = builder_add_mapping(reader->builder, mapping, NULL, 0);
        id_map_set(&reader->modules.unplaced, path, id);
    }
    return id;
}

void module_table_free(struct module_table *table)
{
    id_table_free(&table->index);
    id_map_free(&table->noted);
    id_map_free(&table->unplaced);
    id_map_free(&table->misnamed);
    ARRAY_FREE(table->segments);
}
