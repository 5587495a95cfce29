/* One export in progress, as every writer sees it. */
#pragma once

#include "analysis/graph/graph.h"
#include "analysis/reports/listing.h"
#include "export/export.h"

/* An amount of the chosen metric that a sheet adds to the facts. */
struct export_figure {
    const char *name;
    int64_t amount;
};

/* For people. Exports and the summary open with a list of these. */
struct fact {
    const char *label;
    char *value; /* may hold anything from a trace */
};

typedef ARRAY(struct fact) fact_list;

struct export_job {
    const struct result *result;
    const struct export_options *options; /* with both a sheet and a format */
    enum audience audience;
    double min_percent;    /* as asked for, or the audience's default */
    const char *reproduce; /* the command line that writes the same bytes */
    const struct export_figure *figures;
    size_t figure_count;
    const fact_list *findings; /* what a sheet puts before the other facts; may be NULL */
    FILE *out;
    struct progress *progress;
};

/* Long loops ask this, so that a closed pipe or a cancel ends them at once. */
static inline bool export_is_wanted(const struct export_job *job)
{
    return !ferror(job->out) && !progress_is_cancelled(job->progress);
}

static inline bool export_is_markdown(const struct export_job *job)
{
    return text_equals(job->options->format->name, "markdown");
}

static inline const char *export_name(const struct export_job *job, label_id label)
{
    return job->audience == FOR_PEOPLE ? result_name(job->result, label)
                                       : label_get(job->result->labels, label)->name;
}

/* What --depth and --min-percent left out. */
struct pruning {
    int64_t amount;
    size_t count;
    const char *singular; /* of what is counted */
    const char *plural;
    const struct unit *unit; /* of the amount; NULL for the chosen metric's */
};

/* Counts a row that is too small to keep. Totals overlap, so it is counted by its own cost. */
static inline bool pruning_takes(struct pruning *pruning, double threshold, int64_t total,
                                 int64_t self)
{
    if ((double)MAX(amount_magnitude(total), amount_magnitude(self)) >= threshold)
        return false;
    pruning->amount += self;
    pruning->count++;
    return true;
}

static inline struct pruning pruning_of_branches(int64_t amount, size_t count)
{
    return (struct pruning){ amount, count, .singular = "branch", .plural = "branches" };
}

static inline struct pruning pruning_of_listing(const struct listing *listing)
{
    return pruning_of_branches(listing->pruned, listing->pruned_branches);
}

static inline struct pruning pruning_of_excerpt(const struct graph_excerpt *excerpt)
{
    return (struct pruning){ excerpt->pruned, excerpt->pruned_edges, .singular = "edge",
                             .plural = "edges" };
}
