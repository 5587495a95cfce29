/* The files that have been opened and what they answered, so that a snapshot costs what is new. */
#pragma once

#include "model/naming/namer.h"
#include "symbols/code/bias.h"
#include "symbols/symbolizer.h"

/* A file that may hold a module's code. */
struct binary {
    char *path;
    struct elf_file *file; /* NULL if it cannot be opened */
    bool has_image;
    struct code_image image;
    struct error fault; /* why it has no file or no image */
    struct id_map finding_of_digest;
    ARRAY(struct bias_finding) findings;
};

/* A code_frame, with its texts in the build's table. */
struct cached_frame {
    string_id function;
    string_id file;
    uint32_t line;
};

struct answer {
    uint32_t first_frame;
    uint32_t frame_count;
    enum name_source source;
};

/* The names of one build of a module. */
struct build {
    const struct binary *binary; /* NULL with a debug file alone */
    char *id;                    /* NULL without one */
    char *module;
    struct symbolizer *symbolizer;
    string_list warnings;

    struct string_table texts;
    struct id_map answer_of_address;
    ARRAY(struct answer) answers;
    ARRAY(struct cached_frame) frames;
};

/* A zeroed cache is empty. */
struct file_cache {
    struct symbol_places places;
    const struct progress *progress;
    struct file_finder *finder;
    ARRAY(struct binary *) binaries;
    ARRAY(struct build *) builds;
};

/* Comes before any use. What was found in other places is forgotten. */
void file_cache_prepare(struct file_cache *cache, const struct symbol_places *places,
                        const struct progress *progress);

/* Ends the life of every binary and build. */
void file_cache_close_files(struct file_cache *cache);
void file_cache_clear(struct file_cache *cache);

/* NULL if nothing is at that path. */
struct binary *file_cache_binary(struct file_cache *cache, const char *path);

/* One of the binary and the id may be NULL. */
struct build *file_cache_build(struct file_cache *cache, const char *module,
                               const struct binary *binary, const char *id);

/* The address is the file's own. */
struct answer build_look_up(struct build *build, uint64_t address);
