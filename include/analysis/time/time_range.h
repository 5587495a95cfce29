/* Ranges on a trace's axis: as users type them, and as they read them. */
#pragma once

#include "model/trace.h"

const struct unit *time_axis(const struct trace *trace);

/* What a range does under a metric. */
enum range_effect {
    RANGE_REFUSED,         /* time_require_metric says why */
    RANGE_LIMITS_COUNTERS, /* and nothing else, since only they have times */
    RANGE_LIMITS_COSTS,
    RANGE_SIFTS_OBJECTS, /* by when they were allocated */
};

enum range_effect time_range_effect(const struct trace *trace, metric_id metric);

/* False, with an error that names a metric to choose instead, if this one has no times. */
bool time_require_metric(const struct trace *trace, metric_id metric, struct error *error);

/* Whether it falls between the snapshots of a series, or of one side of a diff, and so reads 0. */
bool time_range_is_unseen(const struct trace *trace, metric_id metric, struct time_range range);

/* From the start to the trace's duration. */
struct time_range time_whole_run(const struct trace *trace);

static inline bool time_ranges_equal(struct time_range left, struct time_range right)
{
    return left.from == right.from && left.to == right.to;
}

/* Reads FROM..TO into a range that is not empty. It may end late, as a diff's base may. */
bool time_range_read(const struct trace *trace, const char *text, struct time_range *range,
                     struct error *error);

/* The text that parses back to this range; NULL for the whole run. The caller frees it. */
char *time_range_format(const struct trace *trace, struct time_range range);

/* For people: "700 ms to 1.20 s". The caller frees it. */
char *time_range_describe(const struct trace *trace, struct time_range range);
