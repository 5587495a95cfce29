#include "analysis/analysis.h"

struct analysis *analysis_open(const struct query *query, trace_loader *load,
                               struct progress *progress, struct error *error)
{
    progress_restart(progress, 0);
    struct trace *trace = load(query->files.items[0], progress, error);
    if (!trace)
        return NULL;

    struct analysis *analysis = analysis_new(trace);
    struct query completed = query_copy(query);
    analysis_complete_query(analysis, &completed);
    if (!analysis_apply(analysis, &completed, progress, error)) {
        analysis_free(analysis);
        analysis = NULL;
    }
    query_free(&completed);
    return analysis;
}
