#include "heaptrack.h"

#include <inttypes.h>
#include <string.h>

enum {
    NEWEST_FILE_VERSION = 3,
    /* This heaptrack wrote file version 1 without saying so. */
    TOOL_VERSION_1_2 = 0x10200,
    /* The usual ARG_MAX. */
    LONGEST_COMMAND = 2 * 1024 * 1024,
    SMALLEST_PAGE = 512,
    LARGEST_PAGE = 1 << 30,
};

static bool is_record(struct span line, const char *letter, size_t field_count)
{
    uint64_t values[3];
    return span_starts_with(line, letter) &&
           take_all_hex(span_skip(line, strlen(letter)), values, field_count);
}

static bool is_version_record(struct span line)
{
    return is_record(line, "v ", 1) || is_record(line, "v ", 2);
}

enum certainty heaptrack_recognise(struct span start)
{
    bool is_first = true;
    for (struct span line; span_next_line(&start, &line);) {
        line = span_trim(line);
        if (line.length == 0 || line.start[0] == '#')
            continue;

        /* Version 0 opens with text that could be anything, so look for a stack further on. */
        if (is_first && !span_starts_with(line, "X ") && !span_starts_with(line, "s ") &&
            !span_starts_with(line, "x "))
            return certain_if(is_version_record(line), CERTAINTY_SIGNATURE);
        if (is_record(line, "t ", 2) || is_record(line, "I ", 2) || is_record(line, "+ ", 3))
            return CERTAINTY_STRUCTURE;
        is_first = false;
    }
    return CERTAINTY_NONE;
}

bool heaptrack_refuse_joined(struct heaptrack *reader)
{
    return error_set(reader->error,
                     "line %" PRIu64 ": a second trace starts here, so two were joined into one "
                     "file; open the original files instead",
                     reader->input->line);
}

bool heaptrack_read_version(struct heaptrack *reader, struct span fields)
{
    uint64_t versions[2];
    if (!take_all_hex(fields, versions, 2)) {
        if (!take_all_hex(fields, versions, 1))
            return heaptrack_damaged(reader, "an unreadable version");
        versions[1] = versions[0] == TOOL_VERSION_1_2;
    }
    if (reader->has_version || reader->has_body)
        return heaptrack_refuse_joined(reader);

    uint64_t tool = versions[0];
    if (versions[1] > NEWEST_FILE_VERSION)
        return error_set(reader->error,
                         "it has file version %" PRIu64 " (from heaptrack %" PRIu64 ".%" PRIu64
                         ".%" PRIu64 "), and the newest that stackdive reads is %d; update "
                         "stackdive, or record with an older heaptrack",
                         versions[1], tool >> 16, tool >> 8 & 0xff, tool & 0xff,
                         NEWEST_FILE_VERSION);
    reader->file_version = versions[1];
    reader->has_version = true;
    return true;
}

static bool take_page_size(struct span fields, uint64_t *page_size)
{
    uint64_t values[2];
    if (!take_all_hex(fields, values, 2) || values[0] < SMALLEST_PAGE || values[0] > LARGEST_PAGE)
        return false;
    *page_size = values[0];
    return true;
}

/*
 * The command is written unescaped, so its line feeds make lines that may look like records.
 * They run up to the `I` record; a very old file has none, and its command is one line.
 */
static size_t count_continuation_lines(struct input *input)
{
    for (size_t wanted = 1024;;) {
        struct span ahead = span_between(input->cursor, input->end);
        bool has_enough = ahead.length >= wanted;
        bool is_all = has_enough ? wanted >= LONGEST_COMMAND : input->ending != INPUT_MORE;
        if (!has_enough && !is_all)
            ahead = input_whole_lines(input);
        ahead.length = MIN(ahead.length, wanted);

        size_t count = 0;
        uint64_t page_size;
        for (struct span line; span_next_line(&ahead, &line) && !is_version_record(line); count++)
            if (span_starts_with(line, "I ") && take_page_size(span_skip(line, 2), &page_size))
                return count;
        if (is_all)
            return 0;
        if (has_enough)
            wanted *= 2;
        else
            input_refill(input);
    }
}

bool heaptrack_read_command(struct heaptrack *reader, struct span fields)
{
    if (builder_recording(reader->builder)->command)
        return heaptrack_refuse_joined(reader);

    struct text_stream command;
    FILE *out = text_stream_open(&command);
    fwrite(fields.start, 1, fields.length, out);

    struct span line;
    size_t count = count_continuation_lines(reader->input);
    while (count-- > 0 && input_next_line(reader->input, &line))
        fprintf(out, "\n%.*s", (int)line.length, line.start);
    builder_set_command(reader->builder, text_stream_close(&command));
    return true;
}

bool heaptrack_read_machine(struct heaptrack *reader, struct span fields)
{
    return take_page_size(fields, &reader->page_size) ||
           heaptrack_damaged(reader, "an impossible page size");
}

bool heaptrack_read_attached(struct heaptrack *reader, struct span fields)
{
    if (span_trim(fields).length > 0)
        return heaptrack_damaged(reader, "not a record");
    reader->is_attached = true;
    return true;
}
