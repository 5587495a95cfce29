#include "io/expansion.h"

enum {
    BLANKS_LIMIT = 16 * 1024 * 1024,
    EXCESS_LIMIT = 32 * 1024 * 1024,

    /* gzip cannot pass 1,032. zstd reaches 10,000 on one line repeated, and 32,000 on one byte. */
    RATIO_LIMIT = 4000,
};

bool expansion_admit(struct expansion_guard *guard, struct span block, uint64_t packed,
                     struct error *error)
{
    guard->blanks = span_trim(block).length == 0 ? guard->blanks + block.length : 0;
    if (guard->blanks > BLANKS_LIMIT)
        return error_set(error,
                         "it has more than the limit of %d MiB of blanks in a row; copy or record "
                         "it again",
                         BLANKS_LIMIT >> 20);

    guard->excess += block.length;
    guard->excess -= MIN(guard->excess, (packed - guard->packed_seen) * RATIO_LIMIT);
    guard->packed_seen = packed;
    return guard->excess <= EXCESS_LIMIT ||
           error_set(error,
                     "it unpacks to more than the limit of %d times its size; if it is a real "
                     "trace, use 'zstd -dc FILE | stackdive -'",
                     RATIO_LIMIT);
}

void expansion_excuse(struct expansion_guard *guard)
{
    guard->excess = 0;
}
