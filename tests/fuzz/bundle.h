/*
 * Several files as one input. A line `--- NAME` starts a file. What comes before the first such
 * line is the file "input", so most inputs are just what they seem.
 */
#pragma once

#include "base/text.h"

#define MAIN_FILE "input"

enum {
    BUNDLE_CAPACITY = 12,
    BUNDLE_NAME_CAPACITY = 64,
};

struct bundle {
    struct bundled_file {
        char name[BUNDLE_NAME_CAPACITY];
        struct span content;
    } files[BUNDLE_CAPACITY];
    size_t count;
};

struct bundle bundle_split(struct span input);

/* Both act on the working directory, which no name can lead out of. */
void bundle_write(const struct bundle *bundle);
void bundle_remove(const struct bundle *bundle);

/* The caller frees the bytes. INPUT_PADDING zero bytes follow them, and nothing more. */
char *read_whole_file(const char *path, size_t *length);
