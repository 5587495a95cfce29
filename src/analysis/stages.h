/* What an analysis caches between queries. */
#pragma once

#include "analysis/analysis.h"
#include "object_filter.h"

/* Beside hidden_costs: the site is on a track that is filtered out, so no account includes it. */
enum {
    HIDDEN_TRACK = 4
};

/* Every size that each site allocated in a range. */
struct size_census {
    bool is_complete;
    struct time_range range;
    size_counts counts;
};

/* Every site's live bytes over a range, from which any row's sparkline is a quick sum. */
struct level_census {
    struct time_range range;
    size_t bucket_count; /* 0 until the census has been taken */
    bool is_usable;      /* otherwise the logs have to be replayed */
    level_changes changes;
};

struct analysis_stages {
    struct object_filter object_filter; /* what the held sites were built for */
    struct site_costs *costs;

    struct rule_matcher *matcher;
    const struct rule_matches *matches;
    uint8_t *verdicts; /* by class */
    uint8_t *hidden;   /* by site, a set of hidden_costs and HIDDEN_TRACK */

    struct call_tree *shape;
    struct shaping shaping; /* what `shape` was built for */
    struct tree *trees[2];  /* top-down and inverted; NULL until needed */

    struct weights **weights; /* by metric; NULL until needed */
    struct weights *presence;
    struct comparison *comparison;     /* comparison.c */
    struct frame_finder *frame_finder; /* node_frame.c */
    struct size_census sizes;          /* sizes.c */
    struct level_census levels;        /* node_levels.c */
    struct object_census *objects;     /* objects/census.c */
};

void census_free(struct object_census *census);
void comparison_free(struct comparison *comparison);
void frame_finder_free(struct frame_finder *finder);
