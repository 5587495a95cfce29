#include "sanitizer.h"

#include "../program_search.h"
#include "base/span.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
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

static bool names_sanitizer(int file, const ElfW(Shdr) * table, const ElfW(Shdr) * strings)
{
    static const char *const starters[] = { "__asan_init", "__tsan_init", "__msan_init", NULL };
    ElfW(Sym) *symbols = read_section(file, table);
    char *names = read_section(file, strings);
    bool is_found = false;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols && !is_found; i++)
        is_found = ELF64_ST_BIND(symbols[i].st_info) == STB_GLOBAL &&
                   symbols[i].st_name < strings->sh_size &&
                   span_is_listed(span_of(names + symbols[i].st_name), starters);
    free(symbols);
    free(names);
    return is_found;
}

static bool is_sanitized(int file)
{
    ElfW(Ehdr) head;
    if (pread(file, &head, sizeof head, 0) != sizeof head ||
        !span_equals((struct span){ (const char *)head.e_ident, SELFMAG }, ELFMAG))
        return false;
    for (size_t i = 0; i < head.e_shnum; i++) {
        ElfW(Shdr) table, strings;
        if (read_section_header(file, &head, i, &table) && table.sh_type == SHT_DYNSYM)
            return read_section_header(file, &head, table.sh_link, &strings) &&
                   names_sanitizer(file, &table, &strings);
    }
    return false;
}

/* NULL if it is not on the PATH. */
static char *find_program(const char *name)
{
    string_list programs = programs_on_path(name);
    char *first = programs.count > 0 ? string_copy(programs.items[0]) : NULL;
    string_list_free(&programs);
    return first;
}

bool sanitizer_check(const string_list *command, pid_t attached, struct error *error)
{
    char *path = attached ? string_format("/proc/%ld/exe", (long)attached)
                 : span_contains(span_of(command->items[0]), "/") ? string_copy(command->items[0])
                                                                  : find_program(command->items[0]);
    int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(path);
    if (file < 0)
        return true;
    bool is_refused = is_sanitized(file);
    close(file);
    return !is_refused ||
           error_set(error, "the program is built with ASan or a like sanitizer, whose own malloc "
                            "cannot be recorded. Build it without -fsanitize, or pass "
                            "--counters-only");
}
