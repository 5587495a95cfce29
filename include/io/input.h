/*
 * The bytes of a file or pipe: plain, gzip or zstd, told by content and decoded on a second
 * thread. A leading UTF-8 byte order mark is dropped.
 */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

enum {
    INPUT_PADDING = 128,
    INPUT_LINE_LIMIT = 64 * 1024 * 1024,
};

/* Why no more bytes come. */
enum input_end {
    INPUT_MORE,     /* the end has not been reached */
    INPUT_COMPLETE, /* the file ended as it should */
    INPUT_CUT_OFF,  /* compressed data stopped in mid-stream; what came before is good */
    INPUT_CORRUPT,  /* compressed data made no sense from some point on */
    INPUT_FAILED,   /* reading failed or was cancelled, or a limit was passed */
};

/* Tells a trace from a small file that unpacks without end, a block of decoded bytes at a time. */
struct expansion_guard {
    uint64_t packed_seen;
    uint64_t excess; /* decoded bytes beyond what their packed ones may give */
    uint64_t blanks; /* in the latest blocks, if those held nothing else */
};

struct input;

/* For an input that is looked at before its end. */
struct input_listener {
    const atomic_bool *follows; /* a regular file's end is waited at; NULL if none can be slow */

    /* Called by input_next_line when it has no whole line, and again and again while it waits. */
    void (*between_lines)(struct input_listener *listener, const struct input *input);
};

/*
 * [cursor, end) is decoded and unread; a reader consumes it by advancing the cursor.
 * INPUT_PADDING zero bytes follow `end`, so a scanner needs no bounds check.
 */
struct input {
    const char *cursor;
    const char *end;
    uint64_t line; /* how many lines have been consumed */
    enum input_end ending;
    bool has_partial_line; /* the last line lacked its line feed */
    struct error problem;  /* for INPUT_CORRUPT and INPUT_FAILED */
    bool is_quiet;         /* the last wait brought nothing */
    bool is_replaced;      /* why it failed: a followed file shrank, or another took its place */
    struct expansion_guard expansion;
    struct input_listener *listener; /* may be NULL */

    /* If set, input_next_line ends before the first line that it accepts, and leaves that unread.
     */
    bool (*stops_at)(struct span line);
    bool has_stopped;

    struct input_buffers *buffers;
};

/* "-" is standard input. The listener may be NULL; if not, it and the path outlive the input. */
bool input_open_watched(struct input *input, const char *path, struct input_listener *listener,
                        struct progress *progress, struct error *error);

static inline bool input_open(struct input *input, const char *path, struct progress *progress,
                              struct error *error)
{
    return input_open_watched(input, path, NULL, progress, error);
}

/* Takes over an open descriptor. */
void input_open_descriptor(struct input *input, int descriptor, struct progress *progress);
void input_close(struct input *input);

/* Adds bytes after the unread ones, which may move. False at the end. */
bool input_refill(struct input *input);

/* The same, but with a listener it gives up after a moment, having added nothing. */
bool input_await(struct input *input);

/* The file's present end is its end. */
void input_stop_following(struct input *input);

/* The format has said its last: with a listener, a silence between two frames now is the end. */
void input_expect_end(struct input *input);

/* The unread bytes up to their last line feed. */
struct span input_whole_lines(const struct input *input);

/* The start that a format was recognised by: `wanted` bytes, or a slow input's lines so far. */
struct span input_start(struct input *input, size_t wanted);

/* The unread bytes, at least `wanted` of them unless the input ends first. */
struct span input_peek(struct input *input, size_t wanted);

/* Consumes a line and gives it without its LF or CRLF. It is valid until the next refill. */
bool input_next_line(struct input *input, struct span *line);

/* False, with the cause, if the input has failed. */
bool input_check(const struct input *input, struct error *error);

/*
 * Decodes a regular file's first bytes, and no more, into a buffer that has room for `wanted` of
 * them and the padding. Empty for anything else: this never waits for a pipe or a device.
 */
struct span input_sample(const char *path, char *buffer, size_t wanted);

/* For a format that can tell that its repeats are real: those up to here no longer count. */
void expansion_excuse(struct expansion_guard *guard);
