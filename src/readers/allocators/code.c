/* From addresses to stacks, through the memory map and jeprof's names. */
#include "../words.h"
#include "dump.h"
#include "io/memory_map.h"
#include "model/names/runtime.h"
#include "model/recording_mark.h"

#include <string.h>
#include <sys/stat.h>

bool dump_read_region(struct dump *dump, struct span line)
{
    struct mapped_range range;
    if (!mapped_range_parse(line, &range))
        return false;
    if (!range.is_code || range.path.length == 0 || range.start >= range.end)
        return true;

    struct mapping mapping = {
        .path = builder_string(dump->builder, range.path),
        .placement = PLACED_BY_OFFSET,
        .start = range.start,
        .end = range.end,
        .file_offset = range.file_offset,
        .may_hold_allocator = true,
        .sighting = { .inode = range.inode, .was_deleted = range.was_deleted },
    };
    ARRAY_PUSH(dump->regions, (struct region){ mapping, NO_ID });
    return true;
}

bool dump_read_recorder_line(struct dump *dump, struct span line)
{
    if (span_take_prefix(&line, RECORDING_TIME)) {
        struct heap_moment moment = builder_recording(dump->builder)->moment;
        if (word_to_number(line, &moment.time) && moment.time > 0 && moment.time <= COST_LIMIT)
            builder_set_moment(dump->builder, moment);
        return true;
    }
    if (!span_take_prefix(&line, RECORDING_BUILD))
        return false;

    string_id id = take_build_id(dump->builder, take_first_word(&line));
    if (id != NO_STRING)
        id_map_set(&dump->build_of_path, builder_string(dump->builder, span_trim(line)), id);
    return true;
}

bool dump_read_symbol(struct dump *dump, struct span line)
{
    uint64_t address;
    if (!dump_parse_address(take_first_word(&line), &address))
        return false;
    id_map_set(&dump->symbol_of_address, address, builder_string(dump->builder, span_trim(line)));
    return true;
}

/* What a return address turned out to be. */
struct place {
    location_id location;  /* NO_ID if all of it is the allocator's */
    bool enters_allocator; /* by name, so what it calls is the allocator's too */
};

struct code {
    struct dump *dump;
    int64_t written_at;
    struct id_map place_of_address;
    ARRAY(struct place) places;
    ARRAY(struct frame) frames; /* of the address at hand */
};

static int compare_regions(const void *left, const void *right)
{
    return COMPARE(((const struct region *)left)->mapping.start,
                   ((const struct region *)right)->mapping.start);
}

static int compare_with_region(const void *address, const void *region)
{
    const struct mapping *mapping = &((const struct region *)region)->mapping;
    return (*(const uint64_t *)address >= mapping->end) -
           (*(const uint64_t *)address < mapping->start);
}

static struct region *region_at(const struct dump *dump, uint64_t address)
{
    return dump->regions.count == 0 ? NULL
                                    : bsearch(&address, dump->regions.items, dump->regions.count,
                                              sizeof *dump->regions.items, compare_with_region);
}

/* Takes the innermost of the functions that jeprof joins by `--`, less its `<address>`. */
static struct span take_last_function(struct span *text)
{
    struct span name = *text;
    text->length = 0;
    for (size_t end = name.length; end >= 2 && text->length == 0; end--) {
        struct span before = { name.start, end };
        if (end < name.length && span_take_suffix(&before, "--") && before.length > 0 &&
            !span_ends_with(before, "operator")) {
            *text = before;
            name = span_skip(name, end);
        }
    }

    enum {
        ADDRESS_DIGITS = 16
    };
    uint64_t address;
    struct span ending = span_skip(name, name.length - MIN(name.length, ADDRESS_DIGITS + 2));
    if (span_take_prefix(&ending, "<") && span_take_suffix(&ending, ">") &&
        ending.length == ADDRESS_DIGITS && word_to_unsigned(ending, 16, &address))
        name.length -= ADDRESS_DIGITS + 2;
    return span_equals(name, "??") || span_starts_with(name, "0x") ? (struct span){ 0 } : name;
}

