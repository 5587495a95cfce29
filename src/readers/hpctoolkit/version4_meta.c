/* meta.db: the title, the metrics and the tree of contexts. */
#include "version4.h"

#include <inttypes.h>

enum section {
    SECTION_GENERAL,
    SECTION_IDENTIFIER_KINDS,
    SECTION_METRICS,
    SECTION_CONTEXTS,
};

enum {
    WORD_SIZE = 8,
    METRIC_SIZE = 0x1c,
    INSTANCE_SIZE = 0x0a,
    ENTRY_POINT_SIZE = 0x20,
    CONTEXT_SIZE = 0x20, /* without the words that follow */
    SCOPE_INCLUSIVE = 2,
    RELATION_NESTED = 0,
    LEXICAL_FUNCTION = 0,
};

enum context_flag {
    HAS_FUNCTION = 1,
    HAS_SOURCE = 2,
    HAS_ADDRESS = 4,
};

/* Sibling contexts that are still to be read. */
struct siblings {
    uint64_t start;
    uint64_t size;
    context_id parent;
};

struct meta {
    struct version4 *reader;
    struct binary *file;
    struct builder *builder;
    struct id_map string_at_offset;
    ARRAY(struct siblings) pending;
};

/* What a context or a function says of its code. Any part may be missing. */
struct code_facts {
    string_id name;
    string_id module;
    uint64_t offset;
    string_id file;
    uint32_t line;
};

/* The string that the pointer at an offset leads to. */
static string_id string_at(struct meta *meta, uint64_t pointer)
{
    uint64_t offset = binary_u64(meta->file, pointer);
    string_id id = offset == 0 ? NO_STRING : id_map_get(&meta->string_at_offset, offset);
    if (id == NO_ID) {
        id = builder_string(meta->builder, binary_string(meta->file, offset));
        id_map_set(&meta->string_at_offset, offset, id);
    }
    return id;
}

/* The path of the module or file that the pointer at an offset leads to. */
static string_id path_at(struct meta *meta, uint64_t pointer)
{
    uint64_t record = binary_u64(meta->file, pointer);
    return record == 0 ? NO_STRING : string_at(meta, record + 0x08);
}

static void read_names(struct meta *meta)
{
    string_id title = string_at(meta, version4_section(meta->reader, SECTION_GENERAL));
    if (title != NO_STRING)
        builder_set_command(meta->builder, string_copy(builder_text(meta->builder, title)));

    uint64_t section = version4_section(meta->reader, SECTION_IDENTIFIER_KINDS);
    uint64_t names = binary_u64(meta->file, section);
    uint8_t count = binary_u8(meta->file, section + 0x08);
    for (uint64_t i = 0; i < count; i++)
        ARRAY_PUSH(meta->reader->identifier_kinds, string_at(meta, names + i * WORD_SIZE));
}

/* Of a metric's several kinds of value, only the inclusive one covers the listed contexts. */
static void read_metric(struct meta *meta, uint64_t metric, uint8_t instance_stride)
{
    struct binary *file = meta->file;
    struct binary_array instances = { binary_u64(file, metric + 0x08),
                                      binary_u16(file, metric + 0x18), instance_stride };
    if (!binary_holds(file, instances, INSTANCE_SIZE))
        return;

    for (uint64_t i = 0; i < instances.count; i++) {
        uint64_t instance = binary_item(instances, i);
        if (binary_u8(file, binary_u64(file, instance) + 0x08) == SCOPE_INCLUSIVE) {
            id_map_set(&meta->reader->quantity_of_value_id, binary_u16(file, instance + 0x08),
                       database_quantity(meta->reader->database, string_at(meta, metric)));
            return;
        }
    }
}

static void read_metrics(struct meta *meta)
{
    uint64_t section = version4_section(meta->reader, SECTION_METRICS);
    struct binary_array metrics = version4_array(meta->reader, section);
    if (binary_holds(meta->file, metrics, METRIC_SIZE))
        for (uint64_t i = 0; i < metrics.count; i++)
            read_metric(meta, binary_item(metrics, i), binary_u8(meta->file, section + 0x0d));
}

static struct code_facts read_function(struct meta *meta, uint64_t function)
{
    struct code_facts facts = { 0 };
    if (function != 0) {
        facts.name = string_at(meta, function);
        facts.module = path_at(meta, function + 0x08);
        facts.offset = binary_u64(meta->file, function + 0x10);
        facts.file = path_at(meta, function + 0x18);
        facts.line = binary_u32(meta->file, function + 0x20);
    }
    return facts;
}

