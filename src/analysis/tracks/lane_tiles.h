/* Replaying the logs into the tiles of lanes. */
#pragma once

#include "analysis/time/series.h"
#include "analysis/tracks/lanes.h"

/* A site's group is lane * GROUPS_PER_LANE + its entry in the legend. */
enum {
    GROUPS_PER_LANE = LANE_OTHER + 1
};

/* False when cancelled. */
bool lane_tiles_fill(const struct result *result, struct lanes_request request,
                     struct site_groups groups, uint8_t *tiles, struct progress *progress);
