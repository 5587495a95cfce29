#include "base/id_set.h"

#include <string.h>

struct id_set id_set_of_nonzero(const int64_t *amounts, size_t count)
{
    struct id_set set = id_set_new(count);
    for (size_t first = 0; first < count; first += 64) {
        uint64_t word = 0;
        for (size_t id = first, end = MIN(first + 64, count); id < end; id++)
            word |= (uint64_t)(amounts[id] != 0) << id % 64;
        set.words[first / 64] = word;
    }
    return set;
}

void id_set_add_all(struct id_set set, struct id_set added)
{
    for (size_t i = 0; i <= set.limit / 64; i++)
        set.words[i] |= added.words[i];
}

bool id_sets_agree(struct id_set left, struct id_set right)
{
    size_t limit = MIN(left.limit, right.limit);
    uint64_t last_changes = left.words[limit / 64] ^ right.words[limit / 64];
    return last_changes % ((uint64_t)1 << limit % 64) == 0 &&
           memcmp(left.words, right.words, limit / 64 * sizeof *left.words) == 0;
}
