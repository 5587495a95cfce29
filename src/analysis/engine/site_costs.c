#include "stages.h"

#include <assert.h>

static bool covers_all(const struct trace *trace, struct time_range range)
{
    ARRAY_EACH (recording, trace->recordings)
        if (range.from > 0 || range.to < recording->duration)
            return false;
    return true;
}

static bool add_recording(struct site_costs *costs, const struct recording *recording,
                          struct progress *progress)
{
    size_t count = recording->joined_metrics.count;
    int64_t **own = NEW_ARRAY(int64_t *, count);
    for (metric_id metric = 0; metric < count; metric++) {
        int64_t *joined = costs->of_metric[recording->joined_metrics.items[metric]];
        own[metric] = joined ? joined + recording->first_site : NULL;
    }

    bool is_complete = true;
    ARRAY_EACH (log, recording->logs)
        is_complete = is_complete && (*log)->ops->add_costs(*log, costs->range, own, progress);

    for (metric_id metric = 0; metric < count && recording->is_base; metric++)
        for (site_id site = 0; own[metric] && site < recording->site_count; site++)
            own[metric][site] = -own[metric][site];
    free(own);
    return is_complete;
}

static void clear_costs(void *value)
{
    struct site_costs *costs = value;
    for (metric_id metric = 0; metric < costs->metric_count; metric++) {
        free(costs->of_metric[metric]);
        free(costs->costly[metric].words);
    }
    free(costs->costly);
    free(costs->of_metric);
}

struct site_costs *site_costs_new(const struct site_table *sites, struct time_range range,
                                  struct progress *progress)
{
    assert(range.from < range.to);
    const struct trace *trace = sites->trace;
    struct site_costs *costs = NEW_SHARED(struct site_costs, clear_costs);
    costs->range = range;
    costs->metric_count = trace->metrics.count;
    costs->of_metric = NEW_ARRAY(int64_t *, costs->metric_count);
    costs->costly = NEW_ARRAY(struct id_set, costs->metric_count);
    if (covers_all(trace, range))
        return costs;

    for (metric_id metric = 0; metric < costs->metric_count; metric++)
        if (trace->metrics.items[metric].is_timed)
            costs->of_metric[metric] = NEW_ARRAY(int64_t, sites->count);

    ARRAY_EACH (recording, trace->recordings) {
        if (!add_recording(costs, recording, progress)) {
            shared_release(costs);
            return NULL;
        }
    }
    return costs;
}

struct site_column site_costs_column(struct site_costs *costs, const struct site_table *sites,
                                     metric_id metric)
{
    const int64_t *replayed = costs->of_metric[metric];
    const int64_t *amounts = replayed ? replayed : sites->costs[metric];
    if (!costs->costly[metric].words)
        costs->costly[metric] = id_set_of_nonzero(amounts, sites->count);
    return (struct site_column){ .costs = amounts, .costly = costs->costly[metric] };
}
