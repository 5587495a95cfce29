/* What queries are run on: a trace, which never changes, and the labels of its functions. */
#pragma once

#include "analysis/tree/labels.h"
#include "base/shared.h"
#include "query/query.h"

/* Reads one file; NULL on failure. It is handed in, so that no format is known from here on. */
typedef struct trace *trace_loader(const char *path, struct progress *progress,
                                   struct error *error);

/* Shared (base/shared.h). */
struct source {
    const struct trace *trace;
    struct labels labels;   /* any query may add some: keep ids, not pointers or their count */
    trace_loader *load;     /* NULL unless it was read from files */
    struct source *unnamed; /* held: what this one was named from (naming.h), or NULL */
};

/* Takes over the trace. */
struct source *source_new(struct trace *trace);

/* Reads a query's base, files and counter files, several at once. NULL on failure. */
struct source *source_open(const struct query *query, trace_loader *load, struct progress *progress,
                           struct error *error);

/* Reads them again. NULL on failure, as for a pipe. */
struct source *source_reopen(const struct source *old, const struct query *query,
                             struct progress *progress, struct error *error);

/* Completes a query from the command line with what only the trace knows. */
void source_complete_query(const struct source *source, struct query *query);

/* The same for a query that an earlier source has completed; its rules keep their switches. */
void source_inherit_query(const struct source *source, struct query *query);
