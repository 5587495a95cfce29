/* An ELF file as libelf has it. */
#pragma once

#include "symbols/elf_file.h"

#include <gelf.h>

enum {
    ELF_PAGE_SIZE = 4096,
    ELF_CACHED_PAGES = 512,
};

struct elf_page {
    uint64_t offset;
    size_t length; /* 0 until it is read */
    char *bytes;
};

struct elf_handle {
    int descriptor;
    uint64_t size;
    Elf *elf;
    struct elf_page pages[ELF_CACHED_PAGES]; /* each page of the file has one place here */
};

/* "" if it has none. */
const char *elf_section_name(const struct elf_file *file, const GElf_Shdr *header);

/* NULL if the file has no such section, or only its header. */
Elf_Scn *elf_section_named(const struct elf_file *file, const char *name);
