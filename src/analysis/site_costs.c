#include "site_costs.h"

#include "analysis/time_range.h"

struct site_costs *site_costs_new(const struct trace *trace, struct time_range range,
                                  struct progress *progress)
{
    struct site_costs *costs = NEW(struct site_costs);
    costs->range = range;
    costs->metric_count = trace->metrics.count;
    costs->of_metric = NEW_ARRAY(int64_t *, costs->metric_count);
    if (time_ranges_equal(range, time_whole_run(trace)))
        return costs;

    for (metric_id metric = 0; metric < costs->metric_count; metric++)
        if (trace->metrics.items[metric].is_timed)
            costs->of_metric[metric] = NEW_ARRAY(int64_t, trace->sites.count);

    ARRAY_EACH (log, trace->recordings.items[0].logs) {
        if (!(*log)->ops->add_costs(*log, range, costs->of_metric, progress)) {
            site_costs_free(costs);
            return NULL;
        }
    }
    return costs;
}

void site_costs_free(struct site_costs *costs)
{
    if (!costs)
        return;
    for (metric_id metric = 0; metric < costs->metric_count; metric++)
        free(costs->of_metric[metric]);
    free(costs->of_metric);
    free(costs);
}

const int64_t *site_costs_of(const struct site_costs *costs, const struct trace *trace,
                             metric_id metric)
{
    const int64_t *replayed = costs->of_metric[metric];
    return replayed ? replayed : trace->metrics.items[metric].costs.items;
}
