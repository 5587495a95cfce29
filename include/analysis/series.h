/* The visible costs over time. These replay logs, and return false only when cancelled. */
#pragma once

#include "analysis/analysis.h"

/* The metric whose series is the live heap; NO_ID for a trace that has none. */
metric_id series_heap_metric(const struct trace *trace);

/* One value for each bucket. Hide rules apply; leak rules do not change what was live. */
bool series_of_whole(const struct analysis *analysis, metric_id metric, struct time_range range,
                     size_t bucket_count, int64_t *values, struct progress *progress);
