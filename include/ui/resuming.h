/* Keeping a visit to a trace as it goes, and going on with an earlier one. */
#pragma once

#include "query/query.h"

struct resuming;

struct resuming_request {
    bool resumes;
    bool has_query_options; /* which those of a resumed visit outrank */
};

/*
 * Looks up the earlier visits to the query's files or, if it names none, to the last trace.
 * Resuming replaces the query. NULL, with an error, if that leaves no trace to open.
 */
struct resuming *resuming_new(struct query *query, struct resuming_request request,
                              struct error *error);

/* Whether the visit that is resumed was to a growing trace. */
bool resuming_follows(const struct resuming *resuming);

void resuming_free(struct resuming *resuming);
