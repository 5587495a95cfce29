/* Where the two layouts keep what struct profile holds. */
#include "parser.h"

enum {
    PART_LIMIT = 200 * 1000
};

static bool admit_part(struct parser *parser)
{
    if (++parser->part_count > PART_LIMIT)
        json_fail(parser->json, "it has more than the limit of %d processes, threads and counters",
                  PART_LIMIT);
    return !json_has_stopped(parser->json);
}

/* Code */

static void parse_stack_table(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "frame", offsetof(struct stack_table, frame), .parse = parse_column },
        { "prefix", offsetof(struct stack_table, parent), .parse = parse_column },
        { "prefixOffset", offsetof(struct stack_table, parent_offset), .parse = parse_column },
        { 0 },
    };
    struct stack_table *stacks = target;
    parse_table(parser, fields, stacks);
    if (MAX(stacks->parent.count, stacks->parent_offset.count) < stacks->frame.count)
        json_fail(parser->json, "some stacks have no prefix; record the file again");
}

static const struct field frame_fields[] = {
    { "func", offsetof(struct frame_table, function), .parse = parse_column },
    { "location", offsetof(struct frame_table, location), .parse = parse_column },
    { "line", offsetof(struct frame_table, line), .parse = parse_column },
    { "address", offsetof(struct frame_table, address), .parse = parse_column },
    { "lib", offsetof(struct frame_table, library), .parse = parse_column },
    { 0 },
};

static const struct field function_fields[] = {
    { "name", offsetof(struct function_table, name), .parse = parse_column },
    { "resource", offsetof(struct function_table, resource), .parse = parse_column },
    { "fileName", offsetof(struct function_table, file), .parse = parse_column },
    { "source", offsetof(struct function_table, source), .parse = parse_column },
    { "lineNumber", offsetof(struct function_table, line), .parse = parse_column },
    { 0 },
};

static const struct field resource_fields[] = {
    { "name", offsetof(struct resource_table, name), .parse = parse_column },
    { "lib", offsetof(struct resource_table, library), .parse = parse_column },
    { 0 },
};

static const struct field source_fields[] = { { "filename", 0, .parse = parse_column }, { 0 } };

/* Gecko's is an array. Some processed profiles have the viewer's own object, array and all. */
static void parse_string_table(struct parser *parser, void *strings)
{
    static const struct field fields[] = { { "_array", 0, .parse = parse_texts }, { 0 } };
    if (json_peek(parser->json) == JSON_OBJECT)
        parse_object(parser, fields, strings);
    else
        parse_texts(parser, strings);
}

static const struct field code_fields[] = {
    { "stackTable", offsetof(struct code, stacks), .parse = parse_stack_table },
    { "frameTable", offsetof(struct code, frames), .columns = frame_fields },
    { "funcTable", offsetof(struct code, functions), .columns = function_fields },
    { "resourceTable", offsetof(struct code, resources), .columns = resource_fields },
    { "sources", offsetof(struct code, source_files), .columns = source_fields },
    { "stringArray", offsetof(struct code, strings), .parse = parse_texts },
    { "stringTable", offsetof(struct code, strings), .parse = parse_string_table },
    { 0 },
};

static void parse_library(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "name", offsetof(struct library, name), .parse = parse_text },
        { "debugName", offsetof(struct library, debug_name), .parse = parse_text },
        { "breakpadId", offsetof(struct library, debug_id), .parse = parse_text },
        { "start", offsetof(struct library, start), .parse = parse_address },
        { "end", offsetof(struct library, end), .parse = parse_address },
        { "offset", offsetof(struct library, offset), .parse = parse_address },
        { 0 },
    };
    library_list *libraries = target;
    struct library library = { 0 };
    parse_object(parser, fields, &library);
    ARRAY_PUSH(*libraries, library);
}

static void parse_library_array(struct parser *parser, void *libraries)
{
    parse_array(parser, parse_library, libraries);
}

static void parse_libraries(struct parser *parser, void *libraries)
{
    parse_nested(parser, parse_library_array, libraries);
}

/* Threads */

static void parse_samples(struct parser *parser, void *rows)
{
    if (json_peek(parser->json) == JSON_ARRAY)
        json_fail(parser->json, "its samples are a list, as in Gecko profiles before version 3; "
                                "open it at profiler.firefox.com and download it again");
    parse_rows(parser, rows);
}

