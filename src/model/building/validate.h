/* The one check between readers and everything else. */
#pragma once

#include "model/trace.h"

bool trace_validate(const struct trace *trace, struct error *error);

/* Parts of that, for a joined trace and for one that is not complete yet. */
bool costs_validate(const struct trace *trace, struct error *error);
bool objects_validate(const struct trace *trace, const struct object_graph *graph,
                      struct error *error);

/* Sets the error for amounts past COST_LIMIT and returns false. */
bool report_overflow(struct error *error);
