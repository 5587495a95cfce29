/* What each site costs within a range, before any rule. */
#pragma once

#include "model/site_table.h"

/* Shared (base/shared.h). */
struct site_costs {
    struct time_range range;
    int64_t **of_metric; /* by metric and site; NULL for a metric whose whole-run costs stand */
    size_t metric_count;
};

/* Replays the logs, unless the range is the whole run. NULL when cancelled. */
struct site_costs *site_costs_new(const struct site_table *sites, struct time_range range,
                                  struct progress *progress);

/* By site. */
const int64_t *site_costs_of(const struct site_costs *costs, const struct site_table *sites,
                             metric_id metric);
