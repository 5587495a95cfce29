#include "symbols/symbolizer.h"

#include "base/id_table.h"
#include "dwarf/debug_info.h"
#include "elf/symbol_table.h"
#include "model/names/names.h"

#include <elf.h>

struct symbolizer {
    const struct progress *progress;
    struct elf_file *debug_file, *shared_file; /* ours to close; either may be NULL */

    struct debug_info *debug_info;
    const struct elf_file *debug_info_file;

    struct symbol_table symbols;
    enum name_source symbols_source;
    const struct elf_file *symbols_file;

    /* A symbol stays where its file has it, so its address is the key to its readable form. */
    struct id_map demangled_rows;
    string_list demangled; /* NULL for a symbol that is readable as it is */

    code_frame_list frames;
};

static void take_debug_info(struct symbolizer *symbolizer, struct file_finder *finder,
                            struct elf_file *file, string_list *warnings)
{
    if (!file || !file->has_debug_info)
        return;
    elf_file_close(symbolizer->shared_file);
    symbolizer->shared_file = file_finder_shared_file(finder, file, warnings);
    symbolizer->debug_info =
        debug_info_open(file, symbolizer->shared_file, symbolizer->progress, warnings);
    symbolizer->debug_info_file = file;
}

/* The first table that has any function is kept. */
static void take_symbols(struct symbolizer *symbolizer, struct elf_file *file,
                         enum name_source source, string_list *warnings)
{
    if (!file || symbolizer->symbols_file)
        return;
    symbolizer->symbols =
        elf_file_symbols(file, source == NAME_SOURCE_EXPORTS ? SHT_DYNSYM : SHT_SYMTAB, warnings);
    if (symbolizer->symbols.names.count > 0) {
        symbolizer->symbols_source = source;
        symbolizer->symbols_file = file;
    }
}

struct symbolizer *symbolizer_open(struct file_finder *finder, const struct module_identity *module,
                                   const struct progress *progress, string_list *warnings)
{
    struct module_identity same = *module;
    if (same.binary && same.build_id && !text_equals(same.build_id, same.binary->build_id))
        same.binary = NULL;

    struct symbolizer *symbolizer = NEW(struct symbolizer);
    symbolizer->progress = progress;
    take_debug_info(symbolizer, finder, same.binary, warnings);
    if (!symbolizer->debug_info) {
        symbolizer->debug_file = file_finder_debug_file(finder, &same, warnings);
        take_debug_info(symbolizer, finder, symbolizer->debug_file, warnings);
    }
    take_symbols(symbolizer, same.binary, NAME_SOURCE_SYMBOL_TABLE, warnings);
    take_symbols(symbolizer, symbolizer->debug_file, NAME_SOURCE_SYMBOL_TABLE, warnings);
    take_symbols(symbolizer, same.binary, NAME_SOURCE_EXPORTS, warnings);
    return symbolizer;
}

void symbolizer_close(struct symbolizer *symbolizer)
{
    ARRAY_FREE(symbolizer->frames);
    string_list_free(&symbolizer->demangled);
    id_map_free(&symbolizer->demangled_rows);
    symbol_table_free(&symbolizer->symbols);
    debug_info_close(symbolizer->debug_info);
    elf_file_close(symbolizer->shared_file);
    elf_file_close(symbolizer->debug_file);
    free(symbolizer);
}

enum name_source symbolizer_source(const struct symbolizer *symbolizer)
{
    return symbolizer->debug_info ? NAME_SOURCE_DEBUG_INFO : symbolizer->symbols_source;
}

const struct elf_file *symbolizer_file(const struct symbolizer *symbolizer)
{
    return symbolizer->debug_info ? symbolizer->debug_info_file : symbolizer->symbols_file;
}

static const char *readable_name(struct symbolizer *symbolizer, const char *symbol)
{
    uint32_t row = id_map_row(&symbolizer->demangled_rows, (uintptr_t)symbol);
    if (row == symbolizer->demangled.count)
        ARRAY_PUSH(symbolizer->demangled, name_demangle(symbol));
    const char *name = symbolizer->demangled.items[row];
    return name ? name : symbol;
}

static bool has_name(const struct code_frame *frame)
{
    return frame->function && *frame->function;
}

struct code_frames symbolizer_look_up(struct symbolizer *symbolizer, uint64_t address)
{
    code_frame_list *frames = &symbolizer->frames;
    frames->count = 0;
    if (symbolizer->debug_info && !progress_is_cancelled(symbolizer->progress))
        debug_info_look_up(symbolizer->debug_info, address, frames);
    if (frames->count == 0)
        ARRAY_PUSH(*frames, (struct code_frame){ 0 });

    enum name_source source = NAME_SOURCE_DEBUG_INFO;
    struct code_frame *outermost = &ARRAY_LAST(*frames);
    if (!has_name(outermost)) {
        outermost->function = symbol_table_find(&symbolizer->symbols, address);
        source = symbolizer->symbols_source;
    }
    if (!has_name(outermost) || progress_is_cancelled(symbolizer->progress))
        return (struct code_frames){ 0 };

    /* Without dwz's shared file an inlined function may have no name. It merges into its host. */
    size_t count = 0;
    ARRAY_EACH (frame, *frames)
        if (has_name(frame))
            frames->items[count++] =
                (struct code_frame){ readable_name(symbolizer, frame->function), frame->file,
                                     frame->line };
    return (struct code_frames){ frames->items, count, source };
}
