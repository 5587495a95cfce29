/* The contents of .metric-db and .hpctrace files. */
#include "binary.h"
#include "experiment.h"

enum {
    VERSION_OFFSET = 18,
    COMMON_HEADER_SIZE = 24,
    LONG_HEADER_SIZE = 32,
    TRACE_RECORD_SIZE = 12,
    HAS_EXTRA_FIELD = 1,
};

/* This and read_trace return false if the bytes end too early. */
static bool read_values(struct experiment *experiment, const struct metric_group *group,
                        struct binary *part, track_id track)
{
    uint64_t row_count = binary_u32(part, COMMON_HEADER_SIZE);
    uint64_t column_count = binary_u32(part, COMMON_HEADER_SIZE + 4);
    if (column_count == 0)
        return !part->has_overrun;

    struct binary_array rows = { .start = LONG_HEADER_SIZE,
                                 .stride = column_count * sizeof(double) };
    rows.count = MIN(row_count, binary_room(part, rows.start, rows.stride));
    for (uint64_t row = 0; row < rows.count; row++) {
        context_id context = id_map_get(&experiment->context_of_node, row + 1);
        for (uint64_t column = 0; context != NO_ID && column < column_count; column++) {
            quantity_id quantity = id_map_get(&group->quantity_of_column, column);
            if (quantity == NO_ID)
                continue;
            double value = binary_double(part, binary_item(rows, row) + column * sizeof(double));
            database_add_inclusive(experiment->database,
                                   (struct context_value){ track, quantity, context, value });
        }
    }
    database_settle(experiment->database);
    return rows.count == row_count;
}

static bool read_trace(struct experiment *experiment, struct binary *part, track_id track)
{
    struct binary_array records = { .start = COMMON_HEADER_SIZE, .stride = TRACE_RECORD_SIZE };
    if (!span_starts_with(span_skip(part->bytes, VERSION_OFFSET), "01.00")) {
        records.start = LONG_HEADER_SIZE;
        if (binary_u64(part, COMMON_HEADER_SIZE) & HAS_EXTRA_FIELD)
            records.stride += sizeof(uint32_t);
    }
    records.count = binary_room(part, records.start, records.stride);

    struct timeline timeline = timeline_start(experiment->database, track);
    for (uint64_t i = 0; i < records.count; i++) {
        uint64_t record = binary_item(records, i);
        uint64_t time;
        if (__builtin_mul_overflow(binary_u64(part, record), experiment->nanoseconds_per_tick,
                                   &time))
            time = UINT64_MAX;
        timeline_add(&timeline, time,
                     id_map_get(&experiment->context_of_trace_id, binary_u32(part, record + 8)));
    }
    timeline_end(&timeline);
    return binary_item(records, records.count) == part->bytes.length;
}

static bool read_file(struct experiment *experiment, const struct metric_group *group,
                      const struct thread_file *thread, struct error *error)
{
    struct binary file;
    if (!binary_open(&file, experiment->folder, thread->name, error))
        return false;

    uint64_t end = MIN(thread->end, file.bytes.length);
    struct binary part = {
        .bytes = span_between(file.bytes.start + MIN(thread->start, end), file.bytes.start + end),
        .is_big_endian = true,
    };
    bool is_read = true;
    if (!span_starts_with(part.bytes, group ? "HPCPROF-metricdb__" : "HPCRUN-trace______"))
        is_read = error_set(error, "a thread's header is missing");
    else if (!(group ? read_values(experiment, group, &part, thread->track)
                     : read_trace(experiment, &part, thread->track)))
        is_read = error_set(error, "it is cut off");
    binary_close(&file);
    return is_read;
}

/* Reads a group's values, or without one the traces. One bad file does not spoil the others. */
static bool read_files(struct experiment *experiment, const struct metric_group *group,
                       struct error *error)
{
    struct builder *builder = experiment->database->builder;
    const thread_files *files = group ? &group->files : &experiment->traces;
    size_t fault_count = 0;
    struct error first_fault;
    ARRAY_EACH (file, *files) {
        struct error fault;
        if (!read_file(experiment, group, file, &fault) && fault_count++ == 0)
            error_format(&first_fault, "%s: %s", file->name, fault.message);
        if (!progress_check(builder_progress(builder), error))
            return false;
    }
    if (fault_count > 0)
        builder_warn_incomplete(builder, "the %s of %zu thread%s are incomplete: %s",
                                group ? "values" : "traces", fault_count, text_plural(fault_count),
                                first_fault.message);
    return true;
}

bool experiment_read_thread_files(struct experiment *experiment, struct error *error)
{
    database_settle(experiment->database);
    ARRAY_EACH (group, experiment->groups)
        if (!read_files(experiment, group, error))
            return false;
    database_add_metrics(experiment->database);
    return read_files(experiment, NULL, error);
}
