/*
 * What a chart of the chosen metric shows. A bucket of a level holds its highest instant, so that
 * a spike survives; a bucket of any other metric holds the sum.
 */
#pragma once

#include "analysis/engine/result.h"

enum {
    TIMELINE_BAND_LIMIT = 6
};

struct timeline_bucket {
    int64_t bands[TIMELINE_BAND_LIMIT];
    int64_t total; /* of the bands */
};

/* The caller sets the first two members. A zeroed timeline has no buckets. */
struct timeline {
    struct time_range range;
    size_t bucket_count;

    struct timeline_bucket *buckets;
    size_t band_count;                  /* the last band is the rest, and has no node */
    node_id nodes[TIMELINE_BAND_LIMIT]; /* by band */
};

/* Whether the chosen metric is charted as the live heap. */
bool timeline_is_level(const struct result *result);

/* These replay logs, and return false only when cancelled. The timeline must be freed even then. */

/* The query's subtree, divided among the branches that weigh most in the whole run. */
bool timeline_of_contributors(struct timeline *timeline, const struct result *result,
                              struct progress *progress);

/* One node against the whole tree. Each is taken at its own highest instant. */
bool timeline_of_node(struct timeline *timeline, const struct result *result, node_id node,
                      struct progress *progress);

void timeline_free(struct timeline *timeline);

struct timeline_peak {
    struct time_range range; /* one instant for a level; otherwise a bucket */
    int64_t value;
};

/* The first place where a node is highest, with the whole run in this many buckets. */
bool timeline_find_peak(const struct result *result, node_id node, size_t bucket_count,
                        struct timeline_peak *peak, struct progress *progress);
