/* What stands in for the folder `library` in a build without libdw: no file opens. */
#include "links.h"
#include "symbol_table.h"

#ifndef HAVE_LIBDW
bool elf_file_is_supported(struct error *error)
{
    return error_set(error, "this build cannot read programs or debug files; install libdw-dev "
                            "and build again");
}

struct elf_file *elf_file_open(const char *path, struct error *error)
{
    elf_file_is_supported(error);
    error_prepend(error, "%s", path);
    return NULL;
}

void elf_file_close(struct elf_file *file)
{
    (void)file;
}

bool elf_file_read(struct elf_file *file, uint64_t offset, void *into, size_t size)
{
    (void)file, (void)offset, (void)into, (void)size;
    return false;
}

const char *elf_file_debug_link(struct elf_file *file, uint32_t *checksum)
{
    (void)file, (void)checksum;
    return NULL;
}

const char *elf_file_shared_link(struct elf_file *file, char **build_id)
{
    (void)file;
    return *build_id = NULL;
}

bool elf_file_has_checksum(const struct elf_file *file, uint32_t checksum,
                           const struct progress *progress)
{
    (void)file, (void)checksum, (void)progress;
    return false;
}

struct symbol_table elf_file_symbols(struct elf_file *file, uint32_t section_type,
                                     string_list *warnings)
{
    (void)file, (void)section_type, (void)warnings;
    return (struct symbol_table){ 0 };
}
#endif