/* Fills `frames` with those outside the allocator, and tells whether there were others. */
static bool name_frames(struct code *code, uint64_t address, string_id module)
{
    /* jeprof lists a stack's first address as it is, and the others less one. */
    struct builder *builder = code->dump->builder;
    string_id symbol = id_map_get(&code->dump->symbol_of_address, address - 1);
    if (symbol == NO_ID)
        symbol = id_map_get(&code->dump->symbol_of_address, address);
    code->frames.count = 0;
    if (symbol == NO_ID) {
        function_id nameless = builder_function(builder, (struct function){ .module = module });
        ARRAY_PUSH(code->frames, (struct frame){ .function = nameless });
        return false;
    }

    char *names = string_copy(builder_text(builder, symbol));
    bool enters_allocator = false;
    struct span rest = span_of(names);
    do {
        struct function function = { .module = module };
        function.name =
            builder_demangle(builder, builder_string(builder, take_last_function(&rest)));
        if (name_enters_allocator(builder_text(builder, function.name))) {
            enters_allocator = true;
            code->frames.count = 0;
        } else {
            ARRAY_PUSH(code->frames,
                       (struct frame){ .function = builder_function(builder, function) });
        }
    } while (rest.length > 0);
    free(names);
    return enters_allocator;
}

static struct place new_place(struct code *code, uint64_t return_address)
{
    static const char *const libraries[] = { "libjemalloc", "libtcmalloc", NULL };
    struct builder *builder = code->dump->builder;
    uint64_t address = return_address - (return_address > 0);
    struct region *region = region_at(code->dump, address);
    string_id module = region ? region->mapping.path : NO_STRING;

    struct place place = { .location = NO_ID };
    if (span_starts_with_any(span_of(text_base_name(builder_text(builder, module))), libraries))
        return place;
    place.enters_allocator = name_frames(code, return_address, module);
    if (code->frames.count == 0)
        return place;

    code->dump->stray_count += !region && code->dump->symbol_of_address.entries.count == 0;
    place.location = builder_add_location(builder, address, code->frames.items, code->frames.count);
    if (region && region->id == NO_ID) {
        string_id build = id_map_get(&code->dump->build_of_path, region->mapping.path);
        region->mapping.build_id = build == NO_ID ? NO_STRING : build;
        region->mapping.sighting.time = code->written_at;
        region->id = builder_add_mapping(builder, region->mapping, NULL, 0);
    }
    builder_map_location(builder, place.location, region ? region->id : NO_ID);
    return place;
}

static struct place place_at(struct code *code, uint64_t address)
{
    uint32_t row = id_map_row(&code->place_of_address, address);
    if (row == code->places.count)
        ARRAY_PUSH(code->places, new_place(code, address));
    return code->places.items[row];
}

/* From the outermost frame to where the allocator is entered. Its library may start threads too. */
static stack_id stack_of_addresses(struct code *code, struct run run)
{
    stack_id stack = EMPTY_STACK;
    while (run.count > 0) {
        struct place place = place_at(code, code->dump->addresses.items[run.first + --run.count]);
        if (place.location != NO_ID)
            stack = builder_stack(code->dump->builder, stack, place.location);
        if (place.enters_allocator)
            break;
    }
    return stack;
}

static stack_id stack_of_named(const struct dump *dump, struct run run)
{
    stack_id stack = EMPTY_STACK;
    while (run.count > 0)
        stack = builder_stack(dump->builder, stack, dump->named.items[run.first + --run.count]);
    return stack;
}

static int64_t time_of_writing(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode)
               ? sighting_time(status.st_mtim)
               : INT64_MAX;
}

stack_id *dump_add_stacks(struct dump *dump)
{
    ARRAY_SORT(dump->regions, compare_regions);
    struct code code = { .dump = dump,
                         .written_at = time_of_writing(builder_recording(dump->builder)->path) };
    stack_id *stacks = NEW_ARRAY(stack_id, dump->rows.count);
    for (size_t i = 0; i < dump->rows.count; i++) {
        const struct row *row = &dump->rows.items[i];
        stacks[i] = row->named.count > 0 ? stack_of_named(dump, row->named)
                                         : stack_of_addresses(&code, row->addresses);
    }
    id_map_free(&code.place_of_address);
    ARRAY_FREE(code.places);
    ARRAY_FREE(code.frames);
    return stacks;
}
