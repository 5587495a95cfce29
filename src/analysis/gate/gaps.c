#include "gaps.h"

#include "../engine/stages.h"
#include "analysis/time/time_range.h"
#include "model/site_table.h"

static bool has_cost(const struct trace *trace, site_id site)
{
    ARRAY_EACH (metric, trace->metrics)
        if (metric->costs.items[site] != 0)
            return true;
    return false;
}

static bool has_events(const struct trace *trace, const struct recording *recording)
{
    for (uint32_t i = 0; i < recording->site_count; i++)
        if (has_cost(trace, recording->first_site + i))
            return true;
    return recording->objects != NULL;
}

static bool is_filtered_out(const struct result *result, const struct recording *recording)
{
    for (uint32_t i = 0; i < recording->track_count; i++)
        if (result->tracks.is_kept[recording->first_track + i])
            return false;
    return !track_filter_is_empty(&result->query.tracks);
}

static enum gap_kind gap_of_recording(const struct trace *trace, const struct recording *recording,
                                      metric_id metric, bool allows_incomplete)
{
    if (!has_events(trace, recording))
        return GAP_NO_EVENTS;
    if (recording_own_metric(recording, metric) == NO_ID)
        return GAP_NO_METRIC;
    return recording->is_incomplete && !allows_incomplete ? GAP_INCOMPLETE : GAP_NONE;
}

/* Filters let through the sites that they say nothing about, which are no match. */
static bool answers_interest(const struct result *result, site_id site)
{
    const struct trace *trace = result->trace;
    const struct interest *interest = &result->query.shaping.interest;
    if (site_is_held(trace, site))
        return name_list_is_empty(interest->functions);
    if (name_list_is_empty(interest->types) && !interest->needs_finalizer)
        return true;

    function_id type = trace->sites.items[site].type;
    return type != NO_ID && trace->functions.items[type].role == FUNCTION_TYPE &&
           !trace->functions.items[type].passes_type_filters;
}

/* Costs play no part: a function that was recorded and leaked nothing is a match. */
static bool has_match(const struct result *result, metric_id metric)
{
    struct site_column column = result_column(result, metric);
    uint8_t unselected = result->query.hidden_by ? column.mask : HIDDEN_TRACK;
    for (site_id site = 0; site < result->sites->count; site++) {
        slot_id slot = result->tree->shape->slot_of_site[site];
        if (slot != NO_ID && !site_is_base(result->sites, site) &&
            !(column.hidden[site] & unselected) &&
            tree_holds_slot(result->tree, result->top, slot) && answers_interest(result, site))
            return true;
    }
    return false;
}

static bool selects_nothing(const struct result *result, metric_id metric)
{
    string_list selectors = query_selectors(&result->query);
    bool is_narrowed = selectors.count > 0;
    string_list_free(&selectors);

    return is_narrowed && !has_match(result, metric);
}

struct gap gap_find(const struct result *result, metric_id metric, bool allows_incomplete)
{
    const struct trace *trace = result->trace;
    enum range_effect effect = time_range_effect(trace, metric);
    if (result->query.time && (effect == RANGE_REFUSED || effect == RANGE_LIMITS_COUNTERS))
        return (struct gap){ .kind = GAP_NO_TIMES };

    /* It comes before the others, under which an excess still counts. */
    const struct recording *base = trace_base(trace);
    if (base && has_events(trace, base) && recording_own_metric(base, metric) == NO_ID)
        return (struct gap){ GAP_NO_BASE, base };

    ARRAY_EACH (recording, trace->recordings) {
        enum gap_kind kind = gap_of_recording(trace, recording, metric, allows_incomplete);
        if (kind != GAP_NONE && !is_filtered_out(result, recording))
            return (struct gap){ kind, recording };
    }
    return (struct gap){ .kind = selects_nothing(result, metric) ? GAP_NO_MATCH : GAP_NONE };
}
