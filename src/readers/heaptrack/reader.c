#include "heaptrack.h"

#include "../snapshots.h"
#include "../words.h"
#include "model/recording_mark.h"

#include <limits.h>

/* From this file version on, a whole trace ends with "# strings: N" and then "# ips: N". */
#define FIRST_CLOSED_VERSION 2
#define LAST_COMMENT "# ips: "

static bool reject_in_raw(struct heaptrack *reader, struct span fields)
{
    (void)fields;
    return heaptrack_damaged(reader, "a record that raw recordings do not have");
}

static const struct record_type {
    record_function *read;
    record_function *read_raw; /* where a raw recording differs */
    bool is_body;
} record_types[UCHAR_MAX + 1] = {
    ['v'] = { .read = heaptrack_read_version },
    ['X'] = { .read = heaptrack_read_command },
    ['I'] = { .read = heaptrack_read_machine },
    ['A'] = { .read = heaptrack_read_attached },
    ['S'] = { .read = heaptrack_read_suppression },
    ['x'] = { .read = heaptrack_read_executable },
    ['m'] = { .read = heaptrack_read_module },
    ['c'] = { .read = heaptrack_read_clock },
    ['R'] = { .read = heaptrack_read_rss },
    ['s'] = { .read = heaptrack_read_string, .read_raw = reject_in_raw, .is_body = true },
    ['i'] = { .read = heaptrack_read_location, .read_raw = reject_in_raw, .is_body = true },
    ['t'] = { .read = heaptrack_read_stack, .read_raw = heaptrack_read_raw_node, .is_body = true },
    ['a'] = { .read = heaptrack_read_kind, .read_raw = reject_in_raw, .is_body = true },
    ['+'] = { .read = heaptrack_read_allocation, .is_body = true },
    ['-'] = { .read = heaptrack_read_free, .is_body = true },
};

/* Leaks of glibc and GLib that heaptrack's own tools suppress. */
static const char *const builtin_rules[] = {
    "leak:__nss_module_allocate", "leak:__gconv_read_conf", "leak:__new_exitfn",
    "leak:tzset_internal",        "leak:dl_open_worker",    "leak:g_main_context_new",
    "leak:g_thread_self",
};

bool take_hex(struct span *fields, uint64_t *value)
{
    struct span rest = *fields;
    if (!word_to_unsigned(take_first_word(&rest), 16, value))
        return false;
    *fields = rest;
    return true;
}

bool take_all_hex(struct span fields, uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!take_hex(&fields, &values[i]))
            return false;
    return span_trim(fields).length == 0;
}

bool heaptrack_damaged(struct heaptrack *reader, const char *cause)
{
    damage_note(&reader->damage, reader->input->line, cause);
    return true;
}

static void read_note(struct builder *builder, struct span note)
{
    struct span kind = take_first_word(&note);
    struct span text = span_trim(note);
    if (span_equals(kind, NOTE_KIND_INCOMPLETE))
        builder_warn_incomplete(builder, "%.*s", (int)text.length, text.start);
    else if (span_equals(kind, NOTE_KIND_WORKERS))
        builder_await_workers(builder, text);
    else
        builder_warn(builder, "%.*s", (int)text.length, text.start);
}

static void read_process(struct builder *builder, struct span fields)
{
    int64_t process;
    if (builder_trace(builder)->tracks.count == 0 &&
        word_to_number(take_first_word(&fields), &process) && process <= INT32_MAX)
        builder_add_process(builder, process, span_trim(fields));
}

/* False for a record. Blank lines count as comments. */
static bool take_comment(struct heaptrack *reader, struct span line)
{
    struct span trimmed = span_trim(line);
    if (span_starts_with(trimmed, LAST_COMMENT) && !reader->is_raw) {
        reader->is_closed = true;
        input_expect_end(reader->input);
    }
    if (span_take_prefix(&trimmed, RECORDING_PROCESS)) {
        read_process(reader->builder, trimmed);
        return true;
    }
    if (span_take_prefix(&trimmed, RECORDING_MODULE)) {
        heaptrack_read_module_note(reader, trimmed);
        return true;
    }
    if (span_take_prefix(&trimmed, RECORDING_MISNAMED)) {
        heaptrack_read_misnamed_note(reader, trimmed);
        return true;
    }
    if (span_take_prefix(&trimmed, RECORDING_NOTE)) {
        read_note(reader->builder, trimmed);
        return true;
    }
    return trimmed.length == 0 || trimmed.start[0] == '#';
}

