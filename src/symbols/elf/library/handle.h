/* An ELF file as libelf has it. */
#pragma once

#include "symbols/elf_file.h"

#include <gelf.h>

struct elf_handle {
    int descriptor;
    uint64_t size;
    Elf *elf;
    struct span *segment_bytes; /* by segment; libelf owns the bytes */
};

/* "" if it has none. */
const char *elf_section_name(const struct elf_file *file, const GElf_Shdr *header);

/* NULL if the file has no such section, or only its header. */
Elf_Scn *elf_section_named(const struct elf_file *file, const char *name);

/* The caller frees the text. */
char *elf_build_id_text(struct span bytes);
