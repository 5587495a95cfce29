/* The trace's counters as the query wants them: as recorded, as differences, or as rates. */
#pragma once

#include "analysis/analysis.h"

/* Numbered like the trace's own, and good until another query is applied. */
const struct counter *counters_get(const struct analysis *analysis, size_t index);

/* Whether there are counters and a clock to chart them by. */
bool counters_are_charted(const struct trace *trace);

/* Whether there is nothing else to show, as in a counter file. */
bool counters_stand_alone(const struct trace *trace);

/* "counters", and what the query has made of them. The caller frees it. */
char *counters_describe(const struct analysis *analysis);

/* For analysis_apply, which calls it before the query is replaced. */
void counters_derive(struct analysis *analysis, enum counter_mode mode);
