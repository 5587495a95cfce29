#include "analysis/series.h"

#include "stages.h"

#include <string.h>

metric_id series_heap_metric(const struct trace *trace)
{
    for (metric_id id = 0; id < trace->metrics.count; id++)
        if (trace->metrics.items[id].is_timed && trace->metrics.items[id].kind != METRIC_SUM)
            return id;
    return NO_ID;
}

/* NULL when every site counts, which lets a log answer from its index. */
static uint32_t *group_visible_sites(const struct analysis *analysis)
{
    const struct call_tree *shape = analysis->tree->shape;
    uint32_t *groups = NULL;
    for (site_id site = 0; site < shape->site_count; site++) {
        if (shape->slot_of_site[site] != NO_ID && !(analysis->stages->hidden[site] & HIDDEN_OTHERS))
            continue;
        if (!groups)
            groups = NEW_ARRAY(uint32_t, shape->site_count);
        groups[site] = NO_ID;
    }
    return groups;
}

bool series_of_whole(const struct analysis *analysis, metric_id metric, struct time_range range,
                     size_t bucket_count, int64_t *values, struct progress *progress)
{
    uint32_t *groups = group_visible_sites(analysis);
    struct series_request request = {
        .metric = metric,
        .range = range,
        .bucket_count = bucket_count,
        .group_of_site = groups,
        .group_count = 1,
        .values = memset(values, 0, bucket_count * sizeof *values),
    };
    ARRAY_EACH (log, analysis->trace->recordings.items[0].logs)
        (*log)->ops->add_series(*log, &request, progress);
    free(groups);
    return !progress_is_cancelled(progress);
}
