/* What --depth and --min-percent left out of an export. */
#pragma once

#include "analysis/graph/graph.h"
#include "analysis/reports/listing.h"

struct pruning {
    int64_t amount;
    size_t count;
    const char *singular; /* of what is counted */
    const char *plural;
    const struct unit *unit; /* of the amount; NULL for the chosen metric's */
};

/* Counts a row that is too small to keep. Totals overlap, so it is counted by its own cost. */
static inline bool pruning_takes(struct pruning *pruning, double threshold, int64_t total,
                                 int64_t self)
{
    if ((double)MAX(amount_magnitude(total), amount_magnitude(self)) >= threshold)
        return false;
    pruning->amount += self;
    pruning->count++;
    return true;
}

static inline struct pruning pruning_of_branches(int64_t amount, size_t count)
{
    return (struct pruning){ amount, count, .singular = "branch", .plural = "branches" };
}

static inline struct pruning pruning_of_listing(const struct listing *listing)
{
    return pruning_of_branches(listing->pruned, listing->pruned_branches);
}

static inline struct pruning pruning_of_excerpt(const struct graph_excerpt *excerpt)
{
    return (struct pruning){ excerpt->pruned, excerpt->pruned_edges, .singular = "edge",
                             .plural = "edges" };
}
