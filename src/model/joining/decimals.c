#include "decimals.h"

static void add_decimal(struct metric *metric)
{
    int64_t magnitude = 0;
    ARRAY_EACH (cost, metric->costs)
        magnitude += amount_magnitude(*cost);
    if (metric->is_timed || magnitude > COST_LIMIT / 10)
        return;

    ARRAY_EACH (cost, metric->costs)
        *cost *= 10;
    metric->unit.decimals++;
}

static void catch_up(struct trace *trace, const struct trace *other)
{
    ARRAY_EACH (metric, trace->metrics) {
        metric_id namesake = trace_find_metric(other, metric->name);
        int wanted = namesake == NO_ID ? 0 : other->metrics.items[namesake].unit.decimals;
        for (int missing = wanted - metric->unit.decimals; missing > 0; missing--)
            add_decimal(metric);
    }
}

void decimals_align(const struct signed_trace *parts, size_t count)
{
    for (size_t i = 1; i < count; i++)
        catch_up(parts[0].trace, parts[i].trace);
    for (size_t i = 1; i < count; i++)
        catch_up(parts[i].trace, parts[0].trace);
}
