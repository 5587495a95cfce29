#include "../debug_info.h"

#include "scopes.h"
#include "sections.h"
#include "split_unit.h"

#include <dwarf.h>

struct unit {
    Dwarf_Die entry;
    bool is_skeleton;
    bool is_read; /* the rest is filled in at its first use */
    struct scopes scopes;
    Dwarf_Files *files;
};

struct debug_info {
    const char *path;
    const struct progress *progress;
    string_list *warnings;
    bool has_told_of_damage, has_told_of_split;
    struct debug_sections own, shared;
    ARRAY(struct unit) units;
    range_index unit_ranges; /* libdw's own index needs .debug_aranges, which clang leaves out */
};

static void warn_of_damage(struct debug_info *info, const char *path, const char *cause)
{
    if (!info->has_told_of_damage && !progress_is_cancelled(info->progress))
        string_list_format(info->warnings,
                           "%s: its debug information is damaged (%s), so names or lines are "
                           "missing; copy it again",
                           path, cause);
    info->has_told_of_damage = true;
}

static bool read_sections(struct debug_info *info, struct debug_sections *sections,
                          const struct elf_file *file)
{
    struct error error;
    bool is_read = debug_sections_read(sections, file, info->progress, &error);
    if (!is_read)
        warn_of_damage(info, file->path, error.message);
    return is_read;
}

static void index_units(struct debug_info *info)
{
    Dwarf_CU *current = NULL;
    while (!progress_is_cancelled(info->progress)) {
        struct unit unit = { 0 };
        uint8_t type;
        int status =
            dwarf_get_units(info->own.dwarf, current, &current, NULL, &type, &unit.entry, NULL);
        if (status < 0)
            warn_of_damage(info, info->path, dwarf_errmsg(-1));
        if (status != 0)
            break;
        if (type == DW_UT_partial || type == DW_UT_type)
            continue;

        unit.is_skeleton = type == DW_UT_skeleton;
        if (!unit.entry.cu || dwarf_tag(&unit.entry) == DW_TAG_invalid ||
            !index_entry_ranges(&info->unit_ranges, &unit.entry, (uint32_t)info->units.count))
            warn_of_damage(info, info->path, "a unit has no readable addresses");
        ARRAY_PUSH(info->units, unit);
    }
    range_index_sort(&info->unit_ranges);
}

struct debug_info *debug_info_open(struct elf_file *file, struct elf_file *shared,
                                   const struct progress *progress, string_list *warnings)
{
    struct debug_info *info = NEW(struct debug_info);
    *info = (struct debug_info){ .path = file->path, .progress = progress, .warnings = warnings };
    if (read_sections(info, &info->own, file)) {
        if (shared && read_sections(info, &info->shared, shared))
            dwarf_setalt(info->own.dwarf, info->shared.dwarf);
        index_units(info);
    }
    if (info->unit_ranges.count > 0)
        return info;
    debug_info_close(info);
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    ARRAY_EACH (unit, info->units)
        scopes_free(&unit->scopes);
    ARRAY_FREE(info->units);
    ARRAY_FREE(info->unit_ranges);
    debug_sections_free(&info->own);
    debug_sections_free(&info->shared);
    free(info);
}

static void read_unit(struct debug_info *info, struct unit *unit)
{
    unit->is_read = true;
    if (dwarf_getsrcfiles(&unit->entry, &unit->files, NULL) != 0)
        warn_of_damage(info, info->path, "a table of lines cannot be read");

    Dwarf_Die root = unit->entry;
    struct error error;
    if (unit->is_skeleton && !split_unit_find(&unit->entry, info->path, &root, &error)) {
        if (!info->has_told_of_split)
            string_list_format(
                info->warnings,
                "%s: inlined functions are missing (%s); put its .dwo files beside it", info->path,
                error.message);
        info->has_told_of_split = true;
        return;
    }
    if (!scopes_read(&unit->scopes, &root, info->progress))
        warn_of_damage(info, info->path, "a unit's functions cannot be read");
}

static const char *symbol_of(Dwarf_Die *entry)
{
    static const unsigned names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Dwarf_Attribute attribute;
        if (dwarf_attr_integrate(entry, names[i], &attribute))
            return dwarf_formstring(&attribute);
    }
    return NULL;
}

static struct code_frame line_at(struct unit *unit, uint64_t address)
{
    /* libdw sorts all lines together, so here it could give one of a discarded function. */
    if (address < unit->scopes.discarded_end)
        return (struct code_frame){ 0 };

    Dwarf_Line *line = dwarf_getsrc_die(&unit->entry, address);
    int number;
    if (!line || dwarf_lineno(line, &number) != 0)
        return (struct code_frame){ 0 };
    return (struct code_frame){ .file = dwarf_linesrc(line, NULL, NULL),
                                .line = (uint32_t)MAX(number, 0) };
}

static void describe(struct scope *scope, Dwarf_Files *files)
{
    scope->is_described = true;
    scope->symbol = symbol_of(&scope->entry);

    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    if (dwarf_formudata(dwarf_attr(&scope->entry, DW_AT_call_file, &attribute), &file) == 0)
        scope->call_file = dwarf_filesrc(files, file, NULL, NULL);
    if (dwarf_formudata(dwarf_attr(&scope->entry, DW_AT_call_line, &attribute), &line) == 0)
        scope->call_line = (uint32_t)line;
}

void debug_info_look_up(struct debug_info *info, uint64_t address, code_frame_list *frames)
{
    uint32_t unit_id = range_index_find(&info->unit_ranges, address);
    if (unit_id == NO_ID)
        return;
    struct unit *unit = &info->units.items[unit_id];
    if (!unit->is_read)
        read_unit(info, unit);

    struct code_frame frame = line_at(unit, address);
    scope_id id = range_index_find(&unit->scopes.ranges, address);
    if (id == NO_ID)
        ARRAY_PUSH(*frames, frame);
    while (id != NO_ID) {
        struct scope *scope = &unit->scopes.list.items[id];
        if (!scope->is_described)
            describe(scope, unit->files);
        frame.function = scope->symbol;
        ARRAY_PUSH(*frames, frame);
        frame = (struct code_frame){ .file = scope->call_file, .line = scope->call_line };
        id = scope->host;
    }
}
