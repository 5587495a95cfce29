/*
 * Several traces as one set of tables, so that rules and trees need not know of files. Each keeps
 * its recording, and a base's costs count negatively: a sum over the joined sites is a difference.
 */
#pragma once

#include "base/error.h"
#include "model/trace.h"

struct signed_trace {
    struct trace *trace; /* of one recording */
    bool is_base;
};

/* Consumes the traces. Bases come first, and the last trace is none. NULL on failure. */
struct trace *trace_combine(const struct signed_trace *parts, size_t count, struct error *error);

/*
 * Moves the counters of another file into a trace, numbering those whose name is taken. Consumes
 * the donor, also on failure.
 */
bool trace_adopt_counters(struct trace *trace, struct trace *donor, struct error *error);

/* A counter file's warning, which a trace that is_partial does not take over. */
#define COUNTERS_UNFINISHED                                                                        \
    "the recording was cut off, or is still going on: it is read as far as it goes"
