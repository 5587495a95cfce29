#include "decoder.h"

#include "base/units.h"
#include "io/packing.h"
#include "tail.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    RAW_CAPACITY = 128 * 1024,
    WAIT_MILLISECONDS = 25,
    LAST_WORD_MILLISECONDS = 500, /* a recorder may add notes after the closing comments */
    ZSTD_LARGEST_WINDOW_LOG = 31, /* what `zstd --long=31` writes */
    ZSTD_BLOCK_HEADER = 3,
    GZIP_WINDOW_BITS = 15 + 16,
};

/* Decodes some raw bytes into the buffer and returns how many came out. */
typedef size_t decode_function(struct decoder *decoder, char *buffer, size_t capacity);

struct decoder {
    int descriptor;
    struct progress *progress;
    const atomic_bool *abandoned;

    unsigned char raw[RAW_CAPACITY];
    size_t raw_used;
    size_t raw_length;
    uint64_t raw_total;
    bool raw_ended;

    decode_function *decode;
    z_stream gzip;
    ZSTD_DStream *zstd;
    bool is_drained; /* zstd takes repeated calls that have nothing to do for a fault */
    bool is_inside_frame;
    bool is_in_padding;

    enum input_end ending;
    struct error problem;

    /* For a watched input. */
    const char *path;
    const atomic_bool *follows;
    atomic_bool may_grow;
    atomic_bool expects_end;
    struct tail tail;
    int64_t last_arrival;
    bool is_replaced;
};

static void stop(struct decoder *decoder, enum input_end ending, const char *problem)
{
    decoder->ending = ending;
    error_format(&decoder->problem, "%s", problem);
}

static bool is_following(const struct decoder *decoder)
{
    return decoder->may_grow && *decoder->follows;
}

static void stop_as_replaced(struct decoder *decoder)
{
    decoder->ending = INPUT_FAILED;
    decoder->is_replaced = true;
}

static void note_silence(struct decoder *decoder)
{
    decoder->raw_ended = decoder->expects_end && !decoder->is_inside_frame &&
                         clock_nanoseconds() - decoder->last_arrival >
                             LAST_WORD_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
}

static void wait_at_end_of_file(struct decoder *decoder)
{
    note_silence(decoder);
    if (decoder->raw_ended)
        return;
    if (tail_check_name(decoder->path, decoder->descriptor, &decoder->problem))
        poll(NULL, 0, WAIT_MILLISECONDS);
    else
        stop_as_replaced(decoder);
}

/* Appends to the raw bytes, notes their end, or waits for a moment in vain. */
static void read_raw(struct decoder *decoder)
{
    if (decoder->raw_used == decoder->raw_length)
        decoder->raw_used = decoder->raw_length = 0;
    if (*decoder->abandoned || progress_is_cancelled(decoder->progress)) {
        stop(decoder, INPUT_FAILED, "cancelled");
        return;
    }
    struct pollfd source = { .fd = decoder->descriptor, .events = POLLIN };
    if (poll(&source, 1, WAIT_MILLISECONDS) == 0) {
        note_silence(decoder);
        return;
    }

    bool follows = is_following(decoder);
    unsigned char *room = decoder->raw + decoder->raw_length;
    ssize_t count = read(decoder->descriptor, room, RAW_CAPACITY - decoder->raw_length);
    if (count < 0) {
        if (errno != EINTR && errno != EAGAIN)
            stop(decoder, INPUT_FAILED, strerror(errno));
    } else if (follows &&
               !tail_check_content(&decoder->tail, decoder->descriptor, &decoder->problem)) {
        stop_as_replaced(decoder);
    } else if (follows && count == 0) {
        wait_at_end_of_file(decoder);
    } else {
        if (follows)
            tail_note(&decoder->tail, decoder->descriptor, room, (size_t)count);
        decoder->raw_length += (size_t)count;
        decoder->raw_total += (uint64_t)count;
        decoder->raw_ended = count == 0;
        decoder->last_arrival = clock_nanoseconds();
        progress_advance(decoder->progress, (uint64_t)count);
    }
}

static size_t decode_plain(struct decoder *decoder, char *buffer, size_t capacity)
{
    size_t count = MIN(capacity, decoder->raw_length - decoder->raw_used);
    memcpy(buffer, decoder->raw + decoder->raw_used, count);
    decoder->raw_used += count;
    return count;
}

static size_t decode_gzip(struct decoder *decoder, char *buffer, size_t capacity)
{
    z_stream *stream = &decoder->gzip;
    stream->next_in = decoder->raw + decoder->raw_used;
    stream->avail_in = (uInt)(decoder->raw_length - decoder->raw_used);
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = (uInt)capacity;
    decoder->is_inside_frame |= stream->avail_in > 0;

    int status = inflate(stream, Z_NO_FLUSH);
    decoder->raw_used = decoder->raw_length - stream->avail_in;
    if (status == Z_STREAM_END) {
        decoder->is_inside_frame = false;
        inflateReset(stream);
    } else if (status == Z_MEM_ERROR) {
        memory_require(NULL);
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
        stop(decoder, INPUT_CORRUPT, stream->msg ? stream->msg : "not gzip data");
    }
    return capacity - stream->avail_out;
}