static void parse_thread_member(struct parser *parser, struct span key, void *target)
{
    static const struct field fields[] = {
        { "name", offsetof(struct thread, name), .parse = parse_text },
        { "processName", offsetof(struct thread, process_name), .parse = parse_text },
        { "pid", offsetof(struct thread, pid), .parse = parse_text },
        { "tid", offsetof(struct thread, tid), .parse = parse_text },
        { "isMainThread", offsetof(struct thread, is_main), .parse = parse_flag },
        { "samples", offsetof(struct thread, samples), .parse = parse_samples },
        { "jsAllocations", offsetof(struct thread, js_allocations), .parse = parse_rows },
        { "nativeAllocations", offsetof(struct thread, native_allocations), .parse = parse_rows },
        { "markers", 0, .parse = parse_markers },
        { "libs", offsetof(struct thread, libraries), .parse = parse_libraries },
        { 0 },
    };
    struct thread *thread = target;
    if (field_find(code_fields, key))
        parse_field(parser, code_fields, key, &thread->code);
    else
        parse_field(parser, fields, key, thread);
}

static void parse_child(struct parser *parser, void *target)
{
    parse_nested(parser, parse_process, target);
}

static void parse_thread(struct parser *parser, void *target)
{
    struct process *process = target;
    if (json_peek(parser->json) == JSON_STRING) {
        parse_child(parser, NULL);
    } else if (admit_part(parser)) {
        ARRAY_PUSH(process->threads, (struct thread){ 0 });
        parse_members(parser, parse_thread_member, &ARRAY_LAST(process->threads));
    }
}

/* Counters */

static void parse_sample_group(struct parser *parser, void *target)
{
    static const struct field fields[] = { { "samples", 0, .parse = parse_rows }, { 0 } };
    const struct rows *readings = target;
    if (readings->count == 0)
        parse_object(parser, fields, target);
    else
        json_skip(parser->json);
}

static void parse_sample_groups(struct parser *parser, void *readings)
{
    if (json_peek(parser->json) == JSON_ARRAY)
        parse_array(parser, parse_sample_group, readings);
    else
        parse_sample_group(parser, readings);
}

static const struct field display_fields[] = {
    { "graphType", offsetof(struct profile_counter, graph_type), .parse = parse_text },
    { "unit", offsetof(struct profile_counter, unit), .parse = parse_text },
    { 0 },
};

static void parse_counter(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "name", offsetof(struct profile_counter, name), .parse = parse_text },
        { "category", offsetof(struct profile_counter, category), .parse = parse_text },
        { "pid", offsetof(struct profile_counter, pid), .parse = parse_text },
        { "display", 0, .members = display_fields },
        { "samples", offsetof(struct profile_counter, readings), .parse = parse_rows },
        { "sampleGroups", offsetof(struct profile_counter, readings),
          .parse = parse_sample_groups },
        { "sample_groups", offsetof(struct profile_counter, readings),
          .parse = parse_sample_groups },
        { 0 },
    };
    struct process *process = target;
    if (admit_part(parser)) {
        ARRAY_PUSH(process->counters, (struct profile_counter){ 0 });
        parse_object(parser, fields, &ARRAY_LAST(process->counters));
    }
}

/* Processes */

static const struct field unit_fields[] = {
    { "time", offsetof(struct process, time_unit), .parse = parse_text },
    { "threadCPUDelta", offsetof(struct process, cpu_unit), .parse = parse_text },
    { 0 },
};

static const struct field meta_fields[] = {
    { "version", offsetof(struct process, gecko_version), .parse = parse_real },
    { "preprocessedProfileVersion", offsetof(struct process, processed_version),
      .parse = parse_real },
    { "startTime", offsetof(struct process, start_time), .parse = parse_real },
    { "product", offsetof(struct process, product), .parse = parse_text },
    { "sampleUnits", 0, .members = unit_fields },
    { 0 },
};

static value_parser parse_wrapped;

static void parse_process_members(struct parser *parser, void *process)
{
    static const struct field fields[] = {
        { "meta", 0, .members = meta_fields },
        { "libs", offsetof(struct process, libraries), .parse = parse_libraries },
        { "shared", offsetof(struct process, shared), .members = code_fields },
        { "threads", 0, .each = parse_thread },
        { "counters", 0, .each = parse_counter },
        { "processes", 0, .each = parse_child },
        { "profile", 0, .parse = parse_wrapped },
        { 0 },
    };
    parse_object(parser, fields, process);
}

/* The wrapper of DevTools has no other key in common with a profile. */
static void parse_wrapped(struct parser *parser, void *process)
{
    parse_nested(parser, parse_process_members, process);
}

void parse_process(struct parser *parser, void *target)
{
    (void)target;
    struct process *process = NEW(struct process);
    ARRAY_PUSH(parser->profile->processes, process);
    if (admit_part(parser))
        parse_process_members(parser, process);
}
