#include "sections.h"

#include "../../elf/library/handle.h"

#include <zstd.h>

enum {
    COMPRESSED_BY_ZSTD = 2 /* ELFCOMPRESS_ZSTD, which older headers lack */
};

/* What names and lines are made of; each follows ".debug_" or ".zdebug_". */
static const char *const NEEDED[] = { "info",     "abbrev", "addr",        "line",   "line_str",
                                      "rnglists", "str",    "str_offsets", "ranges", NULL };

/* Older versions of libelf cannot do this themselves. */
static bool unpack_zstd(struct debug_sections *sections, Elf_Scn *section, GElf_Shdr *header,
                        size_t size)
{
    Elf_Data *data = elf_getdata(section, NULL);
    void *bytes = malloc(size); /* the size is the file's word, so this may fail */
    ARRAY_PUSH(sections->unpacked, bytes);
    size_t start = gelf_fsize(sections->elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!data || !bytes ||
        ZSTD_decompress(bytes, size, (char *)data->d_buf + start, data->d_size - start) != size)
        return false;

    data->d_buf = bytes;
    data->d_size = size;
    data->d_type = ELF_T_BYTE;
    header->sh_flags &= ~(uint64_t)SHF_COMPRESSED;
    return gelf_update_shdr(section, header);
}

static bool unpack(struct debug_sections *sections, Elf_Scn *section, GElf_Shdr *header)
{
    GElf_Chdr packing;
    if (!(header->sh_flags & SHF_COMPRESSED))
        return true;
    if (!gelf_getchdr(section, &packing))
        return false;
    if (packing.ch_type == COMPRESSED_BY_ZSTD)
        return unpack_zstd(sections, section, header, packing.ch_size);
    return elf_compress(section, 0, 0) >= 0;
}

/* libdw would read on past a last string that has no end. */
static bool is_readable(Elf_Scn *section, struct span kind)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !span_ends_with(kind, "str") || data->d_size == 0)
        return data != NULL;
    return ((const char *)data->d_buf)[data->d_size - 1] == '\0';
}

/*
 * libdw passes over a section without content. So it inflates nothing that we do not need, and
 * does not follow .gnu_debugaltlink, where it would take a file of any kind and any build.
 */
static bool hide(Elf_Scn *section, GElf_Shdr *header)
{
    header->sh_type = SHT_NOBITS;
    return gelf_update_shdr(section, header);
}

static bool prepare(struct debug_sections *sections, Elf_Scn *section, GElf_Shdr *header,
                    struct span name)
{
    bool has_old_packing = span_take_prefix(&name, ".zdebug_");
    if (!has_old_packing && !span_take_prefix(&name, ".debug_"))
        return !span_equals(name, ".gnu_debugaltlink") || hide(section, header);
    if (header->sh_type == SHT_NOBITS || !span_is_listed(name, NEEDED))
        return hide(section, header);

    bool is_unpacked =
        has_old_packing ? elf_compress_gnu(section, 0, 0) >= 0 : unpack(sections, section, header);
    return is_unpacked && is_readable(section, name);
}

bool debug_sections_read(struct debug_sections *sections, const struct elf_file *file,
                         const struct progress *progress, struct error *error)
{
    /* Sections are changed in memory, so this is not the file's own Elf. */
    sections->elf = elf_begin(file->handle->descriptor, ELF_C_READ, NULL);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(sections->elf, section));) {
        GElf_Shdr header;
        if (!progress_check(progress, error))
            return false;
        if (!gelf_getshdr(section, &header))
            return error_set(error, "%s", elf_errmsg(-1));
        const char *name = elf_section_name(file, &header);
        if (!prepare(sections, section, &header, span_of(name)))
            return error_set(error, "%s cannot be read", name);
    }
    sections->dwarf = dwarf_begin_elf(sections->elf, DWARF_C_READ, NULL);
    return sections->dwarf || error_set(error, "%s", dwarf_errmsg(-1));
}

void debug_sections_free(struct debug_sections *sections)
{
    dwarf_end(sections->dwarf);
    elf_end(sections->elf);
    ARRAY_EACH (bytes, sections->unpacked)
        free(*bytes);
    ARRAY_FREE(sections->unpacked);
}
