/* The histogram of allocation sizes, over the query's range. Hide rules apply; leak rules do not.
 */
#pragma once

#include "analysis/engine/result.h"

/* The first bin holds up to 8 bytes, and each further one up to twice as many. */
enum {
    SIZE_BINS = 60
};

struct size_bin {
    int64_t count;
    int64_t bytes;
};

struct size_histogram {
    struct size_bin bins[SIZE_BINS];
    struct size_bin total;
    size_t first; /* the bins from `first` up to `end` hold everything */
    size_t end;
};

/* Both are included in the bin. */
int64_t size_bin_smallest(size_t bin);
int64_t size_bin_largest(size_t bin);

/* Of a node's stacks. Only the first call for a range replays the log. False when cancelled. */
bool sizes_of_node(const struct result *result, node_id node, struct size_histogram *histogram,
                   struct progress *progress);

struct size_tally {
    int64_t size;
    int64_t count;
};

typedef ARRAY(struct size_tally) size_tallies;

/* Every size that the query's subtree allocated, smallest first. The caller frees them. */
size_tallies sizes_exact(const struct result *result);
