/*
 * A program, library or debug file. It is read and never mapped, so it may shrink while open.
 * Addresses are the file's own: a process's, less the module's bias. One thread uses it at a time.
 */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/span.h"

/* A PT_LOAD entry. */
struct elf_segment {
    uint64_t address;
    uint64_t memory_size;
    uint64_t offset;
    uint64_t file_size;
    bool is_executable;
};

struct elf_file {
    char *path;
    char *build_id; /* lower-case hexadecimal; NULL without one */
    bool is_64_bit;
    bool is_little_endian;
    uint16_t type;    /* ET_EXEC or ET_DYN, of <elf.h>; a file made by dwz is ET_REL */
    uint16_t machine; /* such as EM_X86_64 */
    ARRAY(struct elf_segment) segments;
    uint64_t unwind_table_address; /* of PT_GNU_EH_FRAME; 0 without one */
    bool has_code;                 /* a debug file keeps the segments, but not their bytes */
    bool has_debug_info;
    bool has_symbol_table; /* .symtab, which `strip` removes */

    struct elf_handle *handle; /* private */
};

/* False in a build without libdw, where no file opens. The error then names the package. */
bool elf_file_is_supported(struct error *error);

/* Opens only a regular file that is whole. Otherwise NULL, with an error that names the path. */
struct elf_file *elf_file_open(const char *path, struct error *error);

/* Takes NULL too. */
void elf_file_close(struct elf_file *file);

/* For small pieces, which come from a cache of fixed size. False if they can no longer be read. */
bool elf_file_read(struct elf_file *file, uint64_t offset, void *into, size_t size);
