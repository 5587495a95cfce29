/* Compressing what is in memory. Unpacking is the business of io/input. */
#pragma once

#include "base/progress.h"
#include "base/span.h"

#include <stdio.h>

enum packing {
    PACKING_NONE,
    PACKING_GZIP,
    PACKING_ZSTD,
};

enum {
    PACKING_MAGIC_LENGTH = 4
};

enum packing packing_of_magic(const unsigned char magic[static PACKING_MAGIC_LENGTH]);

/* As its first bytes show; PACKING_NONE if it cannot be read. */
enum packing packing_of_file(const char *path);

/* As its extension promises. */
enum packing packing_of_name(const char *path);

/* The content must be shorter than 4 GiB. */
void packing_write(enum packing packing, struct span content, FILE *out);

/* The same for several parts in a row. It stops early when the stream fails or on a cancel. */
void packing_write_gzip(const struct span *parts, size_t count, FILE *out,
                        const struct progress *progress);
