#include "layout.h"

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
        { "frame", parse_column, offsetof(struct stack_table, frame) },
        { "prefix", parse_column, offsetof(struct stack_table, parent) },
        { "prefixOffset", parse_column, offsetof(struct stack_table, parent_offset) },
        { 0 },
    };
    struct stack_table *stacks = target;
    parse_table(parser, fields, stacks);
    if (MAX(stacks->parent.count, stacks->parent_offset.count) < stacks->frame.count)
        json_fail(parser->json, "some stacks have no prefix; record the file again");
}

static void parse_frame_table(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "func", parse_column, offsetof(struct frame_table, function) },
        { "location", parse_column, offsetof(struct frame_table, location) },
        { "line", parse_column, offsetof(struct frame_table, line) },
        { "address", parse_column, offsetof(struct frame_table, address) },
        { "lib", parse_column, offsetof(struct frame_table, library) },
        { 0 },
    };
    parse_table(parser, fields, target);
}

static void parse_function_table(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "name", parse_column, offsetof(struct function_table, name) },
        { "resource", parse_column, offsetof(struct function_table, resource) },
        { "fileName", parse_column, offsetof(struct function_table, file) },
        { "source", parse_column, offsetof(struct function_table, source) },
        { "lineNumber", parse_column, offsetof(struct function_table, line) },
        { 0 },
    };
    parse_table(parser, fields, target);
}

static void parse_resource_table(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "name", parse_column, offsetof(struct resource_table, name) },
        { "lib", parse_column, offsetof(struct resource_table, library) },
        { 0 },
    };
    parse_table(parser, fields, target);
}

static void parse_sources(struct parser *parser, void *files)
{
    static const struct field fields[] = { { "filename", parse_column, 0 }, { 0 } };
    parse_table(parser, fields, files);
}

/* Gecko's is an array. Some processed profiles have the viewer's own object, array and all. */
static void parse_string_table(struct parser *parser, void *strings)
{
    static const struct field fields[] = { { "_array", parse_texts, 0 }, { 0 } };
    if (json_peek(parser->json) == JSON_OBJECT)
        parse_object(parser, fields, strings);
    else
        parse_texts(parser, strings);
}

static const struct field code_fields[] = {
    { "stackTable", parse_stack_table, offsetof(struct code, stacks) },
    { "frameTable", parse_frame_table, offsetof(struct code, frames) },
    { "funcTable", parse_function_table, offsetof(struct code, functions) },
    { "resourceTable", parse_resource_table, offsetof(struct code, resources) },
    { "sources", parse_sources, offsetof(struct code, source_files) },
    { "stringArray", parse_texts, offsetof(struct code, strings) },
    { "stringTable", parse_string_table, offsetof(struct code, strings) },
    { 0 },
};

static void parse_shared(struct parser *parser, void *code)
{
    parse_object(parser, code_fields, code);
}

static void parse_library(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "name", parse_text, offsetof(struct library, name) },
        { "debugName", parse_text, offsetof(struct library, debug_name) },
        { "breakpadId", parse_text, offsetof(struct library, debug_id) },
        { "start", parse_address, offsetof(struct library, start) },
        { "end", parse_address, offsetof(struct library, end) },
        { "offset", parse_address, offsetof(struct library, offset) },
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
        { "name", parse_text, offsetof(struct thread, name) },
        { "processName", parse_text, offsetof(struct thread, process_name) },
        { "pid", parse_text, offsetof(struct thread, pid) },
        { "tid", parse_text, offsetof(struct thread, tid) },
        { "isMainThread", parse_flag, offsetof(struct thread, is_main) },
        { "samples", parse_samples, offsetof(struct thread, samples) },
        { "jsAllocations", parse_rows, offsetof(struct thread, js_allocations) },
        { "nativeAllocations", parse_rows, offsetof(struct thread, native_allocations) },
        { "markers", parse_markers, 0 },
        { "libs", parse_libraries, offsetof(struct thread, libraries) },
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

static void parse_threads(struct parser *parser, void *process)
{
    parse_array(parser, parse_thread, process);
}

/* Counters */

static void parse_sample_group(struct parser *parser, void *target)
{
    static const struct field fields[] = { { "samples", parse_rows, 0 }, { 0 } };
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

static void parse_display(struct parser *parser, void *counter)
{
    static const struct field fields[] = {
        { "graphType", parse_text, offsetof(struct profile_counter, graph_type) },
        { "unit", parse_text, offsetof(struct profile_counter, unit) },
        { 0 },
    };
    parse_object(parser, fields, counter);
}

static void parse_counter(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "name", parse_text, offsetof(struct profile_counter, name) },
        { "category", parse_text, offsetof(struct profile_counter, category) },
        { "pid", parse_text, offsetof(struct profile_counter, pid) },
        { "display", parse_display, 0 },
        { "samples", parse_rows, offsetof(struct profile_counter, readings) },
        { "sampleGroups", parse_sample_groups, offsetof(struct profile_counter, readings) },
        { "sample_groups", parse_sample_groups, offsetof(struct profile_counter, readings) },
        { 0 },
    };
    struct process *process = target;
    if (admit_part(parser)) {
        ARRAY_PUSH(process->counters, (struct profile_counter){ 0 });
        parse_object(parser, fields, &ARRAY_LAST(process->counters));
    }
}

static void parse_counters(struct parser *parser, void *process)
{
    parse_array(parser, parse_counter, process);
}

/* Processes */

static void parse_units(struct parser *parser, void *process)
{
    static const struct field fields[] = {
        { "time", parse_text, offsetof(struct process, time_unit) },
        { "threadCPUDelta", parse_text, offsetof(struct process, cpu_unit) },
        { 0 },
    };
    parse_object(parser, fields, process);
}

static void parse_meta(struct parser *parser, void *process)
{
    static const struct field fields[] = {
        { "version", parse_real, offsetof(struct process, gecko_version) },
        { "preprocessedProfileVersion", parse_real, offsetof(struct process, processed_version) },
        { "startTime", parse_real, offsetof(struct process, start_time) },
        { "product", parse_text, offsetof(struct process, product) },
        { "sampleUnits", parse_units, 0 },
        { 0 },
    };
    parse_object(parser, fields, process);
}

static void parse_children(struct parser *parser, void *target)
{
    parse_array(parser, parse_child, target);
}

static value_parser parse_wrapped;

static void parse_process_members(struct parser *parser, void *process)
{
    static const struct field fields[] = {
        { "meta", parse_meta, 0 },
        { "libs", parse_libraries, offsetof(struct process, libraries) },
        { "shared", parse_shared, offsetof(struct process, shared) },
        { "threads", parse_threads, 0 },
        { "counters", parse_counters, 0 },
        { "processes", parse_children, 0 },
        { "profile", parse_wrapped, 0 },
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
    struct process *process = profile_add_process(parser->profile);
    if (admit_part(parser))
        parse_process_members(parser, process);
}
