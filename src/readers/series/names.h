/* What a snapshot's file name tells of it. */
#pragma once

#include "../reader.h"

/* Takes a decimal number off a name's end, with the text before it; or else nothing. */
bool name_take_number(struct span *name, const char *before, int64_t *number);

/* Whether the reader's format has such names. An ending for compression is passed over. */
bool moment_of_name(const struct reader *reader, const char *name, struct heap_moment *moment);

/* If the reader's files are snapshots, tells the builder so, and what the file's name says. */
void moment_note(const struct reader *reader, struct builder *builder);