static size_t decode_zstd(struct decoder *decoder, char *buffer, size_t capacity)
{
    if (decoder->is_drained && decoder->raw_used == decoder->raw_length)
        return 0;

    /*
     * A call that fails reports none of its output. Taking the bytes that are already decoded
     * first, and then only one block's worth of input, keeps everything before the damage.
     */
    ZSTD_outBuffer out = { .dst = buffer, .size = capacity };
    ZSTD_inBuffer in = { .src = decoder->raw, .size = decoder->raw_used, .pos = decoder->raw_used };
    size_t wanted = ZSTD_decompressStream(decoder->zstd, &out, &in);
    if (!ZSTD_isError(wanted) && out.pos == 0 && in.pos < decoder->raw_length) {
        size_t rest_of_block = wanted > ZSTD_BLOCK_HEADER ? wanted - ZSTD_BLOCK_HEADER : 1;
        in.size = MIN(decoder->raw_length, in.pos + rest_of_block);
        wanted = ZSTD_decompressStream(decoder->zstd, &out, &in);
    }

    if (out.pos > 0 || in.pos > decoder->raw_used)
        decoder->is_inside_frame = wanted != 0;
    decoder->raw_used = in.pos;
    decoder->is_drained = out.pos == 0;

    if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation)
        memory_require(NULL);
    if (ZSTD_isError(wanted))
        stop(decoder, INPUT_CORRUPT, ZSTD_getErrorName(wanted));
    return out.pos;
}

static void choose_method(struct decoder *decoder)
{
    while (decoder->raw_length < PACKING_MAGIC_LENGTH && !decoder->raw_ended &&
           decoder->ending == INPUT_MORE)
        read_raw(decoder);

    enum packing packing = packing_of_magic(decoder->raw);
    if (packing == PACKING_GZIP) {
        decoder->decode = decode_gzip;
        if (inflateInit2(&decoder->gzip, GZIP_WINDOW_BITS) != Z_OK)
            memory_require(NULL);
    } else if (packing == PACKING_ZSTD) {
        decoder->decode = decode_zstd;
        decoder->zstd = memory_require(ZSTD_createDStream());
        ZSTD_DCtx_setParameter(decoder->zstd, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW_LOG);
    } else {
        decoder->decode = decode_plain;
    }
}

/* Tapes and block devices fill up a file with zeros. No frame starts with one. */
static bool is_at_padding(const struct decoder *decoder)
{
    return decoder->is_in_padding ||
           (decoder->decode != decode_plain && !decoder->is_inside_frame &&
            decoder->raw_used < decoder->raw_length && decoder->raw[decoder->raw_used] == 0);
}

/* Zeros that more data follows may stand for a frame that was lost. */
static size_t skip_padding(struct decoder *decoder)
{
    decoder->is_in_padding = true;
    while (decoder->raw_used < decoder->raw_length && decoder->raw[decoder->raw_used] == 0)
        decoder->raw_used++;
    if (decoder->raw_used < decoder->raw_length)
        stop(decoder, INPUT_CORRUPT, "a gap of zeros");
    return 0;
}

size_t decoder_read(struct decoder *decoder, char *buffer, size_t capacity)
{
    if (!decoder->decode)
        choose_method(decoder);
    if (progress_is_cancelled(decoder->progress))
        stop(decoder, INPUT_FAILED, "cancelled");

    int64_t deadline = clock_nanoseconds() + WAIT_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
    size_t length = 0;
    while (length < capacity && decoder->ending == INPUT_MORE) {
        size_t count = is_at_padding(decoder)
                           ? skip_padding(decoder)
                           : decoder->decode(decoder, buffer + length, capacity - length);
        length += count;
        if (count > 0 || decoder->raw_used < decoder->raw_length || decoder->ending != INPUT_MORE)
            continue;

        if (decoder->raw_ended)
            decoder->ending = decoder->is_inside_frame ? INPUT_CUT_OFF : INPUT_COMPLETE;
        else if (decoder->path && clock_nanoseconds() >= deadline)
            break;
        else
            read_raw(decoder);
    }
    return length;
}

uint64_t decoder_position(const struct decoder *decoder)
{
    return decoder->raw_total - (decoder->raw_length - decoder->raw_used);
}

enum input_end decoder_ending(const struct decoder *decoder, struct error *problem)
{
    *problem = decoder->problem;
    return decoder->ending;
}

bool decoder_has_ended(const struct decoder *decoder)
{
    return decoder->ending != INPUT_MORE;
}

bool decoder_is_replaced(const struct decoder *decoder)
{
    return decoder->is_replaced;
}

void decoder_watch(struct decoder *decoder, const char *path, const atomic_bool *follows)
{
    struct stat status;
    decoder->path = path;
    decoder->follows = follows;
    decoder->may_grow = fstat(decoder->descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

void decoder_stop_following(struct decoder *decoder)
{
    decoder->may_grow = false;
}

void decoder_expect_end(struct decoder *decoder)
{
    decoder->expects_end = true;
}

struct decoder *decoder_new(int descriptor, struct progress *progress, const atomic_bool *abandoned)
{
    struct decoder *decoder = NEW(struct decoder);
    decoder->descriptor = descriptor;
    decoder->progress = progress;
    decoder->abandoned = abandoned;
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->decode == decode_gzip)
        inflateEnd(&decoder->gzip);
    ZSTD_freeDStream(decoder->zstd);
    close(decoder->descriptor);
    free(decoder);
}
