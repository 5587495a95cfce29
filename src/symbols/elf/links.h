/* How one ELF file points at another. The texts last while the file is open. */
#pragma once

#include "base/progress.h"
#include "symbols/elf_file.h"

/* From .gnu_debuglink: the debug file's name and its CRC. NULL without one. */
const char *elf_file_debug_link(struct elf_file *file, uint32_t *checksum);

/* From .gnu_debugaltlink: the shared file's path, and its build id, which the caller frees. */
const char *elf_file_shared_link(struct elf_file *file, char **build_id);

/* Whether the whole file has this CRC. */
bool elf_file_has_checksum(const struct elf_file *file, uint32_t checksum,
                           const struct progress *progress);
