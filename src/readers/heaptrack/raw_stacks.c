/*
 * A raw recording's stacks are addresses, and what an address means changes as modules come and go:
 * a library that takes another's place even reuses its nodes. So a node becomes a stack when an
 * allocation uses it, and anew after each list of modules.
 */
#include "heaptrack.h"

#include <inttypes.h>

/* heaptrack keeps 64 frames. The limit bounds the work that each list can cause. */
enum {
    DEEPEST_NODE = 1024
};

static void begin_raw(struct heaptrack *reader)
{
    if (reader->is_raw)
        return;
    reader->is_raw = true;
    ARRAY_PUSH(reader->raw.nodes, (struct raw_node){ .stack = EMPTY_STACK });
    reader->raw.era = 1;
    builder_expect_naming(reader->builder);
}

bool heaptrack_read_executable(struct heaptrack *reader, struct span fields)
{
    if (reader->is_raw)
        return heaptrack_refuse_joined(reader);
    if (reader->has_body)
        return heaptrack_damaged(reader, "not a record");

    begin_raw(reader);
    struct span rest = fields;
    struct span path;
    if (!heaptrack_take_path(reader, &rest, &path) || span_trim(rest).length > 0)
        path = span_trim(fields);
    reader->raw.executable = builder_string(reader->builder, path);
    return true;
}

bool heaptrack_read_module(struct heaptrack *reader, struct span fields)
{
    if (reader->has_body && !reader->is_raw)
        return heaptrack_damaged(reader, "not a record");

    begin_raw(reader);
    struct raw_stacks *raw = &reader->raw;
    struct span path;
    if (!heaptrack_take_path(reader, &fields, &path))
        return heaptrack_damaged(reader, "a module with an unreadable path");
    if (span_equals(path, "-")) {
        heaptrack_end_module_list(reader);
        raw->listed.count = 0;
        raw->has_new_list = true;
        return true;
    }
    if (!raw->has_new_list && raw->listed.count > 0)
        return heaptrack_damaged(reader, "a module outside any list");

    string_id name = span_equals(path, "x") && raw->executable != NO_STRING
                         ? raw->executable
                         : builder_string(reader->builder, path);
    mapping_id id = heaptrack_add_module(reader, name, NO_STRING, fields);
    if (id == NO_ID)
        return heaptrack_damaged(reader, "a module with unreadable addresses");
    ARRAY_PUSH(raw->listed, (struct listed_module){ reader->trace->mappings.items[id].start, id });
    raw->has_new_list = true;
    return true;
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const struct listed_module *)left)->start,
                   ((const struct listed_module *)right)->start);
}

static mapping_id module_at(const struct heaptrack *reader, uint64_t address)
{
    const struct listed_module *listed = reader->raw.listed.items;
    size_t low = 0;
    for (size_t high = reader->raw.listed.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (listed[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NO_ID;
    mapping_id id = listed[low - 1].mapping;
    return address < reader->trace->mappings.items[id].end ? id : NO_ID;
}

static function_id unnamed_code(struct heaptrack *reader, mapping_id mapping)
{
    string_id module = mapping == NO_ID ? NO_STRING : reader->trace->mappings.items[mapping].path;
    return builder_function(reader->builder, (struct function){ .module = module });
}

/* A constructor allocates before its library is listed, so the next list is asked for its code. */
static void adopt_strays(struct heaptrack *reader)
{
    ARRAY_EACH (stray, reader->raw.strays.entries) {
        mapping_id mapping = module_at(reader, stray->key);
        if (mapping != NO_ID) {
            builder_revise_location(reader->builder, stray->id, unnamed_code(reader, mapping));
            builder_map_location(reader->builder, stray->id, mapping);
        }
    }
    id_map_free(&reader->raw.strays);
    reader->raw.strays = (struct id_map){ 0 };
}

void heaptrack_end_module_list(struct heaptrack *reader)
{
    struct raw_stacks *raw = &reader->raw;
    if (!raw->has_new_list)
        return;
    raw->has_new_list = false;
    raw->era++;
    ARRAY_SORT(raw->listed, compare_starts);
    adopt_strays(reader);
}

static location_id add_location(struct heaptrack *reader, mapping_id mapping, uint64_t address)
{
    struct frame frame = { .function = unnamed_code(reader, mapping) };
    location_id location = builder_add_location(reader->builder, address, &frame, 1);
    builder_map_location(reader->builder, location, mapping);
    return location;
}

static location_id locate(struct heaptrack *reader, uint64_t address)
{
    struct raw_stacks *raw = &reader->raw;
    mapping_id mapping = module_at(reader, address);
    if (mapping == NO_ID) {
        if (id_map_get(&raw->strays, address) == NO_ID)
            id_map_set(&raw->strays, address, add_location(reader, NO_ID, address));
        return id_map_get(&raw->strays, address);
    }

    uint64_t hash = hash_mix(hash_mix(0, mapping), address);
    struct id_probe probe = id_table_probe(&raw->location_index, hash);
    while (id_probe_next(&probe)) {
        const struct location *known = &reader->trace->locations.items[probe.id];
        if (known->mapping == mapping && known->address == address)
            return probe.id;
    }
    location_id location = add_location(reader, mapping, address);
    id_table_insert(&raw->location_index, hash, location);
    return location;
}

/* A damaged node still takes its number, so that those after it keep theirs. */
bool heaptrack_read_raw_node(struct heaptrack *reader, struct span fields)
{
    struct raw_stacks *raw = &reader->raw;
    uint64_t numbers[2];
    if (!take_all_hex(fields, numbers, 2) || numbers[1] >= raw->nodes.count) {
        heaptrack_damaged(reader, "a stack with an unreadable address or an undefined parent");
        numbers[0] = numbers[1] = 0;
    }

    struct raw_node node = { .address = numbers[0], .parent = (uint32_t)numbers[1] };
    node.depth = raw->nodes.items[node.parent].depth + 1;
    if (node.depth > DEEPEST_NODE)
        return error_set(reader->error,
                         "line %" PRIu64 ": a stack is deeper than the limit of %d frames, which "
                         "heaptrack never records; the file is damaged",
                         reader->input->line, DEEPEST_NODE);
    ARRAY_PUSH(raw->nodes, node);
    return true;
}

stack_id heaptrack_raw_stack(struct heaptrack *reader, uint32_t number)
{
    heaptrack_end_module_list(reader);
    struct raw_stacks *raw = &reader->raw;
    struct raw_node *nodes = raw->nodes.items;
    for (; number != 0 && nodes[number].era != raw->era; number = nodes[number].parent)
        ARRAY_PUSH(raw->stale, number);

    stack_id stack = nodes[number].stack;
    while (raw->stale.count > 0) {
        struct raw_node *node = &nodes[raw->stale.items[--raw->stale.count]];
        stack = node->stack = builder_stack(reader->builder, stack, locate(reader, node->address));
        node->era = raw->era;
    }
    return stack;
}

void raw_stacks_free(struct raw_stacks *raw)
{
    ARRAY_FREE(raw->listed);
    ARRAY_FREE(raw->nodes);
    ARRAY_FREE(raw->stale);
    id_table_free(&raw->location_index);
    id_map_free(&raw->strays);
}
