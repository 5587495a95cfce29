/* The stage before all others: which objects of a heap dump become stacks. */
#pragma once

#include "analysis/interest.h"
#include "model/trace.h"

/* Only what can make a difference, so that other changes of a query rebuild nothing. */
struct object_filter {
    struct interest interest;
    struct time_range window; /* of allocation; WHOLE_RUN also admits unknown times */
};

/* Fails on a bad address, and on a filter for something that the trace does not have. */
bool object_filter_check(const struct trace *trace, const struct interest *interest,
                         struct error *error);

/*
 * Makes the held sites those of a checked filter. `applied` is the one that they come from so far,
 * and is kept up to date. Returns whether the sites were replaced.
 */
bool object_filter_apply(struct object_filter *applied, struct trace *trace,
                         const struct interest *interest, struct time_range range);

/* By object, whether it is interesting in itself. The caller frees the result. */
bool *object_filter_select(const struct object_filter *filter, const struct trace *trace,
                           const struct object_graph *graph);
