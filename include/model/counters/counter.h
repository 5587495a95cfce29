/* A named series of readings, stored as runs: a value holds until the next run starts. */
#pragma once

#include "base/array.h"
#include "base/units.h"
#include "model/ids.h"

/* The name of the counter that holds the resident set size. */
#define COUNTER_RSS "rss"

/* Of one recording by `record`, and so of one counter file. */
enum {
    RECORDED_COUNTER_LIMIT = 1000
};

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

typedef ARRAY(struct counter) counter_list;

struct counter_summary {
    union counter_value first;
    union counter_value last;
    union counter_value lowest;
    union counter_value highest;
};

/* Samples must come in time order. */
void counter_add_sample(struct counter *counter, instant time, union counter_value value);
void counter_free(struct counter *counter);
void counter_list_free(counter_list *counters);

/* A new counter of the differences from the first value. */
struct counter counter_differences(const struct counter *counter);

/*
 * A new counter of the change per second, or per unit of an axis that is no time. A change is
 * spread over the time since the reading before it.
 */
struct counter counter_rates(const struct counter *counter, const struct unit *axis);

/* Of the values that hold at some moment in the range. False if there are none. */
bool counter_summarize(const struct counter *counter, struct time_range range,
                       struct counter_summary *summary);

/* The same of just the runs that start in the range. */
bool counter_summarize_starts(const struct counter *counter, struct time_range range,
                              struct counter_summary *summary);

/* The value furthest from zero, which stands for the range in a chart so that a spike survives. */
union counter_value counter_extreme(const struct counter *counter,
                                    const struct counter_summary *summary);

double counter_quantity(const struct counter *counter, union counter_value value);

/* For people: "3.44 MB", "12.0 kB/s". */
struct amount_text counter_format(const struct counter *counter, union counter_value value);
struct amount_text counter_format_quantity(const struct counter *counter, double quantity);

/* A JSON number, or "null" for a value that is not finite. */
struct amount_text counter_format_exact(const struct counter *counter, union counter_value value);
