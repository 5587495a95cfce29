/* The text has no signature. It is known by its first sample, which also shows its columns. */
#include "../reader.h"
#include "syntax.h"

enum {
    /* perf's own warnings come first when both of its outputs went to the file. */
    MOST_STRAY_LINES = 100
};

static bool next_filled_line(struct span *text, struct span *line)
{
    while (span_next_line(text, line))
        if (span_trim(*line).length > 0)
            return true;
    return false;
}

/* The fewer columns a header has, the more it takes to believe it. */
static bool is_convincing(const struct perf_header *header, struct span following)
{
    struct perf_layout layout = perf_layout_of(header);
    if (header->has_thread && layout.has_time && layout.has_event)
        return true;

    struct span line;
    struct perf_frame_line frame;
    if (next_filled_line(&following, &line) && perf_parse_frame(line, &frame)) {
        struct perf_code code = perf_parse_code(frame.code);
        bool is_padded = frame.code.start - line.start > (ptrdiff_t)(2 * sizeof frame.address);
        if (is_padded || ((layout.has_time || layout.has_event) && code.object.length > 0))
            return true;
    }
    return perf_find_frame_in_tail(header->tail, &frame) &&
           (header->has_thread || perf_parse_code(frame.code).object.length > 0);
}

bool perf_find_layout(struct span start, struct perf_layout *layout)
{
    if (!starts_as_text(start))
        return false;

    struct span line;
    bool has_side_records = false;
    for (int strays = 0; strays <= MOST_STRAY_LINES && next_filled_line(&start, &line);) {
        struct perf_header header;
        if (perf_is_comment(line))
            continue;
        bool is_header = perf_parse_header(line, &header);
        if (perf_is_side_record(line)) {
            has_side_records |= is_header && header.has_time;
        } else if (is_header && is_convincing(&header, start)) {
            *layout = perf_layout_of(&header);
            return true;
        } else {
            strays++;
        }
    }

    /* The mappings of a whole machine may fill all that is offered. */
    *layout = (struct perf_layout){ .has_time = true, .has_event = true };
    return has_side_records;
}
