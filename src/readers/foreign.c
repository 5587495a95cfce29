#include "foreign.h"

#include "reader.h"

#include <string.h>

enum {
    HEAD_LENGTH = 4096, /* of the part in which a text format shows its marks */
    ANYWHERE = -1,
};

struct mark {
    int offset;
    const char *bytes;
    size_t length;
};

#define AT(offset, literal)                                                                        \
    {                                                                                              \
        offset, literal, sizeof(literal) - 1                                                       \
    }

/* A file must have all of a row's marks. */
struct foreign_format {
    struct mark marks[2];
    const char *name;
    const char *remedy;
};

#define RECORD_V8 "record with 'node --cpu-prof', or save a .cpuprofile from the inspector"
#define RECODE "convert it with 'iconv -f UTF-16 -t UTF-8 FILE'"
#define NO_STACKS "it has no whole stacks: view it in KCachegrind, or record with 'perf record -g'"

static const struct foreign_format formats[] = {
    { { AT(0, "\3757zXZ\0") }, "compressed with xz", "run 'xz -dc FILE | stackdive -'" },
    { { AT(0, "BZh"), AT(4, "1AY&SY") },
      "compressed with bzip2",
      "run 'bzip2 -dc FILE | stackdive -'" },
    { { AT(0, "\x04\x22\x4d\x18") }, "compressed with lz4", "run 'lz4 -dc FILE | stackdive -'" },
    { { AT(0, "PK\3\4") },
      "a zip archive",
      "unpack it with 'unzip FILE' and open the trace in it" },
    { { AT(257, "ustar") },
      "a tar archive",
      "unpack it with 'tar xf FILE' and open the trace in it" },
    { { AT(0, "\177ELF"), AT(16, "\4\0") },
      "an ELF core dump",
      "it does not say who allocated what, so inspect it with gdb, or record the program with "
      "'heaptrack PROGRAM'" },
    { { AT(0, "\xff\xfe") }, "UTF-16 text", RECODE },
    { { AT(0, "\xfe\xff") }, "UTF-16 text", RECODE },
    { { AT(0, "JAVA PROFILE 1.0") },
      "a Java heap dump (.hprof)",
      "view it in Eclipse MAT, or record allocations with 'asprof -e alloc -o collapsed -f OUT "
      "PID' and open those" },
    { { AT(0, "FLR\0") },
      "a Java Flight Recorder file (JFR)",
      "convert it with async-profiler's 'jfrconv -o collapsed FILE OUT'" },
    { { AT(0, "Nettrace") },
      "a .NET event trace (.nettrace)",
      "run 'dotnet-trace convert --format Speedscope FILE' and open what it writes" },
    { { AT(4, "!FastSerialization") },
      "a .NET heap dump (.gcdump)",
      "it has no converter, so list it with 'dotnet-gcdump report FILE' or view it in PerfView" },
    { { AT(0, "SIMPLEPERF") },
      "a simpleperf report",
      "run simpleperf's report_sample.py on the perf.data and open its output" },
    { { AT(ANYWHERE, "\nms_print arguments:") },
      "a report by ms_print",
      "open the massif.out file that it was made from" },
    { { AT(0, "# callgrind format") }, "a callgrind profile", NO_STACKS },
    { { AT(ANYWHERE, "\nevents: "), AT(ANYWHERE, "cmd: ") },
      "a callgrind or cachegrind profile",
      NO_STACKS },
    { { AT(ANYWHERE, "\"traceEvents\"") }, "a Chrome trace", RECORD_V8 },
    { { AT(0, "["), AT(ANYWHERE, "\"ph\"") }, "a Chrome trace", RECORD_V8 },
    { { AT(0, "heap profile: ") },
      "a kind of heap profile in text",
      "convert it with 'pprof -proto PROGRAM FILE'" },
    { { AT(ANYWHERE, "# Samples: "), AT(ANYWHERE, " of event") },
      "a report by perf",
      "open the perf.data that it was made from, or the output of 'perf script'" },
};

static bool has_mark(struct span head, const struct mark *mark)
{
    if (mark->length == 0)
        return true;
    if (mark->offset == ANYWHERE)
        return memmem(head.start, head.length, mark->bytes, mark->length);
    struct span there = span_skip(head, (size_t)mark->offset);
    return there.length >= mark->length && memcmp(there.start, mark->bytes, mark->length) == 0;
}

static bool has_lone_carriage_return(struct span text)
{
    for (size_t i = 0; i + 1 < text.length; i++)
        if (text.start[i] == '\r' && text.start[i + 1] != '\n')
            return !memchr(text.start, '\0', text.length);
    return false;
}

static const struct foreign_format *format_of(struct span start)
{
    struct span head = { start.start, MIN(start.length, HEAD_LENGTH) };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_mark(head, &formats[i].marks[0]) && has_mark(head, &formats[i].marks[1]))
            return &formats[i];
    return NULL;
}

bool foreign_is_known(struct span start)
{
    return format_of(start);
}

bool foreign_is_likely(struct span start)
{
    static const char *const in_text[] = { "@ 0x", "#0 0x", " at 0x", "\t0x", "<frame>" };
    static const char *const in_json[] = { "\"samples\"", "\"frames\"", "\"stack",
                                           "\"callFrame\"" };
    for (size_t i = 0; i < COUNT_OF(in_text); i++)
        if (span_contains(start, in_text[i]))
            return true;

    start = span_trim(span_skip_byte_order_mark(start));
    bool is_json = span_starts_with(start, "{") || span_starts_with(start, "[");
    for (size_t i = 0; is_json && i < COUNT_OF(in_json); i++)
        if (span_contains(start, in_json[i]))
            return true;
    return has_lone_carriage_return(start);
}

bool foreign_has_text_before_json(struct span start)
{
    const char *line_end = memmem(start.start, start.length, "\n{", 2);
    if (!line_end || span_starts_with(span_trim(start), "{"))
        return false;
    struct span rest = span_between(line_end + 1, span_end(start));
    const struct reader *reader = reader_of_start(all_readers, rest);
    return reader && reader->recognise(rest) >= CERTAINTY_STRUCTURE;
}

bool foreign_check(struct span start, struct error *error)
{
    if (has_lone_carriage_return(start))
        return error_set(error, "its lines end in carriage returns alone; if it is a trace, "
                                "convert the text with tr '\\r' '\\n'");

    if (foreign_has_text_before_json(start))
        return error_set(error, "other text comes before its JSON; delete the lines above the "
                                "first one that starts with '{'");

    const struct foreign_format *format = format_of(start);
    return !format || error_set(error, "it is %s, which stackdive does not read; %s", format->name,
                                format->remedy);
}
