/*
 * A trace seen through a query. The stages are cached, each on its own inputs:
 *
 *     trace ──range──▶ site costs ──rules──▶ visible costs ─┐
 *       └────────────▶ call tree shape ──▶ tree ────────────┴─▶ weights
 *
 * The thread filter hides sites as rules do, so neither rebuilds a tree. A filter on a heap dump's
 * objects comes before all this, and replaces sites. An analysis belongs to one thread at a time.
 */
#pragma once

#include "analysis/query.h"
#include "analysis/tree.h"
#include "rules/verdict.h"

/* Reads one file; NULL on failure. It is handed in, so that no format is known from here on. */
typedef struct trace *trace_loader(const char *path, struct progress *progress,
                                   struct error *error);

/* The tracks that pass the thread filter. Views number them densely, as rows. */
struct track_selection {
    bool *is_kept;  /* by track */
    id_list of_row; /* in the trace's order, without a base's */
};

struct analysis {
    trace_loader *load; /* NULL unless analysis_open made it */
    struct trace *trace;
    struct labels labels;

    /* These describe the last query that was applied with success. */
    struct query query;
    metric_id metric;
    struct time_range range; /* ends within the trace; the whole run where the query names none */
    counter_list derived_counters; /* counters_get */
    struct track_selection tracks;
    struct tree *tree; /* in the query's direction */
    node_id top;       /* of the query's subtree */
    uint64_t revision; /* counts the queries applied; what was derived from an older one is stale */
    uint64_t series_revision; /* the last revision that changed what a series over time holds */
    uint64_t site_revision;   /* the last that replaced the sites, whose older ids mean nothing */

    /*
     * Optional. Each step down an inverted tree costs as much as the stacks that pass through it,
     * so cancelling this ends a long descent where it has got to.
     */
    const struct progress *descent;

    struct analysis_stages *stages;
};

/* Takes over the trace. A query must be applied before anything else is asked. */
struct analysis *analysis_new(struct trace *trace);
void analysis_free(struct analysis *analysis);

/* Loads a query's base and files and applies the query, completed as below. NULL on failure. */
struct analysis *analysis_open(const struct query *query, trace_loader *load,
                               struct progress *progress, struct error *error);

/*
 * Reads the files of a completed query again, into a new analysis whose revisions follow the old
 * one's. NULL on failure, as for a pipe.
 */
struct analysis *analysis_reopen(const struct analysis *old, const struct query *query,
                                 struct progress *progress, struct error *error);

/* Completes a query from the command line with what only the trace knows. */
void analysis_complete_query(const struct analysis *analysis, struct query *query);

/* After a failure, nothing may be asked until another query has been applied. */
bool analysis_apply(struct analysis *analysis, const struct query *query, struct progress *progress,
                    struct error *error);

/* The visible costs of a metric. What these return lasts until the next query. */
struct site_column analysis_column(const struct analysis *analysis, metric_id metric);
struct weights *analysis_weights(struct analysis *analysis, metric_id metric);

/* A weight wherever the explorer has a row: any cost in any metric, unless rules hide the row. */
struct weights *analysis_presence(struct analysis *analysis);

/* The chosen metric. */
const struct metric *analysis_metric(const struct analysis *analysis);

/* What percentages refer to: comparison_whole of the whole tree, in the chosen metric. */
int64_t analysis_whole(struct analysis *analysis);

/* A label's name, full or shortened as the query says. */
const char *analysis_name(struct analysis *analysis, label_id label);

/* The trace's warnings and the rules'. The caller frees the list. */
string_list analysis_warnings(const struct analysis *analysis);
