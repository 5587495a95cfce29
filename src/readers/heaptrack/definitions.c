/* A damaged definition still takes its number, so that those after it keep theirs. */
#include "heaptrack.h"

#include "model/names/heaptrack_names.h"

#include <string.h>

enum {
    FIRST_VERSION_WITH_LENGTHS = 3,
    STACKS_AHEAD =
        1024, /* filling a table in long steps spares a mispredicted loop for each site */
};

void heaptrack_define_placeholders(struct heaptrack *reader)
{
    struct frame unknown = { .function =
                                 builder_function(reader->builder, (struct function){ 0 }) };
    ARRAY_PUSH(reader->strings, NO_STRING);
    ARRAY_PUSH(reader->locations, builder_add_location(reader->builder, 0, &unknown, 1));
}

static struct span take_text(struct heaptrack *reader, struct span fields)
{
    if (reader->file_version < FIRST_VERSION_WITH_LENGTHS)
        return span_trim(fields);

    uint64_t length;
    bool has_length = take_hex(&fields, &length);
    struct span text = has_length ? span_skip(fields, 1) : fields;
    if (!has_length || length > text.length || span_trim(span_skip(text, length)).length > 0)
        heaptrack_damaged(reader, "a string that is not as long as it says");
    else
        text.length = length;
    return text;
}

bool heaptrack_read_string(struct heaptrack *reader, struct span fields)
{
    ARRAY_PUSH(reader->strings, builder_string(reader->builder, take_text(reader, fields)));
    return true;
}

bool heaptrack_read_suppression(struct heaptrack *reader, struct span fields)
{
    builder_add_embedded_rule(reader->builder, take_text(reader, fields));
    return true;
}

/* An absent field leaves the string at none. */
static bool take_string(const struct heaptrack *reader, struct span *fields, string_id *string)
{
    uint64_t number = 0;
    if ((fields->length > 0 && !take_hex(fields, &number)) || number >= reader->strings.count)
        return false;
    *string = reader->strings.items[number];
    return true;
}

static bool take_frame(struct heaptrack *reader, struct span *fields, string_id module)
{
    struct frame frame = { 0 };
    string_id symbol;
    uint64_t line = 0;
    if (!take_string(reader, fields, &symbol) || !take_string(reader, fields, &frame.file) ||
        (fields->length > 0 && !take_hex(fields, &line)))
        return false;

    struct function function = { .name = builder_demangle(reader->builder, symbol),
                                 .module = module };
    if (name_is_entry(trace_text(reader->trace, function.name)))
        function.role = FUNCTION_ENTRY;
    frame.function = builder_function(reader->builder, function);
    frame.line = line <= INT32_MAX ? (uint32_t)line : 0;
    ARRAY_PUSH(reader->frames, frame);
    return true;
}

static bool is_operator_new(const struct trace *trace, const struct frame *frame)
{
    return name_is_operator_new(trace_text(trace, trace->functions.items[frame->function].name));
}

static location_id add_location(struct heaptrack *reader, uint64_t address, string_id module)
{
    location_id location =
        builder_add_location(reader->builder, address, reader->frames.items, reader->frames.count);
    builder_map_location(reader->builder, location, heaptrack_module_at(reader, module, address));
    return location;
}

bool heaptrack_read_location(struct heaptrack *reader, struct span fields)
{
    uint64_t address;
    string_id module;
    fields = span_trim(fields);
    reader->frames.count = 0;
    bool is_sound = take_hex(&fields, &address) && take_string(reader, &fields, &module);
    if (is_sound && fields.length > 0 && heaptrack_rejects_names(reader, module))
        fields.length = 0;
    while (is_sound && (reader->frames.count == 0 || fields.length > 0))
        is_sound = take_frame(reader, &fields, module);

    location_id location = reader->locations.items[0];
    if (!is_sound)
        heaptrack_damaged(reader, "a code location with an unreadable or undefined name");
    else if (is_operator_new(reader->trace, reader->frames.items))
        location = NO_ID;
    else
        location = add_location(reader, address, module);
    ARRAY_PUSH(reader->locations, location);
    return true;
}

bool heaptrack_read_stack(struct heaptrack *reader, struct span fields)
{
    uint64_t numbers[2];
    if (!take_all_hex(fields, numbers, 2) || numbers[0] >= reader->locations.count ||
        numbers[1] >= reader->trace->stacks.count) {
        heaptrack_damaged(reader, "a stack with an unreadable or undefined location or parent");
        numbers[0] = numbers[1] = 0;
    }
    heaptrack_add_stack(reader, reader->locations.items[numbers[0]], (stack_id)numbers[1]);
    return true;
}

site_id heaptrack_site(struct heaptrack *reader, stack_id stack)
{
    if (stack >= reader->site_of_stack.count)
        ARRAY_EXTEND(reader->site_of_stack, (size_t)stack + STACKS_AHEAD, NO_ID);
    site_id *site = &reader->site_of_stack.items[stack];
    if (*site != NO_ID)
        return *site;

    *site = builder_add_site(reader->builder, (struct site){ .stack = stack, .type = NO_ID });
    if (stack < reader->calls_new.count && reader->calls_new.items[stack])
        builder_mark_site_of_new(reader->builder, *site);
    return *site;
}

bool heaptrack_read_kind(struct heaptrack *reader, struct span fields)
{
    if (reader->file_version == 0)
        return heaptrack_damaged(reader, "a record that file version 0 does not have");
    if (reader->log.kind_count == HEAP_KIND_LIMIT)
        return error_set(reader->error, "it has more than 2^30 kinds of allocation");

    uint64_t numbers[2];
    if (!take_all_hex(fields, numbers, 2) || numbers[0] > COST_LIMIT) {
        heaptrack_damaged(reader, "an allocation with an unreadable size or stack");
        numbers[0] = numbers[1] = 0;
    } else if (numbers[1] >= reader->trace->stacks.count) {
        heaptrack_damaged(reader, "an allocation with an undefined stack");
        numbers[1] = 0;
    }
    heap_writer_add_kind(&reader->log, heaptrack_site(reader, (stack_id)numbers[1]),
                         (int64_t)numbers[0]);
    return true;
}
