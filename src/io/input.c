#include "io/input.h"

#include "base/array.h"
#include "base/thread.h"
#include "decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_COUNT = 8,
    BLOCK_CAPACITY = 256 * 1024,
    BLOCK_HEADROOM = 16 * 1024,
    BLANKS_LIMIT = 16 * 1024 * 1024,
    EXCESS_LIMIT = 32 * 1024 * 1024,

    /* gzip cannot pass 1,032. zstd reaches 10,000 on one line repeated, and 32,000 on one byte. */
    RATIO_LIMIT = 4000,
};

/* The unread end of one block is copied into the headroom of the next, so that it stays whole. */
struct block {
    size_t length;
    uint64_t packed_end; /* in the file */
    char bytes[BLOCK_HEADROOM + BLOCK_CAPACITY + INPUT_PADDING];
};

struct input_buffers {
    pthread_t thread;
    struct decoder *decoder;
    atomic_bool abandoned;
    struct channel empty;
    struct channel filled;
    struct block blocks[BLOCK_COUNT];

    struct block *current; /* holds the unread bytes; NULL when `overflow` does */
    ARRAY(char) overflow;  /* for unread bytes that outgrow the headroom */
};

static void *decode_blocks(void *argument)
{
    struct input_buffers *buffers = argument;
    for (;;) {
        struct block *block = channel_receive(&buffers->empty);
        if (!block)
            break;
        block->length =
            decoder_read(buffers->decoder, block->bytes + BLOCK_HEADROOM, BLOCK_CAPACITY);
        if (block->length == 0 && decoder_has_ended(buffers->decoder))
            break;
        block->packed_end = decoder_position(buffers->decoder);
        memset(block->bytes + BLOCK_HEADROOM + block->length, 0, INPUT_PADDING);
        channel_send(&buffers->filled, block);
    }
    channel_close(&buffers->filled);
    return NULL;
}

static void start_decoding(struct input *input, int descriptor, const char *path,
                           struct input_listener *listener, struct progress *progress)
{
    static const char nothing[INPUT_PADDING];
    struct stat status;
    bool has_size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    progress_expect_bytes(progress, has_size ? (uint64_t)status.st_size : 0);

    struct input_buffers *buffers = NEW(struct input_buffers);
    *input = (struct input){
        .cursor = nothing, .end = nothing, .listener = listener, .buffers = buffers
    };
    buffers->decoder = decoder_new(descriptor, progress, &buffers->abandoned);
    if (listener && listener->follows)
        decoder_watch(buffers->decoder, path, listener->follows);
    channel_init(&buffers->empty);
    channel_init(&buffers->filled);
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        channel_send(&buffers->empty, &buffers->blocks[i]);
    buffers->thread = thread_start(decode_blocks, buffers);

    input->cursor = span_skip_byte_order_mark(input_peek(input, strlen(BYTE_ORDER_MARK))).start;
}

void input_open_descriptor(struct input *input, int descriptor, struct progress *progress)
{
    start_decoding(input, descriptor, NULL, NULL, progress);
}

bool input_open_watched(struct input *input, const char *path, struct input_listener *listener,
                        struct progress *progress, struct error *error)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for its writer beyond cancellation's reach. */
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return error_set(error, "%s", strerror(errno));
    start_decoding(input, descriptor, path, listener, progress);
    return true;
}

void input_close(struct input *input)
{
    struct input_buffers *buffers = input->buffers;
    buffers->abandoned = true;
    channel_close(&buffers->empty);
    pthread_join(buffers->thread, NULL);

    channel_destroy(&buffers->empty);
    channel_destroy(&buffers->filled);
    decoder_free(buffers->decoder);
    ARRAY_FREE(buffers->overflow);
    free(buffers);
    input->buffers = NULL;
}

/* `packed` is how many bytes of the file have been used up in all. False past a limit. */
static bool expansion_admit(struct expansion_guard *guard, struct span block, uint64_t packed,
                            struct error *error)
{
    guard->blanks = span_trim(block).length == 0 ? guard->blanks + block.length : 0;
    if (guard->blanks > BLANKS_LIMIT)
        return error_set(error,
                         "it has more than the limit of %d MiB of blanks in a row; copy or record "
                         "it again",
                         BLANKS_LIMIT >> 20);

    guard->excess += block.length;
    guard->excess -= MIN(guard->excess, (packed - guard->packed_seen) * RATIO_LIMIT);
    guard->packed_seen = packed;
    return guard->excess <= EXCESS_LIMIT ||
           error_set(error,
                     "it unpacks to more than the limit of %d times its size; if it is a real "
                     "trace, use 'zstd -dc FILE | stackdive -'",
                     RATIO_LIMIT);
}

void expansion_excuse(struct expansion_guard *guard)
{
    guard->excess = 0;
}

