/* Passes over text that holds none of a few marks, looking at only some of its bytes. */
#pragma once

#include "io/input.h"

enum {
    SHORTEST_MARK = 10,
    SIEVE_BITS = 16,
};

struct sieve {
    uint8_t bits[(1 << SIEVE_BITS) / 8]; /* set by the hashes of parts of the marks */
};

/* The list ends with NULL. */
void sieve_add(struct sieve *sieve, const char *const *marks);

/* The first place at which a mark may start, or NULL. */
const char *sieve_find(const struct sieve *sieve, struct span text);

/* Consumes lines, up to one that may have a mark. Of a very long line only the end may be left. */
void sieve_skip_lines(const struct sieve *sieve, struct input *input);
