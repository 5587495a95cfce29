/* The files of a version 4 database, and the simplest of them, trace.db. */
#include "version4.h"

enum {
    MAJOR_VERSION = 4,
    MAJOR_VERSION_OFFSET = 0x0e,
    TRACE_HEADER_SIZE = 0x18,
    TRACE_RECORD_SIZE = 12,
};

struct file_kind {
    const char *name;
    const char *magic;
    const char *footer;
    bool (*read)(struct version4 *reader, struct error *error);
};

static void read_trace(struct version4 *reader, struct binary_array records, track_id track)
{
    struct database *database = reader->database;
    struct timeline timeline = timeline_start(database, track);
    for (uint64_t i = 0; i < records.count; i++) {
        uint64_t record = binary_item(records, i);
        uint32_t id = binary_u32(&reader->file, record + 8);
        timeline_add(&timeline, binary_u64(&reader->file, record),
                     id == 0 ? database->idle_context : id_map_get(&reader->context_of_id, id));
    }
    timeline_end(&timeline);
}

static bool read_traces(struct version4 *reader, struct error *error)
{
    struct binary *file = &reader->file;
    struct binary_array traces = version4_array(reader, version4_section(reader, 0));
    if (!binary_holds(file, traces, TRACE_HEADER_SIZE))
        return binary_check(file, error);

    uint64_t records_left = binary_room(file, 0, TRACE_RECORD_SIZE);
    for (uint64_t i = 0; i < traces.count; i++) {
        uint64_t header = binary_item(traces, i);
        uint32_t profile = binary_u32(file, header);
        if (profile >= reader->track_of_profile.count ||
            reader->track_of_profile.items[profile] == NO_ID)
            return error_set(error, "a trace belongs to profile %u, which is no thread", profile);

        uint64_t start = binary_u64(file, header + 0x08);
        uint64_t count = (binary_u64(file, header + 0x10) - start) / TRACE_RECORD_SIZE;
        if (reader->is_cut_off)
            count = MIN(count, binary_room(file, start, TRACE_RECORD_SIZE));
        struct binary_array records = { start, count, TRACE_RECORD_SIZE };
        if (!binary_holds(file, records, TRACE_RECORD_SIZE))
            break;
        if (__builtin_sub_overflow(records_left, count, &records_left))
            return error_set(error, "it is damaged: its traces overlap");
        if (!progress_check(builder_progress(reader->database->builder), error))
            return false;
        read_trace(reader, records, reader->track_of_profile.items[profile]);
    }
    return binary_check(file, error);
}

static bool check_header(struct binary *file, const struct file_kind *kind, struct error *error)
{
    if (!span_starts_with(file->bytes, kind->magic))
        return error_set(error, "it %s; copy it again, or run hpcprof again",
                         file->bytes.length == 0 ? "is empty" : "lacks the header of such a file");

    unsigned version = binary_u8(file, MAJOR_VERSION_OFFSET);
    if (!file->has_overrun && version != MAJOR_VERSION)
        return error_set(error, "it has version %u, and stackdive reads version %d", version,
                         MAJOR_VERSION);
    return binary_check(file, error);
}

static bool read_file(struct version4 *reader, const char *folder, const struct file_kind *kind,
                      struct error *error)
{
    if (!binary_open(&reader->file, folder, kind->name, error))
        return error_prefix(error, "%s", kind->name);

    reader->is_cut_off = !span_ends_with(reader->file.bytes, kind->footer);
    bool is_read = check_header(&reader->file, kind, error) && kind->read(reader, error);
    binary_close(&reader->file);
    if (!is_read)
        return error_prefix(error, "%s", kind->name);
    if (reader->is_cut_off)
        builder_warn_incomplete(
            reader->database->builder,
            "%s is cut off, or still being written: it is read as far as it goes", kind->name);
    return true;
}

/* The profiles are of use without the traces, so a fault here is only a warning. */
static bool read_optional_traces(struct version4 *reader, const char *folder, struct error *error)
{
    static const struct file_kind traces = { "trace.db", "HPCTOOLKITtrce", "trace.db",
                                             read_traces };
    struct builder *builder = reader->database->builder;
    struct error fault;
    if (folder_has(folder, traces.name) && !read_file(reader, folder, &traces, &fault))
        builder_warn(builder, "traces are missing: %s", fault.message);
    return progress_check(builder_progress(builder), error);
}

bool version4_read(struct database *database, const char *folder, struct error *error)
{
    static const struct file_kind meta = { "meta.db", "HPCTOOLKITmeta", "_meta.db",
                                           version4_read_meta };
    static const struct file_kind profiles = { "profile.db", "HPCTOOLKITprof", "_prof.db",
                                               version4_read_profiles };
    struct version4 reader = { .database = database };
    bool is_read = read_file(&reader, folder, &meta, error) &&
                   read_file(&reader, folder, &profiles, error) &&
                   read_optional_traces(&reader, folder, error);

    ARRAY_FREE(reader.identifier_kinds);
    ARRAY_FREE(reader.track_of_profile);
    id_map_free(&reader.quantity_of_value_id);
    id_map_free(&reader.context_of_id);
    return is_read;
}
