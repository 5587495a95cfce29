#include "places.h"

#include "../words.h"

#include <string.h>
#include <sys/stat.h>

/* A mapping and an offset share a key. */
#define OFFSET_BITS 40
#define OFFSET_LIMIT (UINT64_C(1) << OFFSET_BITS)
#define MAPPING_LIMIT (UINT64_C(1) << (64 - OFFSET_BITS))

/* A forked process has no records of its own, and uses the latest of any. */
#define ANY_PROCESS (-1)

/* Addresses in the kernel and its modules are no offsets. */
static bool has_offsets(struct span path)
{
    return span_starts_with(path, "/") && !span_starts_with(path, "//") &&
           !span_ends_with(path, ".ko") && !span_contains(path, ".ko.") &&
           !span_contains(path, "/vmlinu");
}

static mapping_id add_mapping(struct builder *builder, string_id path, string_id build_id)
{
    struct mapping mapping = {
        .path = path,
        .build_id = build_id,
        .placement = PLACED_BY_OFFSET,
        .addresses = ADDRESS_ANYWHERE,
        .end = OFFSET_LIMIT,
        .lacks_lines = build_id != NO_STRING,
    };
    return builder_add_mapping(builder, mapping, NULL, 0);
}

void places_add_mappings(struct builder *builder, struct span listing)
{
    for (struct span line; span_next_line(&listing, &line);) {
        string_id build_id = take_build_id(builder, take_first_word(&line));
        struct span path = span_trim(line);
        if (build_id != NO_STRING && has_offsets(path))
            add_mapping(builder, builder_string(builder, path), build_id);
    }
}

void places_init(struct places *places, const struct trace *trace)
{
    *places = (struct places){ 0 };
    for (mapping_id id = 0; id < MIN(trace->mappings.count, MAPPING_LIMIT); id++) {
        /* A frame has only a path, which cannot tell two builds apart. */
        string_id path = trace->mappings.items[id].path;
        size_t known = places->paths.entries.count;
        id_map_set(&places->mapping_of_path, path,
                   id_map_row(&places->paths, path) == known ? id : NO_ID);
    }
}

void places_free(struct places *places)
{
    id_map_free(&places->paths);
    id_map_free(&places->mapping_of_path);
    id_map_free(&places->replaced);
    ARRAY_FREE(places->loads);
    id_map_free(&places->latest_load);
    id_map_free(&places->locations);
}

static uint64_t load_key(int64_t process, mapping_id mapping)
{
    return (uint64_t)process << 32 | mapping;
}

static bool take_hex_before(struct span *text, char mark, uint64_t *number)
{
    struct span word;
    if (!span_split(*text, mark, &word, text))
        return false;
    word = take_first_word(&word);
    span_take_prefix(&word, "0x");
    return word_to_unsigned(word, 16, number);
}

/* A debug file has lost its offsets, so only the extent of what was loaded finds its segment. */
static void note_extent(struct mapping *mapping, const struct loaded_code *load)
{
    if (load->file_offset >= OFFSET_LIMIT || load->length >= OFFSET_LIMIT - load->file_offset)
        return;
    bool is_first = mapping->end == OFFSET_LIMIT;
    mapping->start = is_first ? load->file_offset : MIN(mapping->start, load->file_offset);
    mapping->end = MAX(is_first ? 0 : mapping->end, load->file_offset + load->length);
    mapping->file_offset = mapping->start;
}

static bool is_newer_than_recording(const struct builder *builder, string_id path)
{
    struct stat module, recording;
    return stat(builder_text(builder, path), &module) == 0 &&
           stat(builder_recording(builder)->path, &recording) == 0 &&
           sighting_time(module.st_mtim) > sighting_time(recording.st_mtim);
}

