/* The ids of a trace's tables, and its time axis. */
#pragma once

#include <stdint.h>

typedef uint32_t function_id;
typedef uint32_t location_id;
typedef uint32_t mapping_id;
typedef uint32_t stack_id;
typedef uint32_t track_id;
typedef uint32_t site_id;
typedef uint32_t metric_id;

/* A place on a recording's axis, counted from its start: nanoseconds, where the axis is time. */
typedef int64_t instant;

#define END_OF_TIME INT64_MAX

/* Half-open. */
struct time_range {
    instant from;
    instant to;
};

#define WHOLE_RUN ((struct time_range){ 0, END_OF_TIME })
