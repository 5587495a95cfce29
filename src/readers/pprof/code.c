/* Mappings, functions and locations. Their ids are arbitrary keys, not positions. */
#include "pprof.h"

struct pprof_function {
    string_id name;
    string_id file;
    bool is_dropped;
};

struct code {
    struct pprof *pprof;
    struct frame_filter filter;
    struct id_map mappings;
    ARRAY(struct pprof_function) functions;
    struct id_map function_index;

    /* Of the current location, innermost first. */
    message_list lines;
    ARRAY(struct frame) frames;
};

static bool claim_id(const struct pprof *pprof, struct span message, struct id_map *index,
                     uint64_t id, uint32_t row)
{
    if (id_map_get(index, id) != NO_ID)
        return pprof_fail(pprof, message.start, "an id is defined twice");
    id_map_set(index, id, row);
    return true;
}

static bool read_mapping(struct code *code, struct span message)
{
    uint64_t fields[MAPPING_FIELDS];
    if (!wire_read_record(message, fields, MAPPING_FIELDS))
        return pprof_fail(code->pprof, message.start, "a mapping is malformed");

    struct mapping mapping = {
        .placement = PLACED_BY_OFFSET,
        .addresses = ADDRESS_ANYWHERE,
        .start = fields[MAPPING_START],
        .end = fields[MAPPING_LIMIT],
        .file_offset = fields[MAPPING_OFFSET],
    };
    string_id build_id;
    if (!pprof_string(code->pprof, message, fields[MAPPING_FILE], &mapping.path) ||
        !pprof_string(code->pprof, message, fields[MAPPING_BUILD_ID], &build_id))
        return false;

    struct builder *builder = code->pprof->builder;
    mapping.build_id = take_build_id(builder, span_of(builder_text(builder, build_id)));
    return claim_id(code->pprof, message, &code->mappings, fields[MAPPING_ID],
                    builder_add_mapping(builder, mapping, NULL, 0));
}

static bool read_function(struct code *code, struct span message)
{
    struct pprof *pprof = code->pprof;
    uint64_t fields[FUNCTION_FIELDS];
    if (!wire_read_record(message, fields, FUNCTION_FIELDS))
        return pprof_fail(pprof, message.start, "a function is malformed");

    struct pprof_function function;
    uint64_t name = fields[FUNCTION_NAME] != 0 ? fields[FUNCTION_NAME] : fields[FUNCTION_SYMBOL];
    if (!pprof_string(pprof, message, name, &function.name) ||
        !pprof_string(pprof, message, fields[FUNCTION_FILE], &function.file))
        return false;

    function.name = builder_demangle(pprof->builder, function.name);
    function.is_dropped =
        frame_filter_drops(&code->filter, builder_text(pprof->builder, function.name));
    ARRAY_PUSH(code->functions, function);
    return claim_id(pprof, message, &code->function_index, fields[FUNCTION_ID],
                    (uint32_t)code->functions.count - 1);
}

static void add_frame(struct code *code, struct pprof_function function, string_id module,
                      uint64_t line)
{
    struct function named = { .name = function.name, .module = module };
    ARRAY_PUSH(code->frames,
               (struct frame){ builder_function(code->pprof->builder, named), function.file,
                               line <= UINT32_MAX ? (uint32_t)line : 0 });
}

/* Fills `frames`, and counts those up to the outermost one that is to be dropped. */
static bool read_lines(struct code *code, string_id module, size_t *dropped)
{
    static const struct pprof_function unnamed;
    code->frames.count = *dropped = 0;
    ARRAY_EACH (line, code->lines) {
        uint64_t fields[LINE_FIELDS];
        if (!wire_read_record(*line, fields, LINE_FIELDS))
            return pprof_fail(code->pprof, line->start, "a line is malformed");

        uint32_t row = id_map_get(&code->function_index, fields[LINE_FUNCTION]);
        if (row == NO_ID && fields[LINE_FUNCTION] != 0 && !code->pprof->is_cut_off)
            return pprof_fail(code->pprof, line->start,
                              "it refers to a function that is not in the file");
        struct pprof_function function = row == NO_ID ? unnamed : code->functions.items[row];
        add_frame(code, function, module, fields[LINE_NUMBER]);
        if (function.is_dropped)
            *dropped = code->frames.count;
    }
    if (code->frames.count == 0)
        add_frame(code, unnamed, module, 0);
    return true;
}