/* For a module that is not in the list of build ids, perf takes names from any file at its path. */
static void add_unlisted(struct places *places, struct builder *builder, string_id path,
                         string_id build_id)
{
    mapping_id mapping = add_mapping(builder, path, build_id);
    if (mapping < MAPPING_LIMIT)
        id_map_set(&places->mapping_of_path, path, mapping);
    if (build_id != NO_STRING || !is_newer_than_recording(builder, path))
        return;
    id_map_row(&places->replaced, path);
    builder_warn(
        builder,
        "%s is newer than the recording, which has no build id for it, so perf's names for it "
        "are left out; record with --buildid-all",
        builder_text(builder, path));
}

/* As --buildid-mmap stores it: OFFSET <BUILD-ID>] */
static string_id build_id_in(struct builder *builder, struct span text)
{
    struct span skipped, id;
    return span_split(text, ']', &text, &skipped) && span_split(text, '<', &skipped, &text) &&
                   span_split(text, '>', &id, &skipped)
               ? take_build_id(builder, id)
               : NO_STRING;
}

/* PID/TID: [0xSTART(0xLENGTH) @ 0xOFFSET ...]: PERMISSIONS PATH */
static void read_load(struct places *places, struct builder *builder, struct span text)
{
    int64_t process;
    struct span skipped;
    struct loaded_code load;
    struct span fields = text = span_trim(text);
    if (!word_to_number(take_digits(&text), &process) || !span_split(text, '[', &skipped, &text) ||
        !take_hex_before(&text, '(', &load.start) || !take_hex_before(&text, ')', &load.length) ||
        !span_take_prefix(&text, " @ ") || !take_hex_before(&text, ']', &load.file_offset) ||
        !span_take_prefix(&text, ":") || !span_contains(take_first_word(&text), "x"))
        return;

    string_id path = builder_string(builder, span_trim(text));
    size_t known = places->paths.entries.count;
    if (has_offsets(span_trim(text)) && id_map_row(&places->paths, path) == known)
        add_unlisted(places, builder, path, build_id_in(builder, fields));

    mapping_id mapping = id_map_get(&places->mapping_of_path, path);
    if (mapping == NO_ID)
        return;
    note_extent(builder_mapping(builder, mapping), &load);
    id_map_set(&places->latest_load, load_key(process, mapping), (uint32_t)places->loads.count);
    id_map_set(&places->latest_load, load_key(ANY_PROCESS, mapping), (uint32_t)places->loads.count);
    ARRAY_PUSH(places->loads, load);
}

bool places_read_load(struct places *places, struct builder *builder, struct span line)
{
    struct span skipped, fields;
    if (!split_at_mark(line, "PERF_RECORD_MMAP", &skipped, &fields))
        return false;

    span_take_prefix(&fields, "2");
    read_load(places, builder, fields);
    return true;
}

uint64_t places_offset(const struct places *places, int64_t process, string_id module,
                       uint64_t address)
{
    mapping_id mapping = id_map_get(&places->mapping_of_path, module);
    uint32_t index = id_map_get(&places->latest_load, load_key(process, mapping));
    if (index == NO_ID)
        index = id_map_get(&places->latest_load, load_key(ANY_PROCESS, mapping));
    if (index == NO_ID)
        return 0;
    const struct loaded_code *load = &places->loads.items[index];
    return address - load->start < load->length ? address - load->start + load->file_offset : 0;
}

location_id places_locate(struct places *places, struct builder *builder, string_id module,
                          uint64_t offset, const struct frame *frames, size_t frame_count)
{
    mapping_id mapping = id_map_get(&places->mapping_of_path, module);
    if (mapping == NO_ID || offset == 0 || offset >= OFFSET_LIMIT)
        return NO_ID;

    uint64_t key = (uint64_t)mapping << OFFSET_BITS | offset;
    location_id location = id_map_get(&places->locations, key);
    if (location == NO_ID) {
        location = builder_add_location(builder, offset, frames, frame_count);
        builder_map_location(builder, location, mapping);
        id_map_set(&places->locations, key, location);
    }
    return location;
}