static void continue_in_overflow(struct input *input, const struct block *block)
{
    struct input_buffers *buffers = input->buffers;
    size_t unread = (size_t)(input->end - input->cursor);
    if (!buffers->current && input->cursor != buffers->overflow.items)
        memmove(buffers->overflow.items, input->cursor, unread);
    ARRAY_RESERVE(buffers->overflow, unread + block->length + INPUT_PADDING);
    if (buffers->current)
        memcpy(buffers->overflow.items, input->cursor, unread);

    memcpy(buffers->overflow.items + unread, block->bytes + BLOCK_HEADROOM,
           block->length + INPUT_PADDING);
    input->cursor = buffers->overflow.items;
    input->end = input->cursor + unread + block->length;
}

bool input_await(struct input *input)
{
    struct input_buffers *buffers = input->buffers;
    if (input->ending != INPUT_MORE)
        return false;

    struct block *block = channel_receive(&buffers->filled);
    if (!block) {
        input->ending = decoder_ending(buffers->decoder, &input->problem);
        input->is_replaced = decoder_is_replaced(buffers->decoder);
        return false;
    }
    input->is_quiet = block->length == 0;
    if (input->is_quiet) {
        channel_send(&buffers->empty, block);
        return true;
    }

    struct span fresh = { block->bytes + BLOCK_HEADROOM, block->length };
    if (!expansion_admit(&input->expansion, fresh, block->packed_end, &input->problem)) {
        input->ending = INPUT_FAILED;
        return false;
    }

    size_t unread = (size_t)(input->end - input->cursor);
    if (unread <= BLOCK_HEADROOM) {
        char *start = block->bytes + BLOCK_HEADROOM - unread;
        input->cursor = memcpy(start, input->cursor, unread);
        input->end = start + unread + block->length;
    } else {
        continue_in_overflow(input, block);
        channel_send(&buffers->empty, block);
        block = NULL;
    }

    if (buffers->current)
        channel_send(&buffers->empty, buffers->current);
    buffers->current = block;
    return true;
}

bool input_refill(struct input *input)
{
    while (input_await(input))
        if (!input->is_quiet)
            return true;
    return false;
}

void input_stop_following(struct input *input)
{
    if (input->listener)
        decoder_stop_following(input->buffers->decoder);
}

void input_expect_end(struct input *input)
{
    if (input->listener)
        decoder_expect_end(input->buffers->decoder);
}

struct span input_whole_lines(const struct input *input)
{
    const char *last = memrchr(input->cursor, '\n', (size_t)(input->end - input->cursor));
    return span_between(input->cursor, last ? last + 1 : input->cursor);
}

struct span input_start(struct input *input, size_t wanted)
{
    bool is_slow = input->listener && input->listener->follows && input->ending == INPUT_MORE &&
                   (size_t)(input->end - input->cursor) < wanted;
    return is_slow ? input_whole_lines(input) : input_peek(input, wanted);
}

struct span input_peek(struct input *input, size_t wanted)
{
    while ((size_t)(input->end - input->cursor) < wanted && input_refill(input))
        continue;
    return span_between(input->cursor, input->end);
}

struct span input_sample(const char *path, char *buffer, size_t wanted)
{
    struct stat status;
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    int descriptor = is_regular ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    struct span start = { buffer, 0 };
    if (descriptor >= 0) {
        const atomic_bool abandoned = false;
        struct decoder *decoder = decoder_new(descriptor, NULL, &abandoned);
        start.length = decoder_read(decoder, buffer, wanted);
        decoder_free(decoder);
    }
    memset(buffer + start.length, 0, INPUT_PADDING);
    return span_skip_byte_order_mark(start);
}

/* Refills until a line feed is unread or the input ends. False if the line is too long. */
static bool complete_line(struct input *input)
{
    size_t searched = 0;
    for (;;) {
        size_t unread = (size_t)(input->end - input->cursor);
        if (memchr(input->cursor + searched, '\n', unread - searched))
            return true;

        if (unread > INPUT_LINE_LIMIT) {
            input->ending = INPUT_FAILED;
            return error_set(&input->problem, "line %" PRIu64 " is longer than the limit of %d MiB",
                             input->line + 1, INPUT_LINE_LIMIT >> 20);
        }
        searched = unread;
        if (input->listener)
            input->listener->between_lines(input->listener, input);
        if (!input_await(input)) {
            input->has_partial_line |= unread > 0;
            return true;
        }
    }
}

bool input_next_line(struct input *input, struct span *line)
{
    if (!complete_line(input))
        return false;

    struct span unread = span_between(input->cursor, input->end);
    if (!span_next_line(&unread, line))
        return false;
    input->has_stopped = input->stops_at && input->stops_at(*line);
    if (input->has_stopped)
        return false;
    input->cursor = unread.start;
    input->line++;
    return true;
}

bool input_check(const struct input *input, struct error *error)
{
    return input->ending != INPUT_FAILED || error_set(error, "%s", input->problem.message);
}
