/* A set of the ids below a limit, as bits. Going through a sparse one skips 64 ids at a time. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct id_set {
    uint64_t *words; /* for the owner to free */
    size_t limit;
};

static inline struct id_set id_set_new(size_t limit)
{
    return (struct id_set){ NEW_ARRAY(uint64_t, limit / 64 + 1), limit };
}

static inline void id_set_add(struct id_set set, uint32_t id)
{
    set.words[id / 64] |= (uint64_t)1 << id % 64;
}

static inline bool id_set_has(struct id_set set, uint32_t id)
{
    return set.words[id / 64] >> id % 64 & 1;
}

/* The indexes of the amounts that are not zero. */
struct id_set id_set_of_nonzero(const int64_t *amounts, size_t count);

/* Both must have the same limit. */
void id_set_add_all(struct id_set set, struct id_set added);

/* Whether they have the same members below the lower of their limits. */
bool id_sets_agree(struct id_set left, struct id_set right);

struct id_walk {
    struct id_set set;
    size_t next_word;
    uint64_t rest; /* of the word before that */
    uint32_t id;
};

/* Steps to the next member, in rising order. A walk starts with nothing but its set. */
static inline bool id_walk_next(struct id_walk *walk)
{
    while (walk->rest == 0) {
        if (walk->next_word > walk->set.limit / 64)
            return false;
        walk->rest = walk->set.words[walk->next_word++];
    }
    walk->id = (uint32_t)(walk->next_word - 1) * 64 + (uint32_t)__builtin_ctzll(walk->rest);
    walk->rest &= walk->rest - 1;
    return true;
}
