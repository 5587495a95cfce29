/* The metrics that a sample of each event is charged to. */
#pragma once

#include "model/building/builder.h"

struct event_metrics {
    metric_id samples;
    metric_id period; /* NO_ID where perf printed none */
};

struct event {
    struct event_metrics own;
    struct event_metrics all_cores; /* both NO_ID unless it is counted on one kind of core */
    bool is_off_cpu;                /* summed up at the end, and stamped with a made-up time */
};

/* A zeroed table is empty. */
struct event_table {
    ARRAY(struct event) events;
    struct id_map event_of_name;
};

/* Adds the metrics of an event that is new. */
struct event event_table_intern(struct event_table *table, struct builder *builder,
                                struct span name, bool has_period);
void event_table_free(struct event_table *table);
