#include "split_unit.h"

#include "base/array.h"
#include "symbols/elf_file.h"

#include <dwarf.h>
#include <libgen.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *text_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(entry, name, &attribute));
}

/* The paths that libdw will open. */
static string_list places_of(const char *name, const char *compiled_in, const char *debug_path)
{
    string_list paths = { 0 };
    char *real_path = realpath(debug_path, NULL);
    const char *beside = dirname(real_path);
    if (*name == '/') {
        string_list_add(&paths, name);
    } else {
        string_list_format(&paths, "%s/%s", beside, name);
        if (compiled_in && *compiled_in == '/')
            string_list_format(&paths, "%s/%s", compiled_in, name);
        else if (compiled_in)
            string_list_format(&paths, "%s/%s/%s", beside, compiled_in, name);
    }
    free(real_path);
    return paths;
}

/* libdw would wait for ever on a FIFO. */
static bool check_places(const string_list *paths, struct error *error)
{
    ARRAY_EACH (path, *paths) {
        if (access(*path, F_OK) != 0)
            continue;
        struct elf_file *file = elf_file_open(*path, error);
        if (!file)
            return false;
        elf_file_close(file);
    }
    return true;
}

/* libdw maps the file, so it gets a copy: a build that rewrites it would end us with SIGBUS. */
static void detach_from_file(Dwarf_Die *split)
{
    size_t size;
    char *mapped = elf_rawfile(dwarf_getelf(dwarf_cu_getdwarf(split->cu)), &size);
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return;
    memcpy(copy, mapped, size);
    if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, mapped) == MAP_FAILED)
        munmap(copy, size);
}

bool split_unit_find(Dwarf_Die *skeleton, const char *debug_path, Dwarf_Die *split,
                     struct error *error)
{
    const char *name = text_attribute(skeleton, DW_AT_dwo_name);
    if (!name)
        name = text_attribute(skeleton, DW_AT_GNU_dwo_name);
    if (!name)
        return error_set(error, "a unit does not name its .dwo file");

    string_list paths = places_of(name, text_attribute(skeleton, DW_AT_comp_dir), debug_path);
    bool is_safe = check_places(&paths, error);
    string_list_free(&paths);
    if (!is_safe)
        return false;

    if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, split, NULL, NULL, NULL) != 0 || !split->cu)
        return error_set(error, "%s is missing or of another build", name);
    detach_from_file(split);
    return true;
}
