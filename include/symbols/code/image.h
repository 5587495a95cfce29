/* A module's bytes, arranged as the loader would map them. Addresses are the file's own. */
#pragma once

#include "symbols/elf_file.h"

#define MOST_CODE_SEGMENTS 16

enum machine {
    MACHINE_OTHER, /* its calls cannot be recognised */
    MACHINE_X86_64,
    MACHINE_AARCH64,
};

struct code_segment {
    uint64_t address;
    uint64_t size;
    uint64_t offset; /* in the source */
    bool is_executable;
};

/* Owns nothing, and reads only what is asked for: a library may have 100 MB of code. */
struct code_image {
    bool (*read)(void *source, uint64_t offset, void *into, size_t size);
    void *source;
    enum machine machine;
    bool is_fixed; /* not position-independent, so its bias is 0 */
    struct code_segment segments[MOST_CODE_SEGMENTS];
    size_t segment_count;
    uint64_t unwind_index; /* the address of .eh_frame_hdr, or 0 */
};

/*
 * Finds the file's code and unwind tables; the image lasts until the file is closed. Fails for a
 * debug file, which has no code, with an error that names the path.
 */
bool code_image_read_file(struct code_image *image, struct elf_file *file, struct error *error);

/* NULL if the address is not in the bytes of an executable segment. */
const struct code_segment *code_image_code_at(const struct code_image *image, uint64_t address);

/* Copies bytes, if one segment has them all. */
bool code_image_read(const struct code_image *image, uint64_t address, void *into, size_t size);
bool code_image_read_word(const struct code_image *image, uint64_t address, uint32_t *word);

/* Reads a signed 32-bit distance, and adds it to `base`. */
bool code_image_read_relative(const struct code_image *image, uint64_t address, uint64_t base,
                              uint64_t *target);
