/* The stage before all others: which objects of a heap dump become stacks. */
#pragma once

#include "model/site_table.h"
#include "model/trace.h"
#include "query/interest.h"

/* Only what can make a difference, so that other changes of a query rebuild nothing. */
struct object_filter {
    struct interest interest;
    struct time_range window; /* of allocation; WHOLE_RUN also admits unknown times */
};

/* Fails on a bad address, and on a filter for something that the trace does not have. */
bool object_filter_check(const struct trace *trace, const struct interest *interest,
                         struct error *error);

/* What a checked interest and a range ask of the objects. Free its interest. */
struct object_filter object_filter_of(const struct trace *trace, const struct interest *interest,
                                      struct time_range range);
bool object_filters_are_equal(const struct object_filter *left, const struct object_filter *right);

/* As site_table_init. */
bool object_filter_make_sites(const struct object_filter *filter, const struct trace *trace,
                              struct site_table *table, const struct progress *progress,
                              struct error *error);

/* By object, whether it is interesting in itself. The caller frees the result. */
bool *object_filter_select(const struct object_filter *filter, const struct trace *trace,
                           const struct object_graph *graph);
