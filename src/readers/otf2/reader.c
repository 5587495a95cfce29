/* OTF2 archives: NAME.otf2, the anchor, with NAME.def and a directory NAME beside it. */
#include "../reader.h"
#include "archive.h"
#include "io/folder.h"

#include <string.h>
#include <sys/stat.h>

static const char EXTENSION[] = ".otf2";

#ifdef HAVE_OTF2

static bool read_definitions(struct archive *archive, struct relay_job job, struct error *error)
{
    struct builder *builder = archive->builder;
    struct relay relay;
    if (!relay_start(&relay, &job, builder_progress(builder), error))
        return false;

    struct record record;
    bool has_record;
    while ((has_record = relay_next(&relay, &record)) && record.kind > RECORD_DONE)
        archive_define(archive, &record);
    bool is_whole = has_record && record.kind == RECORD_DONE;
    struct span fault = has_record ? record.text : span_of("damaged, or the anchor file is");
    struct error cause;
    error_format(&cause, "%s.def is %.*s", text_base_name(job.stem), (int)fault.length,
                 fault.start);
    relay_stop(&relay);
    if (!progress_check(builder_progress(builder), error))
        return false;

    if (archive->ticks_per_second > 0 && archive->definitions[RECORD_LOCATION].fields.count > 0) {
        if (!is_whole)
            builder_warn_incomplete(builder, "%s: names and whole threads may be lacking",
                                    cause.message);
        return true;
    }
    if (is_whole)
        return error_set(error, "the archive defines no clock or no locations; record it again");
    return error_set(error, "%s; copy the whole archive again, or record it anew", cause.message);
}

static bool read_events(struct archive *archive, struct relay_job job, struct error *error)
{
    ARRAY(uint64_t) locations = { 0 };
    ARRAY_EACH (entry, archive->definitions[RECORD_LOCATION].first_field.entries)
        ARRAY_PUSH(locations, entry->key);
    job.locations = locations.items;
    job.location_count = locations.count;
    job.allocation_attribute = archive_find_attribute(archive, "ALLOCATION_SIZE");
    job.deallocation_attribute = archive_find_attribute(archive, "DEALLOCATION_SIZE");

    archive_add_tracks(archive);
    archive->log = sample_log_new(archive->builder);
    metric_id time = builder_add_metric(archive->builder, "time", UNIT_NANOSECONDS, METRIC_SUM);
    builder_time_metric(archive->builder, time, TIMED_BY_RANGE);
    bool is_read = archive_read_events(archive, job, error);
    ARRAY_FREE(locations);
    return is_read;
}

/* Clock corrections can put events before the start that the archive states. */
static void finish(struct archive *archive)
{
    archive_add_metrics(archive);
    instant origin = MIN(sample_log_start(archive->log), 0);
    instant stated_end = 0;
    archive_instant(archive, archive->first_tick + archive->tick_count, &stated_end);
    builder_extend(archive->builder, MAX(stated_end, archive->latest + 1) - origin);
    sample_log_finish(archive->log, archive->builder, origin);
    archive_add_counters(archive, origin);
}

static bool read_archive(const char *anchor, struct builder *builder, struct error *error)
{
    char *stem = string_copy_span(anchor, strlen(anchor) - strlen(EXTENSION));
    struct relay_job job = { .anchor = anchor, .stem = stem };
    struct archive archive = { .builder = builder };
    bool is_read = read_definitions(&archive, job, error) && read_events(&archive, job, error);
    if (is_read)
        finish(&archive);
    archive_free(&archive);
    free(stem);
    return is_read;
}

#else

static bool read_archive(const char *anchor, struct builder *builder, struct error *error)
{
    (void)anchor;
    (void)builder;
    return error_set(error, "this build reads no OTF2: install libotf2-trace-dev and build again");
}

#endif

/* Every file of an archive starts with a chunk mark and a sign of its byte order. */
static bool has_chunk_mark(struct span start)
{
    return span_starts_with(start, "\x03\x42") || span_starts_with(start, "\x03\x23");
}

static bool is_anchor(struct span start)
{
    return has_chunk_mark(start) && span_starts_with(span_skip(start, 2), "OTF2");
}

/* In the other files, the number of the chunk's first record follows. */
static enum certainty recognise(struct span start)
{
    static const char FIRST_RECORD[8] = { 1 };
    return certain_if(is_anchor(start) ||
                          (has_chunk_mark(start) && start.length >= 2 + sizeof FIRST_RECORD &&
                           memcmp(start.start + 2, FIRST_RECORD, sizeof FIRST_RECORD) == 0),
                      CERTAINTY_SIGNATURE);
}

static bool read_anchor(struct input *input, struct builder *builder, struct error *error)
{
    const char *path = builder_recording(builder)->path;
    struct stat status;
    if (!is_anchor(input_peek(input, RECOGNITION_LENGTH)))
        return error_set(error, "it is one file of an OTF2 archive: name the archive's .otf2 file");
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(error, "an OTF2 archive cannot come through a pipe, as its events are in "
                                "the files beside the anchor: name the .otf2 file");
    if (!span_ends_with(span_of(path), EXTENSION))
        return error_set(error, "the anchor of an OTF2 archive must be uncompressed and be called "
                                "NAME.otf2, beside NAME.def and the directory NAME");
    return read_archive(path, builder, error);
}

static bool recognises_directory(const char *folder)
{
    string_list anchors = folder_list(folder, "*.otf2");
    bool has_anchor = anchors.count > 0;
    string_list_free(&anchors);
    return has_anchor;
}

static bool read_directory(const char *folder, struct builder *builder, struct error *error)
{
    string_list anchors = folder_list(folder, "*.otf2");
    char *names = string_list_join(&anchors, ", ");
    char *path = string_format("%s/%s", folder, names);
    bool is_read = anchors.count == 1
                       ? read_archive(path, builder, error)
                       : error_set(error, "it holds several OTF2 archives; name one: %s", names);
    free(path);
    free(names);
    string_list_free(&anchors);
    return is_read;
}

const struct reader otf2_reader = {
    .name = "otf2",
    .recognise = recognise,
    .read = read_anchor,
    .recognises_directory = recognises_directory,
    .read_directory = read_directory,
};
