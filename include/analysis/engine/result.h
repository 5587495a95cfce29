/* The answer to one query on one source. It never changes, but parts are made on demand. */
#pragma once

#include "analysis/engine/source.h"
#include "analysis/tree/tree.h"
#include "model/site_table.h"
#include "rules/verdict.h"

/* The tracks that pass the thread filter. Views number them densely, as rows. */
struct track_selection {
    bool *is_kept;  /* by track */
    id_list of_row; /* in the trace's order, without a base's */
};

struct result {
    stamp stamp;
    struct source *source;
    const struct trace *trace; /* the source's, as are the labels */
    struct labels *labels;
    struct query query;

    metric_id metric;
    struct time_range range; /* ends within the trace; the whole run where the query names none */
    struct track_selection tracks;
    const struct site_table *sites;
    struct tree *tree; /* in the query's direction */
    node_id top;       /* of the query's subtree */

    struct stages *stages; /* private */
};

void result_free(struct result *result);

/* A set of these says what something is derived from. The source is always among them. */
enum inputs {
    FROM_SOURCE = 1 << 0,
    FROM_SITES = 1 << 1,
    FROM_COSTS = 1 << 2,          /* in the query's range */
    FROM_LEAK_VERDICTS = 1 << 3,  /* which sites count in leak metrics */
    FROM_OTHER_VERDICTS = 1 << 4, /* and which in the others */
    FROM_SHAPE = 1 << 5,          /* the nodes of the tree, in both directions */
    FROM_QUERY = 1 << 6,          /* all of it; the result's own stamp */
    INPUT_COUNT = 7,

    FROM_SERIES = FROM_OTHER_VERDICTS | FROM_SHAPE, /* a level over time */
};

/* The stamps that something was derived from. Record it only once that is complete. */
struct origin {
    stamp stamps[INPUT_COUNT]; /* 0 for an input that does not matter */
};

struct origin result_origin(const struct result *result, enum inputs inputs);

/* Whether what came from there holds for this result too. False for a zeroed origin. */
bool result_has_origin(const struct result *result, const struct origin *origin);

/* The visible costs of a metric. What these return lasts as long as the result. */
struct site_column result_column(const struct result *result, metric_id metric);
struct weights *result_weights(const struct result *result, metric_id metric);

/* A weight wherever the explorer has a row: any cost in any metric, unless rules hide the row. */
struct weights *result_presence(const struct result *result);

/* The chosen metric. */
const struct metric *result_metric(const struct result *result);

/* What percentages refer to: comparison_whole of the whole tree, in the chosen metric. */
int64_t result_whole(const struct result *result);

/* A label's name, full or shortened as the query says. */
const char *result_name(const struct result *result, label_id label);

/* Appends the trace's warnings and the rules'. */
void result_add_faults(const struct result *result, string_list *warnings);

/* Appends what to know of figures that are estimates, if they are. */
void result_add_sampling(const struct result *result, string_list *warnings);

/* Those, and that the trace is still growing, if it is. The caller frees the list. */
string_list result_warnings(const struct result *result);

/* Also that names are lacking. That changes no figure, so files of plain data go without it. */
string_list result_warnings_with_advice(const struct result *result);
