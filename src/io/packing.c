#include "io/packing.h"

#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum packing packing_of_magic(const unsigned char magic[static PACKING_MAGIC_LENGTH])
{
    bool is_skippable_frame =
        (magic[0] & 0xf0) == 0x50 && memcmp(magic + 1, "\x2a\x4d\x18", 3) == 0;
    if (is_skippable_frame || memcmp(magic, "\x28\xb5\x2f\xfd", PACKING_MAGIC_LENGTH) == 0)
        return PACKING_ZSTD;
    return memcmp(magic, "\x1f\x8b", 2) == 0 ? PACKING_GZIP : PACKING_NONE;
}

enum packing packing_of_file(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return PACKING_NONE;

    unsigned char magic[PACKING_MAGIC_LENGTH];
    bool has_magic = fread(magic, sizeof magic, 1, file) == 1;
    fclose(file);
    return has_magic ? packing_of_magic(magic) : PACKING_NONE;
}

enum packing packing_of_name(const char *path)
{
    if (span_ends_with(span_of(path), ".gz"))
        return PACKING_GZIP;
    return span_ends_with(span_of(path), ".zst") ? PACKING_ZSTD : PACKING_NONE;
}

void packing_write_gzip(const struct span *parts, size_t count, FILE *out,
                        const struct progress *progress)
{
    enum {
        WINDOW_BITS_WITH_HEADER = MAX_WBITS + 16,
        MEMORY_LEVEL = 8,
    };
    z_stream stream = { 0 };
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WINDOW_BITS_WITH_HEADER,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        memory_require(NULL);

    for (size_t i = 0; i < count; i++) {
        stream.next_in = (const Bytef *)parts[i].start;
        stream.avail_in = (uInt)parts[i].length;
        do {
            Bytef block[64 * 1024];
            stream.next_out = block;
            stream.avail_out = sizeof block;
            deflate(&stream, i + 1 == count ? Z_FINISH : Z_NO_FLUSH);
            fwrite(block, 1, sizeof block - stream.avail_out, out);
        } while (stream.avail_out == 0 && !ferror(out) && !progress_is_cancelled(progress));
    }
    deflateEnd(&stream);
}

static void write_zstd(struct span content, FILE *out)
{
    size_t room = ZSTD_compressBound(content.length);
    char *packed = memory_resize(NULL, room, 1);
    size_t length = ZSTD_compress(packed, room, content.start, content.length, ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(length))
        memory_require(NULL);
    fwrite(packed, 1, length, out);
    free(packed);
}

void packing_write(enum packing packing, struct span content, FILE *out)
{
    if (packing == PACKING_GZIP)
        packing_write_gzip(&content, 1, out, NULL);
    else if (packing == PACKING_ZSTD)
        write_zstd(content, out);
    else
        fwrite(content.start, 1, content.length, out);
}
