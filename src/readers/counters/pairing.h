/* Whether a counter file was recorded with the trace that has its name. */
#pragma once

#include "model/trace.h"

/* True if `record` marked either file, and the other has no mark or another. */
bool pairing_marks_differ(const char *trace_path, const char *counters_path);

/* NULL for a pair, or else what speaks against it. Each was read from one file. */
const char *pairing_objection(const struct trace *trace, const struct trace *counters);
