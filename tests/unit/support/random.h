/* A seeded generator, so that a failing property test fails the same way again. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* The state is the seed at first. */
struct random {
    uint64_t state;
};

#define RANDOM_PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

uint32_t random_below(struct random *random, size_t limit);
bool random_one_in(struct random *random, uint32_t odds);

/* Up to `longest` bytes of the alphabet. The caller frees them. */
char *random_text(struct random *random, const char *alphabet, size_t longest);
