/*
 * Where in its file each frame lies, so that source lines can be looked up later. This is done only
 * for perf.data, whose modules get a mapping from the list of build ids or else when they are
 * loaded.
 */
#pragma once

#include "../reader.h"

struct loaded_code {
    uint64_t start;
    uint64_t length;
    uint64_t file_offset;
};

struct places {
    struct id_map paths; /* that have been seen */
    struct id_map mapping_of_path;
    struct id_map replaced; /* the paths whose names may be another build's */
    ARRAY(struct loaded_code) loads;
    struct id_map latest_load; /* by process and mapping */
    struct id_map locations;   /* by mapping and offset */
};

/* Adds a mapping, whose addresses are offsets in its file, for each line of `perf buildid-list`. */
void places_add_mappings(struct builder *builder, struct span listing);

/* As perf_script_reader.read, for a text that we asked perf for (script.c). */
bool perf_read_own_script(struct input *input, struct builder *builder, struct error *error);

void places_init(struct places *places, const struct trace *trace);
void places_free(struct places *places);

/* False unless the line is a PERF_RECORD_MMAP. */
bool places_read_load(struct places *places, struct builder *builder, struct span line);

/* A call chain has offsets, but a sample without one has the process's address. 0 if unknown. */
uint64_t places_offset(const struct places *places, int64_t process, string_id module,
                       uint64_t address);

/* NO_ID if the module has no mapping, or the offset is unknown. */
location_id places_locate(struct places *places, struct builder *builder, string_id module,
                          uint64_t offset, const struct frame *frames, size_t frame_count);
