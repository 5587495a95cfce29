/* profile.db: who each thread is, and its values. */
#include "version4.h"

#include <inttypes.h>
#include <string.h>

enum {
    PROFILE_SIZE = 0x2c,
    IDENTIFIER_SIZE = 16,
    IDENTIFIER_LIMIT = 256, /* each kind stands once, and a kind is one byte */
    INDEX_ENTRY_SIZE = 12,
    VALUE_SIZE = 10,
    IS_SUMMARY = 1,
};

static track_id add_track(struct version4 *reader, uint64_t tuple)
{
    struct binary *file = &reader->file;
    struct builder *builder = reader->database->builder;
    struct track track = { 0 };
    bool is_gpu = false;
    struct text_stream label;
    FILE *out = text_stream_open(&label);

    uint16_t count = tuple == 0 ? 0 : binary_u16(file, tuple);
    for (uint64_t i = 0; i < count && i < IDENTIFIER_LIMIT; i++) {
        uint64_t identifier = tuple + 0x08 + i * IDENTIFIER_SIZE;
        uint8_t kind = binary_u8(file, identifier);
        uint32_t number = binary_u32(file, identifier + 0x04);
        const char *name = kind < reader->identifier_kinds.count
                               ? builder_text(builder, reader->identifier_kinds.items[kind])
                               : "UNKNOWN";
        fprintf(out, "%s%.32s %u", i == 0 ? "" : " ", name, number);
        if (strcmp(name, "RANK") == 0)
            track.process = number;
        if (strcmp(name, "THREAD") == 0)
            track.thread = number;
        is_gpu |= text_starts_with(name, "GPU");
    }

    track.label = builder_take_string(builder, text_stream_close(&label));
    return database_add_track(reader->database, track, is_gpu);
}

static void add_values(struct version4 *reader, struct binary_array values, context_id context,
                       track_id track)
{
    for (uint64_t i = 0; i < values.count; i++) {
        uint64_t value = binary_item(values, i);
        quantity_id quantity =
            id_map_get(&reader->quantity_of_value_id, binary_u16(&reader->file, value));
        if (quantity != NO_ID)
            database_add_inclusive(reader->database, (struct context_value){
                                                         track, quantity, context,
                                                         binary_double(&reader->file, value + 2) });
    }
}

/* `bytes_left` stops profiles that all claim the same bytes from costing more than the file. */
static bool read_values(struct version4 *reader, uint64_t profile, track_id track,
                        uint64_t *bytes_left, struct error *error)
{
    struct binary *file = &reader->file;
    struct binary_array values = { binary_u64(file, profile + 0x08), binary_u64(file, profile),
                                   VALUE_SIZE };
    struct binary_array index = { binary_u64(file, profile + 0x18),
                                  binary_u32(file, profile + 0x10), INDEX_ENTRY_SIZE };
    if (!binary_holds(file, values, VALUE_SIZE) || !binary_holds(file, index, INDEX_ENTRY_SIZE))
        return reader->is_cut_off || binary_check(file, error);
    if (__builtin_sub_overflow(
            *bytes_left, values.count * VALUE_SIZE + index.count * INDEX_ENTRY_SIZE, bytes_left))
        return error_set(error, "it is damaged: its profiles overlap; run hpcprof again");

    for (uint64_t i = 0; i < index.count; i++) {
        uint64_t entry = binary_item(index, i);
        uint64_t first = binary_u64(file, entry + 4);
        uint64_t end =
            i + 1 < index.count ? binary_u64(file, entry + INDEX_ENTRY_SIZE + 4) : values.count;
        if (first > end || end > values.count)
            return error_set(error,
                             "it is damaged: the index at byte %" PRIu64
                             " is out of order; run hpcprof again",
                             entry);

        /* A context that the tree leaves out is counted in its ancestors. */
        context_id context = id_map_get(&reader->context_of_id, binary_u32(file, entry));
        struct binary_array own = { binary_item(values, first), end - first, VALUE_SIZE };
        if (context != NO_ID)
            add_values(reader, own, context, track);
    }
    database_settle(reader->database);
    return true;
}

bool version4_read_profiles(struct version4 *reader, struct error *error)
{
    struct binary *file = &reader->file;
    struct binary_array profiles = version4_array(reader, version4_section(reader, 0));
    if (!binary_holds(file, profiles, PROFILE_SIZE))
        return binary_check(file, error);

    for (uint64_t i = 0; i < profiles.count; i++) {
        uint64_t profile = binary_item(profiles, i);
        bool is_summary = i == 0 || binary_u32(file, profile + 0x28) & IS_SUMMARY;
        ARRAY_PUSH(reader->track_of_profile,
                   is_summary ? NO_ID : add_track(reader, binary_u64(file, profile + 0x20)));
    }
    if (!binary_check(file, error))
        return false;

    struct progress *progress = builder_progress(reader->database->builder);
    uint64_t bytes_left = file->bytes.length;
    for (uint64_t i = 0; i < profiles.count; i++) {
        track_id track = reader->track_of_profile.items[i];
        if (track != NO_ID &&
            !read_values(reader, binary_item(profiles, i), track, &bytes_left, error))
            return false;
        if (!progress_check(progress, error))
            return false;
    }
    database_add_metrics(reader->database);
    return true;
}
