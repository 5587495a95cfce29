/* The one check between readers and everything else. */
#pragma once

#include "base/error.h"
#include "model/trace.h"

bool trace_validate(const struct trace *trace, struct error *error);

/* Sets the error for amounts past COST_LIMIT and returns false. */
bool report_overflow(struct error *error);
