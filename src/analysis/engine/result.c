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
    return (struct site_column){
        .costs = site_costs_of(result->stages->costs, result->sites, metric),
        .hidden = result->stages->hidden,
        .mask = (uint8_t)hidden_costs_of(&result->trace->metrics.items[metric]),
    };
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

static bool has_any_cost(const struct result *result, slot_id slot)
{
    for (metric_id metric = 0; metric < result->trace->metrics.count; metric++)
        if (weights_of_slot(result_weights(result, metric), slot) != 0)
            return true;
    return false;
}

struct weights *result_presence(const struct result *result)
{
    enum hidden_costs kind = hidden_costs_of(result_metric(result));
    struct weights *known = memo_find(result, MEMO_PRESENCE, kind);
    if (known)
        return known;

    const struct call_tree *shape = result->tree->shape;
    const uint8_t *hidden = result->stages->hidden;
    int64_t *is_present = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    for (site_id site = 0; site < shape->site_count; site++)
        if (shape->slot_of_site[site] != NO_ID && !(hidden[site] & kind))
            is_present[shape->slot_of_site[site]] = true;
    for (slot_id slot = 0; slot < shape->slot_count; slot++)
        is_present[slot] = is_present[slot] && has_any_cost(result, slot);
    return memo_keep_weights(result, MEMO_PRESENCE, kind,
                             FROM_COSTS | FROM_LEAK_VERDICTS | FROM_OTHER_VERDICTS,
                             weights_from_slots(shape, is_present));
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
