#include "dynamic_symbols.h"

#include "base/memory.h"
#include "base/span.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LONGEST_TABLE = 256 * 1024 * 1024
};

static bool read_section_header(int file, const ElfW(Ehdr) * head, size_t index, ElfW(Shdr) * out)
{
    return pread(file, out, sizeof *out, (off_t)(head->e_shoff + index * sizeof *out)) ==
               sizeof *out &&
           out->sh_size < LONGEST_TABLE;
}

/* Zeros stand for what cannot be read, and one follows. */
static void *read_section(int file, const ElfW(Shdr) * section)
{
    char *bytes = NEW_ARRAY(char, section->sh_size + 1);
    if (pread(file, bytes, section->sh_size, (off_t)section->sh_offset) < 0)
        bytes[0] = '\0';
    return bytes;
}

static bool table_has(int file, const ElfW(Shdr) * table, const ElfW(Shdr) * strings,
                      const char *const *wanted, enum symbol_scope scope)
{
    ElfW(Sym) *symbols = read_section(file, table);
    char *names = read_section(file, strings);
    bool is_found = false;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols && !is_found; i++)
        is_found = ELF64_ST_BIND(symbols[i].st_info) == STB_GLOBAL &&
                   (scope == ALL_SYMBOLS || symbols[i].st_shndx == SHN_UNDEF) &&
                   symbols[i].st_name < strings->sh_size &&
                   span_starts_with_any(span_of(names + symbols[i].st_name), wanted);
    free(symbols);
    free(names);
    return is_found;
}

static bool file_has(int file, const char *const *wanted, enum symbol_scope scope)
{
    ElfW(Ehdr) head;
    if (pread(file, &head, sizeof head, 0) != sizeof head ||
        !span_equals((struct span){ (const char *)head.e_ident, SELFMAG }, ELFMAG))
        return false;
    for (size_t i = 0; i < head.e_shnum; i++) {
        ElfW(Shdr) table, strings;
        if (read_section_header(file, &head, i, &table) && table.sh_type == SHT_DYNSYM)
            return read_section_header(file, &head, table.sh_link, &strings) &&
                   table_has(file, &table, &strings, wanted, scope);
    }
    return false;
}

bool dynamic_symbols_include(const char *path, const char *const *starts, enum symbol_scope scope)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    bool has_any = file_has(file, starts, scope);
    close(file);
    return has_any;
}
