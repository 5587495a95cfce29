/* What each track was doing when, told by the function at one depth of its stacks. */
#pragma once

#include "analysis/engine/result.h"

enum {
    LEGEND_LIMIT = 6,
    LANE_OTHER = LEGEND_LIMIT, /* the functions that the legend leaves out, together */
    LANE_IDLE,
};

struct lanes_request {
    uint32_t depth; /* as tree_depth counts; a shorter stack shows its last frame */
    const track_id *tracks;
    size_t track_count;
    size_t bucket_count; /* over the query's range */
};

/* The legend is of all kept tracks, so it does not depend on which are asked for. */
struct lanes {
    label_id legend[LEGEND_LIMIT]; /* heaviest first */
    size_t legend_count;
    bool has_others;
    uint32_t deepest; /* of the stacks under the query's top */

    /* [lane * bucket_count + bucket]: an entry of the legend, LANE_OTHER or LANE_IDLE. */
    uint8_t *tiles;
};

/* The chosen metric if it has times, or else the first that has; NO_ID if none has. */
metric_id lanes_metric(const struct result *result);

/* Of the stacks under the query's top. False when cancelled, with nothing to free. */
bool lanes_make(const struct result *result, struct lanes_request request, struct lanes *lanes,
                struct progress *progress);
void lanes_free(struct lanes *lanes);
