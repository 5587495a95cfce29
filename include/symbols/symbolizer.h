/* Functions, files and lines for the addresses of one module. */
#pragma once

#include "symbols/file_finder.h"

/* From worst to best. */
enum name_source {
    NAME_SOURCE_NONE,
    NAME_SOURCE_EXPORTS,      /* .dynsym */
    NAME_SOURCE_SYMBOL_TABLE, /* .symtab */
    NAME_SOURCE_DEBUG_INFO,
};

struct code_frame {
    const char *function; /* as heaptrack spells it, so C++ is demangled; never NULL */
    const char *file;     /* NULL if unknown */
    uint32_t line;        /* 0 if unknown */
};

struct code_frames {
    const struct code_frame *items; /* the innermost first; all but the last were inlined */
    size_t count;                   /* 0 when the address has no name */
    enum name_source source;
};

struct symbolizer;

/*
 * Finds and reads the module's debug file, which may take seconds. Never NULL: whatever is wrong
 * with a file adds to `warnings`, now or in a lookup. The module's binary, `progress` and
 * `warnings` must outlive it. A binary with another build id than the module's is not used.
 */
struct symbolizer *symbolizer_open(struct file_finder *finder, const struct module_identity *module,
                                   const struct progress *progress, string_list *warnings);
void symbolizer_close(struct symbolizer *symbolizer);

/* The best source that the module has, and the file that holds it, which is NULL with none. */
enum name_source symbolizer_source(const struct symbolizer *symbolizer);
const struct elf_file *symbolizer_file(const struct symbolizer *symbolizer);

/*
 * The address is the file's own, and lies inside an instruction: a return address less one.
 * The answer and its texts last until the next lookup. Once cancelled, nothing has a name.
 */
struct code_frames symbolizer_look_up(struct symbolizer *symbolizer, uint64_t address);
