/* A file's debug sections, read into memory and handed to libdw. */
#pragma once

#include "base/progress.h"
#include "symbols/elf_file.h"

#include <elfutils/libdw.h>

struct debug_sections {
    Dwarf *dwarf;
    Elf *elf;
    ARRAY(void *) unpacked;
};

/* Free them after a failure too. The error does not name the file. */
bool debug_sections_read(struct debug_sections *sections, const struct elf_file *file,
                         const struct progress *progress, struct error *error);
void debug_sections_free(struct debug_sections *sections);
