/* The tracks that a query keeps, and how costs are spread over them. */
#pragma once

#include "analysis/engine/result.h"

/* "3.1 worker": process, thread and label, as far as they tell tracks apart. Free it. */
char *track_name(const struct trace *trace, track_id id);

/* How many are kept: "12 of 135", or "135" without a filter. The caller frees it. */
char *tracks_describe(const struct result *result);

/* In bytes: the sum of the peaks of the files that have a kept track. 0 when unknown. */
int64_t tracks_peak_rss(const struct result *result);

/* A node's visible cost in the chosen metric on each track, kept or not. The caller frees them. */
int64_t *tracks_weigh(const struct result *result, node_id node);

struct track_cost {
    track_id track;
    uint32_t row; /* among the kept tracks */
    int64_t cost;
};

/* One node's cost over the kept tracks. Those where it costs nothing count too. */
struct spread {
    ARRAY(struct track_cost) tracks; /* by row, until sorted */
    int64_t total;
    int64_t magnitude; /* the same without signs, to which shares refer */
    int64_t minimum;
    int64_t mean; /* rounded */
    int64_t maximum;
};

/* Not for a diff, whose tracks belong to two runs. */
struct spread spread_of_node(const struct result *result, node_id node);
void spread_sort_by_cost(struct spread *spread);
void spread_free(struct spread *spread);
