/* The functions of .symtab or .dynsym. */
#pragma once

#include "../range_index.h"
#include "symbols/elf_file.h"

struct symbol_table {
    ARRAY(const char *) names; /* they last while the file is open */
    range_index ranges;        /* the ids are those of the names */
};

/* `section_type` is SHT_SYMTAB or SHT_DYNSYM. A damaged section adds a warning. */
struct symbol_table elf_file_symbols(struct elf_file *file, uint32_t section_type,
                                     string_list *warnings);

/* Only what lies within a function's size has its name. NULL otherwise. */
const char *symbol_table_find(const struct symbol_table *table, uint64_t address);
void symbol_table_free(struct symbol_table *table);