static bool split_location(struct code *code, struct span message, uint64_t fields[LOCATION_LINE])
{
    code->lines.count = 0;
    struct wire wire = wire_open(message);
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field.number > LOCATION_LINE)
            continue;
        if (field.type != (field.number == LOCATION_LINE ? WIRE_BYTES : WIRE_VARINT))
            return false;
        if (field.number == LOCATION_LINE)
            ARRAY_PUSH(code->lines, field.bytes);
        else
            fields[field.number] = field.value;
    }
    return wire.fault == WIRE_SOUND;
}

static bool read_location(struct code *code, struct span message)
{
    struct pprof *pprof = code->pprof;
    uint64_t fields[LOCATION_LINE] = { 0 };
    if (!split_location(code, message, fields))
        return pprof_fail(pprof, message.start, "a location is malformed");

    /* As in pprof, a mapping that is not in the file is none. */
    mapping_id id = id_map_get(&code->mappings, fields[LOCATION_MAPPING]);
    struct mapping mapping =
        id == NO_ID ? (struct mapping){ 0 } : *builder_mapping(pprof->builder, id);
    size_t dropped;
    if (!read_lines(code, mapping.path, &dropped))
        return false;

    /* A location that matches as a whole keeps its frames: at a stack's root, it stays. */
    struct pprof_location location = { .id = fields[LOCATION_ID] };
    if (dropped > 0)
        location.dropping = dropped == code->frames.count ? DROP_LOCATION : DROP_CALLEES;
    size_t first = location.dropping == DROP_CALLEES ? dropped : 0;
    location.location =
        builder_add_location(pprof->builder, fields[LOCATION_ADDRESS], code->frames.items + first,
                             code->frames.count - first);
    if (mapping.start <= fields[LOCATION_ADDRESS] && fields[LOCATION_ADDRESS] < mapping.end)
        builder_map_location(pprof->builder, location.location, id);
    ARRAY_PUSH(pprof->locations, location);
    return claim_id(pprof, message, &pprof->location_index, location.id,
                    (uint32_t)pprof->locations.count - 1);
}

static bool read_each(struct code *code, enum profile_field field,
                      bool (*read)(struct code *code, struct span message))
{
    struct pprof *pprof = code->pprof;
    ARRAY_EACH (message, pprof->messages[field])
        if (!progress_check(builder_progress(pprof->builder), pprof->error) ||
            !read(code, *message))
            return false;
    return true;
}

bool pprof_read_code(struct pprof *pprof)
{
    string_id drop;
    string_id keep;
    if (!pprof_string(pprof, pprof->file, pprof->numbers[PROFILE_DROP_FRAMES], &drop) ||
        !pprof_string(pprof, pprof->file, pprof->numbers[PROFILE_KEEP_FRAMES], &keep))
        return false;

    struct code code = { .pprof = pprof,
                         .filter = frame_filter_compile(pprof->builder, drop, keep) };
    bool is_read = read_each(&code, PROFILE_MAPPING, read_mapping) &&
                   read_each(&code, PROFILE_FUNCTION, read_function) &&
                   read_each(&code, PROFILE_LOCATION, read_location);
    if (code.functions.count == 0)
        builder_expect_naming(pprof->builder);
    frame_filter_finish(&code.filter, pprof->builder);
    id_map_free(&code.mappings);
    ARRAY_FREE(code.functions);
    id_map_free(&code.function_index);
    ARRAY_FREE(code.lines);
    ARRAY_FREE(code.frames);
    return is_read;
}
