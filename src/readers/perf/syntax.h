/* The kinds of line in the text of `perf script`. Spans point into the line that was parsed. */
#pragma once

#include "model/trace.h"

/* COMM [PID/]TID [[CPU]] [FLAGS] [DATE TIME-OF-DAY] [TIME:] [PERIOD] [EVENT:] [TAIL] */
struct perf_header {
    struct span thread_name;
    int64_t process; /* NO_PROCESS when the line has one id */
    int64_t thread;
    instant time; /* within COST_LIMIT; negative where it wrapped around */
    int64_t period;
    struct span event; /* empty when absent */
    struct span tail;
    bool has_thread;
    bool has_time;
    bool has_period;
};

/* ADDRESS SYMBOL[+0xOFFSET] (OBJECT) */
struct perf_frame_line {
    uint64_t address;
    struct span code; /* all that follows the address */
};

struct perf_code {
    struct span symbol; /* empty when unknown, as is the object */
    struct span object;
    bool is_inlined;
};

/* FILE:LINE, which `-F +srcline` puts below a frame. */
struct perf_source_line {
    struct span file; /* empty when unknown */
    uint32_t line;
    bool is_inlined;
};

/* The columns that all headers of one file have. */
struct perf_layout {
    bool has_time;
    bool has_event;
};

bool perf_parse_header(struct span line, struct perf_header *header);
bool perf_parse_frame(struct span line, struct perf_frame_line *frame);
bool perf_parse_source_line(struct span line, struct perf_source_line *source);
struct perf_code perf_parse_code(struct span code);

/* The one frame that ends the header of a sample without a call chain. */
bool perf_find_frame_in_tail(struct span tail, struct perf_frame_line *frame);

/* A line about a fork, a mapping or the like. It looks like a header, but is no sample. */
bool perf_is_side_record(struct span line);

/* A line that starts with # and is no header, as that of a thread named "# io" is. */
bool perf_is_comment(struct span line);

/* The text up to any registers, instruction bytes or branch records. */
struct span perf_before_lists(struct span text);

/* Likewise, trimmed, and also without a physical address and page sizes at its end. */
struct span perf_without_extras(struct span text);

/* |LINE CODE, from `-F +srccode`. */
bool perf_is_quoted_source(struct span line);

/* A line of `-F +brstackinsn`: a label, or an address and its instruction. */
bool perf_is_branch_listing(struct span line);

/* False if the text does not start as that of `perf script` does. */
bool perf_find_layout(struct span start, struct perf_layout *layout);

static inline struct perf_layout perf_layout_of(const struct perf_header *header)
{
    return (struct perf_layout){ header->has_time, header->event.length > 0 };
}
