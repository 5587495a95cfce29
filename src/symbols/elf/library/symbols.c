#include "../symbol_table.h"
#include "handle.h"

static bool is_function(const GElf_Sym *symbol)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    return (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol->st_shndx != SHN_UNDEF &&
           symbol->st_size > 0;
}

/* Local symbols come first in the section, so of several aliases a public one is found. */
static bool add_functions(struct symbol_table *table, Elf *elf, Elf_Data *symbols, size_t names)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        if (!is_function(&symbol))
            continue;
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (!name)
            return false;
        if (!*name)
            continue;
        range_index_add(&table->ranges, symbol.st_value, symbol.st_value + symbol.st_size,
                        (uint32_t)table->names.count);
        ARRAY_PUSH(table->names, name);
    }
    return true;
}

struct symbol_table elf_file_symbols(struct elf_file *file, uint32_t section_type,
                                     string_list *warnings)
{
    struct symbol_table table = { 0 };
    Elf *elf = file->handle->elf;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != section_type)
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        if (!symbols || !add_functions(&table, elf, symbols, header.sh_link)) {
            string_list_format(warnings, "%s: its symbol table is damaged (%s); copy it again",
                               file->path, elf_errmsg(-1));
            symbol_table_free(&table);
        }
        break;
    }
    range_index_sort(&table.ranges);
    return table;
}
