#include "readers/identify.h"

#include "counters/counters.h"
#include "foreign.h"
#include "io/packing.h"
#include "io/pprof_schema.h"
#include "io/protobuf.h"
#include "leaks/leaks.h"
#include "model/recording_mark.h"
#include "readers/load.h"

#include <string.h>
#include <sys/stat.h>

/* How the command that reproduces an export begins. */
#define SIGNATURE "stackdive export "

/* Ours begin with their strings, however many, and the command is among them. */
static bool is_own_pprof(const char *path)
{
    struct input input;
    struct error ignored;
    if (!input_open(&input, path, NULL, &ignored))
        return false;

    bool is_own = false;
    for (bool goes_on = true; goes_on && !is_own;) {
        struct span unread = span_between(input.cursor, input.end);
        struct wire wire = wire_open(unread);
        struct wire_field field;
        if (wire_next(&wire, &field)) {
            goes_on = field.number == PROFILE_STRING && field.type == WIRE_BYTES;
            is_own = goes_on && span_starts_with(field.bytes, SIGNATURE);
            input.cursor = wire.cursor;
        } else {
            goes_on = wire.fault != WIRE_MALFORMED && unread.length < INPUT_LINE_LIMIT &&
                      input_refill(&input);
        }
    }
    input_close(&input);
    return is_own;
}

static bool is_own_summary(struct span start)
{
    return span_starts_with(start, "{\n  \"format\": \"") &&
           span_contains(start, "\n  \"duration_ms\": ");
}

/*
 * A profile of stackdive itself names the command too, so it counts only in its proper place. A
 * table of threads can pass for a Firefox profile in JSON, and for folded stacks in text.
 */
static bool is_signed(const char *path, const char *format, struct span start)
{
    if (text_equals(format, massif_reader.name))
        return span_starts_with(start, "desc: stackdive ");
    if (text_equals(format, pprof_reader.name))
        return is_own_pprof(path);
    return is_own_summary(start) || span_contains(start, "\n  \"reproduce\": \"" SIGNATURE) ||
           (span_contains(start, "\nreproduce ") && span_contains(start, SIGNATURE));
}

static bool is_source_in_database(const char *path)
{
    char *whole = realpath(path, NULL);
    bool is_inside = false;
    for (char *slash; whole && !is_inside && (slash = strrchr(whole, '/'));) {
        bool is_sources = text_equals(slash, "/src");
        *slash = '\0';
        is_inside = is_sources && text_equals(trace_format(whole, true), hpctoolkit_reader.name);
    }
    free(whole);
    return is_inside;
}

static bool is_companion(const char *path)
{
    char *whole = realpath(path, NULL);
    bool is_named_so = whole && (span_ends_with(span_of(whole), ".syms.json") ||
                                 text_equals(text_base_name(whole), RECORDING_NOTES_FILE));
    free(whole);
    return is_named_so || counters_accompany_trace(path) || is_source_in_database(path);
}

/* `perf record --threads` leaves data.N empty for a thread without samples, and needs it so. */
static bool is_part_of_perf_folder(const char *path)
{
    char *whole = realpath(path, NULL);
    if (!whole)
        return false;

    struct span name = span_of(text_base_name(whole));
    bool is_part = span_take_prefix(&name, "data.") && name.length > 0 &&
                   strspn(name.start, "0123456789") == name.length;
    if (is_part) {
        *strrchr(whole, '.') = '\0';
        is_part = trace_format(whole, false);
    }
    free(whole);
    return is_part;
}

/* The Firefox reader tries any JSON with a key such as `threads`, but a profile has `meta`. */
static const char *format_of(const char *path, struct span start)
{
    const char *format = trace_format(path, false);
    bool is_other_json = text_equals(format, firefox_reader.name) &&
                         span_starts_with(span_trim(start), "{") &&
                         start.length < RECOGNITION_LENGTH && !span_contains(start, "\"meta\"");
    return is_other_json ? NULL : format;
}

static enum file_kind kind_of(const char *path, struct span start)
{
    const char *format = format_of(path, start);
    bool is_folded = text_equals(format, folded_reader.name);

    /* A job's log may hold one of our reports beside a leak report. */
    if (is_signed(path, format, start))
        return leak_log_may_start(start) && leak_log_is_at(path) ? FILE_RECORDING : FILE_EXPORT;
    if (format && !is_folded)
        return FILE_RECORDING;

    /* Nothing else that we export is compressed, or holds a zero byte. */
    if (packing_of_file(path) != PACKING_NONE || memchr(start.start, '\0', start.length))
        return is_folded ? FILE_RECORDING : FILE_BINARY;
    if (is_companion(path))
        return FILE_COMPANION;
    if (foreign_is_known(start) || leak_log_is_at(path))
        return FILE_RECORDING;
    return is_folded || foreign_is_likely(start) ? FILE_UNSIGNED : FILE_OTHER;
}

enum file_kind file_identify(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return FILE_OTHER;
    if (is_part_of_perf_folder(path))
        return FILE_RECORDING;
    if (status.st_size == 0)
        return FILE_OTHER;

    char *buffer = memory_resize(NULL, RECOGNITION_LENGTH + INPUT_PADDING, 1);
    enum file_kind kind = kind_of(path, input_sample(path, buffer, RECOGNITION_LENGTH));
    free(buffer);
    return kind;
}
