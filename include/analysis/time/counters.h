/* The trace's counters as the query wants them: as recorded, as differences, or as rates. */
#pragma once

#include "analysis/engine/result.h"

/* Numbered like the trace's own. */
const struct counter *counters_get(const struct result *result, size_t index);

/* Whether there is nothing else to show, as in a counter file. */
bool counters_stand_alone(const struct trace *trace);

/* "counters", and what the query has made of them. The caller frees it. */
char *counters_describe(const struct result *result);
