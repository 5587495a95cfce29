/* A named series of readings, stored as runs: a value holds until the next run starts. */
#pragma once

#include "base/array.h"
#include "base/units.h"
#include "model/ids.h"

/* The name of the counter that holds the resident set size. */
#define COUNTER_RSS "rss"

enum counter_type {
    COUNTER_SIGNED,
    COUNTER_UNSIGNED,
    COUNTER_REAL,
};

union counter_value {
    int64_t as_signed;
    uint64_t as_unsigned;
    double as_real;
};

struct counter_run {
    instant start;
    union counter_value value;
};

struct counter {
    char *name;
    struct unit unit;
    enum counter_type type;
    bool is_points; /* to be drawn as separate readings rather than a line */
    ARRAY(struct counter_run) runs;
    uint64_t sample_count;
    instant last_sample;
};

struct counter_summary {
    union counter_value first;
    union counter_value last;
    union counter_value lowest;
    union counter_value highest;
};

/* Samples must come in time order. */
void counter_add_sample(struct counter *counter, instant time, union counter_value value);
void counter_free(struct counter *counter);

/* Of the values that hold at some moment in the range. False if there are none. */
bool counter_summarize(const struct counter *counter, struct time_range range,
                       struct counter_summary *summary);

double counter_quantity(const struct counter *counter, union counter_value value);

/* A JSON number, or "null" for a value that is not finite. */
struct amount_text counter_format_exact(const struct counter *counter, union counter_value value);
