/* The ways to a result, and the first things that are asked of one. */
#include "analysis/accounts/comparison.h"
#include "analysis/engine/engine.h"
#include "stages.h"

struct result *result_vary(const struct result *result, const struct query *query,
                           struct progress *progress, struct error *error)
{
    return engine_run(result->stages->engine, result->source, query, progress, error);
}

struct result *result_open(const struct query *query, trace_loader *load, struct progress *progress,
                           struct error *error)
{
    struct source *source = source_open(query, load, progress, error);
    struct result *result = source ? result_start(source, query, progress, error) : NULL;
    shared_release(source);
    return result;
}

struct result *result_start(struct source *source, const struct query *query,
                            struct progress *progress, struct error *error)
{
    struct engine *engine = engine_new();
    struct query completed = query_copy(query);
    source_complete_query(source, &completed);
    struct result *result = engine_run(engine, source, &completed, progress, error);
    query_free(&completed);
    shared_release(engine);
    return result;
}

struct result *result_renew(const struct result *result, struct source *source,
                            struct progress *progress, struct error *error)
{
    struct query query = query_copy(&result->query);
    if (text_equals(trace_subject(result->trace)->format, trace_subject(source->trace)->format)) {
        source_inherit_query(source, &query);
    } else {
        /* The rest of a slow input has overturned a guess at its format. */
        if (query.metric && trace_find_metric(source->trace, query.metric) == NO_ID)
            string_replace(&query.metric, NULL);
        source_complete_query(source, &query);
    }
    struct result *renewed = engine_run(result->stages->engine, source, &query, progress, error);
    query_free(&query);
    return renewed;
}

struct site_column result_column(const struct result *result, metric_id metric)
{
    struct site_column column = site_costs_column(result->stages->costs, result->sites, metric);
    column.hidden = result->stages->hidden;
    column.mask = (uint8_t)hidden_costs_of(&result->trace->metrics.items[metric]);
    return column;
}

enum inputs inputs_of_weights(const struct metric *metric)
{
    return FROM_COSTS | (metric->kind == METRIC_LEAK ? FROM_LEAK_VERDICTS : FROM_OTHER_VERDICTS);
}

struct weights *result_weights(const struct result *result, metric_id metric)
{
    struct weights *known = memo_find(result, MEMO_WEIGHTS, metric);
    return known
               ? known
               : memo_keep_weights(result, MEMO_WEIGHTS, metric,
                                   inputs_of_weights(&result->trace->metrics.items[metric]),
                                   weights_new(result->tree->shape, result_column(result, metric)));
}

const struct metric *result_metric(const struct result *result)
{
    return &result->trace->metrics.items[result->metric];
}

int64_t result_whole(const struct result *result)
{
    return comparison_whole(result, result->metric, ROOT_NODE);
}

const char *result_name(const struct result *result, label_id label)
{
    return result->query.has_full_names ? label_get(result->labels, label)->name
                                        : label_short_name(result->labels, label);
}