static struct code_facts read_facts(struct meta *meta, uint64_t context)
{
    uint8_t flags = binary_u8(meta->file, context + 0x14);
    uint64_t word = context + CONTEXT_SIZE;
    struct code_facts facts = { 0 };
    if (flags & HAS_FUNCTION) {
        facts = read_function(meta, binary_u64(meta->file, word));
        word += WORD_SIZE;
    }
    if (flags & HAS_SOURCE) {
        facts.file = path_at(meta, word);
        facts.line = binary_u32(meta->file, word + WORD_SIZE);
        word += 2 * (uint64_t)WORD_SIZE;
    }
    if (flags & HAS_ADDRESS) {
        facts.module = path_at(meta, word);
        facts.offset = binary_u64(meta->file, word + WORD_SIZE);
    }
    return facts;
}

static string_id name_of_facts(struct builder *builder, struct code_facts facts)
{
    if (facts.name != NO_STRING)
        return builder_demangle(builder, facts.name);
    if (facts.module == NO_STRING)
        return builder_string(builder, span_of("<unknown function>"));

    const char *module = text_base_name(builder_text(builder, facts.module));
    return builder_take_string(builder, string_format("%s+0x%" PRIx64, module, facts.offset));
}

static context_id add_context(struct meta *meta, uint64_t context, context_id parent)
{
    struct database *database = meta->reader->database;
    struct code_facts facts = read_facts(meta, context);
    if (binary_u8(meta->file, context + 0x15) == RELATION_NESTED &&
        binary_u8(meta->file, context + 0x16) != LEXICAL_FUNCTION)
        return database_add_part(database, parent, facts.file, facts.line);

    struct function function = { .name = name_of_facts(meta->builder, facts),
                                 .module = facts.module };
    struct frame frame = { builder_function(meta->builder, function), facts.file, facts.line };
    return database_add_frame(database, parent, frame);
}

static context_id add_entry_point(struct meta *meta, uint64_t entry_point)
{
    string_id stored = string_at(meta, entry_point + 0x18);
    const char *text = stored ? builder_text(meta->builder, stored) : "unknown entry";
    char *name = string_format(text[0] == '<' ? "%s" : "<%s>", text);
    struct frame frame = database_placeholder(meta->reader->database, name);
    free(name);
    return database_add_frame(meta->reader->database, ROOT_CONTEXT, frame);
}

/* Entry points and contexts start alike, with their children and their id. */
static bool link_context(struct meta *meta, uint64_t record, context_id context,
                         struct error *error)
{
    struct siblings children = { .size = binary_u64(meta->file, record), .parent = context };
    children.start = binary_u64(meta->file, record + 0x08);
    uint32_t id = binary_u32(meta->file, record + 0x10);
    if (!binary_check(meta->file, error))
        return false;
    if (id_map_get(&meta->reader->context_of_id, id) != NO_ID)
        return error_set(error,
                         "it is damaged: context %u at byte %" PRIu64
                         " is reached twice, as in a cycle; run hpcprof again",
                         id, record);

    id_map_set(&meta->reader->context_of_id, id, context);
    ARRAY_PUSH(meta->pending, children);
    return true;
}

static bool read_siblings(struct meta *meta, struct siblings siblings, struct error *error)
{
    for (uint64_t done = 0; done < siblings.size;) {
        uint64_t context = siblings.start + done;
        if (!link_context(meta, context, add_context(meta, context, siblings.parent), error))
            return false;
        done += CONTEXT_SIZE + (uint64_t)WORD_SIZE * binary_u8(meta->file, context + 0x17);
    }
    return progress_check(builder_progress(meta->builder), error);
}

static bool read_tree(struct meta *meta, struct error *error)
{
    struct binary *file = meta->file;
    uint64_t section = version4_section(meta->reader, SECTION_CONTEXTS);
    struct binary_array entry_points = { binary_u64(file, section),
                                         binary_u16(file, section + 0x08),
                                         binary_u8(file, section + 0x0a) };
    if (!binary_holds(file, entry_points, ENTRY_POINT_SIZE))
        return binary_check(file, error);

    id_map_set(&meta->reader->context_of_id, 0, ROOT_CONTEXT);
    for (uint64_t i = 0; i < entry_points.count; i++) {
        uint64_t entry_point = binary_item(entry_points, i);
        if (!link_context(meta, entry_point, add_entry_point(meta, entry_point), error))
            return false;
    }
    while (meta->pending.count > 0)
        if (!read_siblings(meta, meta->pending.items[--meta->pending.count], error))
            return false;
    return binary_check(file, error);
}

bool version4_read_meta(struct version4 *reader, struct error *error)
{
    struct meta meta = { .reader = reader,
                         .file = &reader->file,
                         .builder = reader->database->builder };
    read_names(&meta);
    read_metrics(&meta);
    bool is_read =
        check_metric_count(reader->database->quantities.count, error) && read_tree(&meta, error);
    id_map_free(&meta.string_at_offset);
    ARRAY_FREE(meta.pending);
    return is_read;
}