static bool read_record(struct heaptrack *reader, struct span line)
{
    line = span_between(span_trim(line).start, span_end(line));
    const struct record_type *type = &record_types[(unsigned char)line.start[0]];
    if (!type->read || (line.length > 1 && line.start[1] != ' '))
        return heaptrack_damaged(reader, "not a record");
    reader->has_body |= type->is_body;
    if (!reader->is_raw)
        return type->read(reader, span_skip(line, 2));

    /* It has no end mark, but a program that exits writes its clock and size last. */
    reader->is_closed = line.start[0] == 'c' || line.start[0] == 'R';
    return (type->read_raw ? type->read_raw : type->read)(reader, span_skip(line, 2));
}

static bool read_records(struct heaptrack *reader)
{
    struct input *input = reader->input;
    for (;;) {
        if (reader->is_raw)
            heaptrack_scan_blocks(reader);
        else if (reader->file_version > 0 && reader->has_body)
            heaptrack_scan(reader);

        /* A last line without its line feed may have lost digits. */
        struct span line;
        if (!input_next_line(input, &line))
            return true;
        if (take_comment(reader, line))
            input->has_partial_line = false;
        else if (input->has_partial_line)
            return true;
        else if (!read_record(reader, line))
            return false;
    }
}

/* Adds all that only the end tells, but for the log. */
static struct heap_metrics conclude(const struct heaptrack *reader, struct builder *builder)
{
    struct heap_metrics metrics;
    metrics.live = builder_add_metric(builder, "leaked", UNIT_BYTES, METRIC_LEAK);
    metrics.peak = builder_add_metric(builder, "peak", UNIT_BYTES, METRIC_PEAK);
    metrics.allocations = builder_add_metric(builder, "allocations", UNIT_COUNT, METRIC_SUM);
    metrics.temporary = builder_add_metric(builder, "temporary", UNIT_COUNT, METRIC_SUM);
    metrics.allocated = builder_add_metric(builder, "allocated", UNIT_BYTES, METRIC_SUM);
    builder_extend(builder, reader->log.now + NANOSECONDS_PER_MILLISECOND);

    for (size_t i = 0; i < COUNT_OF(builtin_rules); i++)
        builder_add_builtin_rule(builder, builtin_rules[i]);

    damage_report(&reader->damage, builder);
    if (!reader->is_raw)
        heaptrack_warn_of_reused_addresses(reader->trace, builder);
    if (reader->is_attached)
        builder_warn(builder, "heaptrack was attached to a running process: what was allocated "
                              "before that is missing");
    return metrics;
}

static void finish_snapshot(void *context, struct builder *fork)
{
    struct heaptrack *reader = context;
    heap_writer_snapshot(&reader->log, conclude(reader, fork), fork);
}

static bool read_heaptrack(struct input *input, struct builder *builder, struct error *error)
{
    struct heaptrack reader = {
        .input = input, .builder = builder, .trace = builder_trace(builder), .error = error
    };
    reader.digit_pairs = digit_pairs_new();
    reader.scan_vector = vector_event_scanner();
    block_table_init(&reader.blocks);
    heap_writer_init(&reader.log, NANOSECONDS_PER_MILLISECOND);
    heaptrack_define_placeholders(&reader);
    snapshots_offer(input, finish_snapshot, &reader);

    bool is_read = read_records(&reader) && input_check(input, error);
    input->has_partial_line |= reader.file_version >= FIRST_CLOSED_VERSION && !reader.is_closed;
    heaptrack_end_module_list(&reader);
    module_table_free(&reader.modules);
    raw_stacks_free(&reader.raw);
    free(reader.digit_pairs);
    ARRAY_FREE(reader.strings);
    ARRAY_FREE(reader.locations);
    ARRAY_FREE(reader.frames);
    ARRAY_FREE(reader.site_of_stack);
    ARRAY_FREE(reader.calls_new);
    kind_table_free(&reader.kinds);
    block_table_free(&reader.blocks);

    if (is_read)
        heap_writer_finish(&reader.log, conclude(&reader, builder), builder);
    else
        heap_writer_abandon(&reader.log);
    return is_read;
}

const struct reader heaptrack_reader = {
    .name = "heaptrack",
    .recognise = heaptrack_recognise,
    .read = read_heaptrack,
    .gives_snapshots = true,
};
