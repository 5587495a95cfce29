/* The one check between readers and everything else. */
#pragma once

#include "base/error.h"
#include "model/trace.h"

bool trace_validate(const struct trace *trace, struct error *error);

/* Sets the error for amounts past COST_LIMIT and returns false. */
bool report_overflow(struct error *error);

/* A part of that, for use before the trace is complete. */
bool objects_validate(const struct trace *trace, const struct object_graph *graph,
                      struct error *error);
