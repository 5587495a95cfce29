/* Passes over text that holds none of a few marks, looking at only some of its bytes. */
#pragma once

#include "io/input.h"

enum {
    SHORTEST_MARK = 10,
    SIEVE_BITS = 16,
};

struct sieve {
    uint8_t pieces[(1 << SIEVE_BITS) / 8]; /* a bit for each hash of four bytes of a mark */
};

/* The list ends with NULL. */
void sieve_add(struct sieve *sieve, const char *const *marks);

/* A place no later than within the first mark, or NULL if there is none. It may be no mark. */
const char *sieve_find(const struct sieve *sieve, struct span text);

/* Consumes lines, up to one that may have a mark. Of a very long line only the end may be left. */
void sieve_skip_lines(const struct sieve *sieve, struct input *input);
