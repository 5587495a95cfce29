/* Whether a course is still breaking new ground, and since when. */
#pragma once

#include "analysis/suspects/trend.h"

struct growth {
    size_t since; /* a slice */
    double pace;  /* bytes for the whole range; 0 if it is not growing */
};

/* Looks at the course up to the start of the slice `end`. */
struct growth growth_until(const struct course *course, size_t end);
