#include "archive.h"

#include <string.h>

void archive_define(struct archive *archive, const struct record *record)
{
    const uint64_t *fields = record->fields;
    if (record->kind == RECORD_STRING) {
        id_map_set(&archive->strings, fields[0], builder_string(archive->builder, record->text));
    } else if (record->kind == RECORD_CLOCK) {
        archive->ticks_per_second = fields[0];
        archive->first_tick = fields[1];
        archive->tick_count = fields[2];
    } else if (record->kind < COUNT_OF(archive->definitions)) {
        struct definitions *table = &archive->definitions[record->kind];
        ARRAY_PUSH(table->fields, record->field_count);
        id_map_set(&table->first_field, fields[0], (uint32_t)table->fields.count);
        for (size_t i = 0; i < record->field_count; i++)
            ARRAY_PUSH(table->fields, fields[i]);
    }
}

void archive_free(struct archive *archive)
{
    for (size_t i = 0; i < COUNT_OF(archive->definitions); i++) {
        id_map_free(&archive->definitions[i].first_field);
        ARRAY_FREE(archive->definitions[i].fields);
    }
    ARRAY_EACH (readings, archive->readings)
        ARRAY_FREE(readings->all);
    ARRAY_FREE(archive->readings);
    id_map_free(&archive->strings);
    id_map_free(&archive->track_of_location);
    id_map_free(&archive->code_of_region);
    id_map_free(&archive->stack_of_context);
}

struct definition archive_find(const struct archive *archive, enum record_kind kind, uint64_t id)
{
    const struct definitions *table = &archive->definitions[kind];
    uint32_t first = id_map_get(&table->first_field, id);
    if (first == NO_ID)
        return (struct definition){ 0 };
    return (struct definition){ &table->fields.items[first], table->fields.items[first - 1] };
}

string_id archive_string(const struct archive *archive, uint64_t id)
{
    string_id string = id_map_get(&archive->strings, id);
    return string == NO_ID ? NO_STRING : string;
}

const char *archive_name(const struct archive *archive, enum record_kind kind, uint64_t id)
{
    const uint64_t *fields = archive_find(archive, kind, id).fields;
    string_id name = fields ? archive_string(archive, fields[FIELD_NAME]) : NO_STRING;
    return builder_text(archive->builder, name);
}

uint32_t archive_find_attribute(const struct archive *archive, const char *name)
{
    ARRAY_EACH (entry, archive->definitions[RECORD_ATTRIBUTE].first_field.entries)
        if (strcmp(archive_name(archive, RECORD_ATTRIBUTE, entry->key), name) == 0)
            return (uint32_t)entry->key;
    return NO_ID;
}

bool archive_instant(const struct archive *archive, uint64_t tick, instant *time)
{
    long double ticks = (long double)(int64_t)(tick - archive->first_tick);
    long double nanoseconds =
        ticks * NANOSECONDS_PER_SECOND / (long double)archive->ticks_per_second;
    instant limit = COST_LIMIT / 2;
    if (nanoseconds <= (long double)-limit || nanoseconds >= (long double)limit)
        return false;
    *time = (instant)nanoseconds;
    return true;
}

static struct frame region_frame(struct archive *archive, uint64_t id)
{
    struct function function = { 0 };
    struct frame frame = { 0 };
    const uint64_t *region = archive_find(archive, RECORD_REGION, id).fields;
    if (region) {
        function.name =
            builder_demangle(archive->builder, archive_string(archive, region[FIELD_NAME]));
        frame.file = archive_string(archive, region[REGION_FILE]);
        frame.line = (uint32_t)region[REGION_LINE];
    } else {
        archive->undefined_count++;
    }
    frame.function = builder_function(archive->builder, function);
    return frame;
}

location_id archive_region_code(struct archive *archive, uint64_t region)
{
    location_id code = id_map_get(&archive->code_of_region, region);
    if (code == NO_ID) {
        code = builder_location(archive->builder, region_frame(archive, region));
        id_map_set(&archive->code_of_region, region, code);
    }
    return code;
}

static location_id context_code(struct archive *archive, uint64_t id)
{
    const uint64_t *context = archive_find(archive, RECORD_CONTEXT, id).fields;
    if (!context)
        return archive_region_code(archive, NO_ID);

    struct frame frame = region_frame(archive, context[CONTEXT_REGION]);
    const uint64_t *source = archive_find(archive, RECORD_SOURCE, context[CONTEXT_SOURCE]).fields;
    if (source) {
        frame.file = archive_string(archive, source[SOURCE_FILE]);
        frame.line = (uint32_t)source[SOURCE_LINE];
    }
    return builder_location(archive->builder, frame);
}

stack_id archive_context_stack(struct archive *archive, uint64_t context)
{
    size_t depth_limit = archive->definitions[RECORD_CONTEXT].first_field.entries.count + 1;
    id_list unbuilt = { 0 };
    stack_id stack = NO_ID;
    while (stack == NO_ID && unbuilt.count <= depth_limit) {
        stack = context == NO_ID ? EMPTY_STACK : id_map_get(&archive->stack_of_context, context);
        if (stack == NO_ID) {
            ARRAY_PUSH(unbuilt, (uint32_t)context);
            const uint64_t *fields = archive_find(archive, RECORD_CONTEXT, context).fields;
            context = fields ? fields[CONTEXT_PARENT] : NO_ID;
        }
    }
    while (stack != NO_ID && unbuilt.count > 0) {
        context = unbuilt.items[--unbuilt.count];
        stack = builder_stack(archive->builder, stack, context_code(archive, context));
        id_map_set(&archive->stack_of_context, context, stack);
    }
    ARRAY_FREE(unbuilt);
    return stack;
}
