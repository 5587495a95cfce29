#include "import.h"

#include <inttypes.h>
#include <string.h>

static string_id intern(const struct scope *scope, struct span text)
{
    return text.length > 0 ? builder_string(scope->import->builder, text) : NO_STRING;
}

/* Symbol servers name a file as git:REPOSITORY:PATH:REVISION or cargo:REGISTRY:CRATE:PATH. */
static string_id intern_file(const struct scope *scope, struct span file)
{
    struct span parts[4] = { file };
    for (size_t i = 0; i < COUNT_OF(parts) - 1; i++)
        if (!span_split(parts[i], ':', &parts[i], &parts[i + 1]))
            return intern(scope, file);
    if (span_equals(parts[0], "git") || span_equals(parts[0], "hg") || span_equals(parts[0], "s3"))
        return intern(scope, parts[2]);
    if (!span_equals(parts[0], "cargo"))
        return intern(scope, file);

    char *path = string_format("%.*s/%.*s", (int)parts[2].length, parts[2].start,
                               (int)parts[3].length, parts[3].start);
    return builder_take_string(scope->import->builder, path);
}

static struct frame make_frame(const struct scope *scope, struct named_frame named)
{
    struct builder *builder = scope->import->builder;
    struct function function = {
        .name = builder_demangle(builder, intern(scope, named.name)),
        .module = intern(scope, named.module),
    };
    return (struct frame){ .function = builder_function(builder, function),
                           .file = intern_file(scope, named.file),
                           .line = named.line };
}

static location_id add_named(const struct scope *scope, struct named_frame named)
{
    return builder_location(scope->import->builder, make_frame(scope, named));
}

static struct span library_name(const struct scope *scope, const struct library *library)
{
    text_id name = library->name != NO_STRING         ? library->name
                   : library->debug_name != NO_STRING ? library->debug_name
                                                      : library->debug_id;
    return span_of(text_base_name(profile_text(scope->import->profile, name)));
}

static location_id add_from_symbols(const struct scope *scope, const struct library *library,
                                    uint64_t address)
{
    named_frames found = { 0 };
    if (scope->import->symbols)
        symbols_find(scope->import->symbols, library, address, &found);
    if (found.count == 0)
        return NO_ID;

    struct frame *frames = NEW_ARRAY(struct frame, found.count);
    for (size_t i = 0; i < found.count; i++) {
        found.items[i].module = library_name(scope, library);
        frames[i] = make_frame(scope, found.items[i]);
    }
    location_id location =
        builder_add_location(scope->import->builder, address, frames, found.count);
    free(frames);
    ARRAY_FREE(found);
    return location;
}

/* A library and an address relative to it name the same code in every process. */
static location_id add_address(const struct scope *scope, const struct library *library,
                               uint64_t address)
{
    location_id location = add_from_symbols(scope, library, address);
    if (location != NO_ID)
        return location;

    struct span module = library_name(scope, library);
    char *name = string_format("%s+0x%" PRIx64, module.start, address);
    location = add_named(scope, (struct named_frame){ .name = span_of(name), .module = module });
    free(name);
    return location;
}

static bool is_address(struct span name)
{
    return span_starts_with(name, "0x") && name.length > 2 &&
           strspn(name.start + 2, "0123456789abcdefABCDEF") == name.length - 2;
}

static struct span string_at(const struct scope *scope, uint32_t index)
{
    text_id text = index != NO_ID ? scope->strings->items[index] : NO_STRING;
    return span_of(profile_text(scope->import->profile, text));
}

static uint32_t line_at(const struct column *lines, uint32_t row, uint32_t otherwise)
{
    uint32_t line = column_index(lines, row);
    return line < BAD_INDEX ? line : otherwise;
}

/* Gecko profiles */

static int compare_with_range(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct library *library = item;
    return address < library->start ? -1 : address >= library->end;
}

static location_id add_gecko_frame(const struct scope *scope, uint32_t frame)
{
    uint32_t index = column_index(&scope->code->frames.location, frame);
    if (index >= scope->strings->count)
        return NO_ID;

    struct span text = string_at(scope, index);
    const library_list *libraries = scope->libraries;
    if (is_address(text) && libraries->count > 0) {
        uint64_t address = strtoull(text.start, NULL, 16);
        const struct library *library = bsearch(&address, libraries->items, libraries->count,
                                                sizeof *library, compare_with_range);
        if (library)
            return add_address(scope, library, address - library->start + library->offset);
    }

    struct named_frame named = gecko_location_split(text);
    named.line = line_at(&scope->code->frames.line, frame, named.line);
    if (named.name.length > 0 || named.file.length == 0)
        return add_named(scope, named);

    char *name = string_format("(root scope) %.*s", (int)named.file.length, named.file.start);
    named.name = span_of(name);
    location_id location = add_named(scope, named);
    free(name);
    return location;
}

/* Processed profiles */

/* An index that a frame can do without; NO_ID, for a row or as the result, means none. */
static uint32_t follow(const struct scope *scope, const struct column *column, uint32_t row,
                       size_t row_count)
{
    uint32_t index = column_index(column, row);
    if (index < row_count)
        return index;
    scope->import->loose_references += index != NO_ID;
    return NO_ID;
}

static struct span follow_to_string(const struct scope *scope, const struct column *column,
                                    uint32_t row)
{
    return string_at(scope, follow(scope, column, row, scope->strings->count));
}

static struct span file_of(const struct scope *scope, uint32_t function)
{
    const struct function_table *functions = &scope->code->functions;
    const struct column *files = &scope->process->shared.source_files;
    uint32_t source = follow(scope, &functions->source, function, files->count);
    return source != NO_ID ? follow_to_string(scope, files, source)
                           : follow_to_string(scope, &functions->file, function);
}

static const struct library *library_of(const struct scope *scope, uint32_t frame,
                                        uint32_t resource)
{
    size_t count = scope->libraries->count;
    uint32_t index = follow(scope, &scope->code->frames.library, frame, count);
    if (index == NO_ID)
        index = follow(scope, &scope->code->resources.library, resource, count);
    return index != NO_ID ? &scope->libraries->items[index] : NULL;
}

static location_id add_processed_frame(const struct scope *scope, uint32_t frame)
{
    const struct code *code = scope->code;
    uint32_t function = column_index(&code->frames.function, frame);
    uint32_t name = column_index(&code->functions.name, function);
    if (name >= scope->strings->count)
        return NO_ID;

    struct named_frame named = {
        .name = string_at(scope, name),
        .file = file_of(scope, function),
        .line = line_at(&code->frames.line, frame, line_at(&code->functions.line, function, 0)),
    };
    uint32_t resource =
        follow(scope, &code->functions.resource, function, code->resources.name.count);
    const struct library *library = library_of(scope, frame, resource);
    cell address = column_get(&code->frames.address, frame);
    if (library && is_address(named.name) && address >= 0 && address < 0x1p64L)
        return add_address(scope, library, (uint64_t)address);

    /* Scripts have no library, and it is their file that tells equal names apart. */
    if (library)
        named.module = library_name(scope, library);
    else if (named.file.length > 0)
        named.module = named.file;
    else
        named.module = follow_to_string(scope, &code->resources.name, resource);
    return add_named(scope, named);
}

location_id scope_add_location(const struct scope *scope, uint32_t frame)
{
    return scope->import->profile->is_gecko ? add_gecko_frame(scope, frame)
                                            : add_processed_frame(scope, frame);
}
