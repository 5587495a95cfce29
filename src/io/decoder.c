#include "decoder.h"

#include "base/units.h"
#include "intake.h"
#include "io/packing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    ZSTD_LARGEST_WINDOW_LOG = 31, /* what `zstd --long=31` writes */
    ZSTD_BLOCK_HEADER = 3,
    GZIP_WINDOW_BITS = 15 + 16,
};

/* Decodes some raw bytes into the buffer and returns how many came out. */
typedef size_t decode_function(struct decoder *decoder, char *buffer, size_t capacity);

struct decoder {
    struct intake raw;

    decode_function *decode;
    z_stream gzip;
    ZSTD_DStream *zstd;
    bool is_drained; /* zstd takes repeated calls that have nothing to do for a fault */
    bool is_inside_frame;
    bool is_in_padding;

    enum input_end ending;
    struct error problem;
};

static void stop(struct decoder *decoder, enum input_end ending, const char *problem)
{
    decoder->ending = ending;
    error_format(&decoder->problem, "%s", problem);
}

static void read_raw(struct decoder *decoder)
{
    intake_read(&decoder->raw, !decoder->is_inside_frame);
    if (decoder->raw.has_failed)
        stop(decoder, INPUT_FAILED, decoder->raw.problem.message);
}

static size_t decode_plain(struct decoder *decoder, char *buffer, size_t capacity)
{
    size_t count = MIN(capacity, decoder->raw.length - decoder->raw.used);
    memcpy(buffer, decoder->raw.bytes + decoder->raw.used, count);
    decoder->raw.used += count;
    return count;
}

static size_t decode_gzip(struct decoder *decoder, char *buffer, size_t capacity)
{
    z_stream *stream = &decoder->gzip;
    stream->next_in = decoder->raw.bytes + decoder->raw.used;
    stream->avail_in = (uInt)(decoder->raw.length - decoder->raw.used);
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = (uInt)capacity;
    decoder->is_inside_frame |= stream->avail_in > 0;

    int status = inflate(stream, Z_NO_FLUSH);
    decoder->raw.used = decoder->raw.length - stream->avail_in;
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
    if (decoder->is_drained && decoder->raw.used == decoder->raw.length)
        return 0;

    /*
     * A call that fails reports none of its output. Taking the bytes that are already decoded
     * first, and then only one block's worth of input, keeps everything before the damage.
     */
    ZSTD_outBuffer out = { .dst = buffer, .size = capacity };
    ZSTD_inBuffer in = { .src = decoder->raw.bytes,
                         .size = decoder->raw.used,
                         .pos = decoder->raw.used };
    size_t wanted = ZSTD_decompressStream(decoder->zstd, &out, &in);
    if (!ZSTD_isError(wanted) && out.pos == 0 && in.pos < decoder->raw.length) {
        size_t rest_of_block = wanted > ZSTD_BLOCK_HEADER ? wanted - ZSTD_BLOCK_HEADER : 1;
        in.size = MIN(decoder->raw.length, in.pos + rest_of_block);
        wanted = ZSTD_decompressStream(decoder->zstd, &out, &in);
    }

    if (out.pos > 0 || in.pos > decoder->raw.used)
        decoder->is_inside_frame = wanted != 0;
    decoder->raw.used = in.pos;
    decoder->is_drained = out.pos == 0;

    if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation)
        memory_require(NULL);
    if (ZSTD_isError(wanted))
        stop(decoder, INPUT_CORRUPT, ZSTD_getErrorName(wanted));
    return out.pos;
}

static void choose_method(struct decoder *decoder)
{
    while (decoder->raw.length < PACKING_MAGIC_LENGTH && !decoder->raw.has_ended &&
           decoder->ending == INPUT_MORE)
        read_raw(decoder);

    enum packing packing = packing_of_magic(decoder->raw.bytes);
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
            decoder->raw.used < decoder->raw.length && decoder->raw.bytes[decoder->raw.used] == 0);
}

/* Zeros that more data follows may stand for a frame that was lost. */
static size_t skip_padding(struct decoder *decoder)
{
    decoder->is_in_padding = true;
    while (decoder->raw.used < decoder->raw.length && decoder->raw.bytes[decoder->raw.used] == 0)
        decoder->raw.used++;
    if (decoder->raw.used < decoder->raw.length)
        stop(decoder, INPUT_CORRUPT, "a gap of zeros");
    return 0;
}

size_t decoder_read(struct decoder *decoder, char *buffer, size_t capacity)
{
    if (!decoder->decode)
        choose_method(decoder);
    if (progress_is_cancelled(decoder->raw.progress))
        stop(decoder, INPUT_FAILED, "cancelled");

    int64_t deadline = clock_nanoseconds() + INTAKE_WAIT_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
    size_t length = 0;
    while (length < capacity && decoder->ending == INPUT_MORE) {
        size_t count = is_at_padding(decoder)
                           ? skip_padding(decoder)
                           : decoder->decode(decoder, buffer + length, capacity - length);
        length += count;
        if (count > 0 || decoder->raw.used < decoder->raw.length || decoder->ending != INPUT_MORE)
            continue;

        if (decoder->raw.has_ended)
            decoder->ending = decoder->is_inside_frame ? INPUT_CUT_OFF : INPUT_COMPLETE;
        else if (decoder->raw.path && clock_nanoseconds() >= deadline)
            break;
        else
            read_raw(decoder);
    }
    return length;
}

uint64_t decoder_position(const struct decoder *decoder)
{
    return decoder->raw.total - (decoder->raw.length - decoder->raw.used);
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
    return decoder->raw.is_replaced;
}

void decoder_watch(struct decoder *decoder, const char *path, const atomic_bool *follows)
{
    struct stat status;
    decoder->raw.path = path;
    decoder->raw.follows = follows;
    decoder->raw.may_grow = fstat(decoder->raw.descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

void decoder_stop_following(struct decoder *decoder)
{
    decoder->raw.may_grow = false;
}

void decoder_expect_end(struct decoder *decoder)
{
    decoder->raw.expects_end = true;
}

struct decoder *decoder_new(int descriptor, struct progress *progress, const atomic_bool *abandoned)
{
    struct decoder *decoder = NEW(struct decoder);
    decoder->raw.descriptor = descriptor;
    decoder->raw.progress = progress;
    decoder->raw.abandoned = abandoned;
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->decode == decode_gzip)
        inflateEnd(&decoder->gzip);
    ZSTD_freeDStream(decoder->zstd);
    close(decoder->raw.descriptor);
    free(decoder);
}
