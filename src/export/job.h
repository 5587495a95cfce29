/* One export in progress, as every writer sees it. */
#pragma once

#include "export/export.h"

/* An amount of the chosen metric that a sheet adds to the facts. */
struct export_figure {
    const char *name;
    int64_t amount;
};

struct export_job {
    const struct result *result;
    const struct export_options *options; /* with both a sheet and a format */
    enum audience audience;
    double min_percent;    /* as asked for, or the audience's default */
    const char *reproduce; /* the command line that writes the same bytes */
    const struct export_figure *figures;
    size_t figure_count;
    FILE *out;
    struct progress *progress;
};

/* Long loops ask this, so that a closed pipe or a cancel ends them at once. */
static inline bool export_is_wanted(const struct export_job *job)
{
    return !ferror(job->out) && !progress_is_cancelled(job->progress);
}

static inline const char *export_name(const struct export_job *job, label_id label)
{
    return job->audience == FOR_PEOPLE ? result_name(job->result, label)
                                       : label_get(job->result->labels, label)->name;
}
