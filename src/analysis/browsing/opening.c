#include "analysis/browsing/opening.h"

#include "analysis/engine/engine.h"

#include <string.h>

enum {
    SLIVERS_PER_PEAK = 20
};

static int64_t visible_total(const struct result *result, metric_id metric)
{
    return tree_weight(result->tree, result_weights(result, metric), result->top).total;
}

/* In a diff, a range or a rule's own tree, small leaks are what was asked about. */
static metric_id peak_over_sliver(const struct result *result)
{
    metric_id peak = trace_metric_of_kind(result->trace, METRIC_PEAK);
    if (peak == NO_ID || trace_base(result->trace) || result->query.time || result->query.hidden_by)
        return result->metric;
    return visible_total(result, result->metric) < visible_total(result, peak) / SLIVERS_PER_PEAK
               ? peak
               : result->metric;
}

/* A name such as "GKER:COUNT" is a detail of what "GKER (sec)" times. */
static metric_id time_over_detail(const struct result *result)
{
    const char *name = result_metric(result)->name;
    size_t family = strcspn(name, ":");
    if (!name[family] || unit_is_time(&result_metric(result)->unit))
        return result->metric;

    for (metric_id id = 0; id < result->trace->metrics.count; id++) {
        const struct metric *metric = &result->trace->metrics.items[id];
        if (unit_is_time(&metric->unit) && strncmp(metric->name, name, family) == 0 &&
            visible_total(result, id) != 0)
            return id;
    }
    return result->metric;
}

struct result *opening_choose_metric(struct result *result)
{
    metric_id metric = result_metric(result)->kind == METRIC_LEAK ? peak_over_sliver(result)
                                                                  : time_over_detail(result);
    if (metric == result->metric)
        return result;

    struct error ignored;
    struct query query = query_copy(&result->query);
    string_replace(&query.metric, string_copy(result->trace->metrics.items[metric].name));
    struct result *chosen = result_vary(result, &query, NULL, &ignored);
    query_free(&query);
    if (chosen)
        result_free(result);
    return chosen ? chosen : result;
}
