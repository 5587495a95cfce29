/* Tells a file that has only grown from one that was cut, written anew, or replaced. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <sys/types.h>

enum {
    TAIL_LENGTH = 256
};

/* The last bytes that were read. A zeroed one is of a file's start. */
struct tail {
    off_t end;
    size_t length;
    char bytes[TAIL_LENGTH];
};

/* Notes the bytes that come next, and the offset after them. */
void tail_note(struct tail *tail, const void *bytes, size_t count, off_t end);

/* False, with an error, unless the file still has those bytes in their place. */
bool tail_check_content(const struct tail *tail, int descriptor, struct error *error);

/* False, with an error, if the path now leads to another file. One that is only moved goes on. */
bool tail_check_name(const char *path, int descriptor, struct error *error);
