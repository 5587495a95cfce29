/* Telling from the course of some live bytes what kind of use they are. The manual has the method.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    TREND_BUCKETS = 48
};

enum trend_shape {
    TREND_GROWING,
    TREND_PLATEAU,
    TREND_SPIKE,
    TREND_START_UP,
    TREND_CHURN, /* comes and goes throughout, or is never there */
};

/* Live bytes in equal buckets of time. */
struct course {
    int64_t lowest[TREND_BUCKETS];
    int64_t highest[TREND_BUCKETS];
};

struct trend {
    enum trend_shape shape;
    double growth; /* bytes a bucket; 0 unless growing */
    int64_t held;  /* what stays, leaving out any clean-up at exit */
    int64_t highest;
};

/* A fall in the last `exit_buckets`, which are at most half of all, counts as clean-up at exit. */
struct trend trend_of(const struct course *course, size_t exit_buckets);

const char *trend_shape_name(enum trend_shape shape);
