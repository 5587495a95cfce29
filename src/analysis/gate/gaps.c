/* What keeps a trace from answering a limit of any kind. */
#include "parts.h"

#include "../engine/stages.h"
#include "analysis/time/counters.h"
#include "model/leak_kinds.h"
#include "model/naming/call_site.h"

static bool has_cost(const struct trace *trace, site_id site)
{
    ARRAY_EACH (metric, trace->metrics)
        if (metric->costs.items[site] != 0)
            return true;
    return false;
}

bool recording_has_events(const struct trace *trace, const struct recording *recording)
{
    for (uint32_t i = 0; i < recording->site_count; i++)
        if (has_cost(trace, recording->first_site + i))
            return true;

    /* A leak checker that ran and found nothing has answered. */
    metric_id direct = trace_find_metric(trace, leak_kind_metric(LEAK_DEFINITE));
    return recording->objects != NULL ||
           (direct != NO_ID && recording_own_metric(recording, direct) != NO_ID);
}

/* Of processes that were recorded together some are idle, as a master is beside its workers. */
static bool has_busy_companion(const struct trace *trace, const struct recording *recording)
{
    if (!recording->is_one_of_several)
        return false;
    ARRAY_EACH (other, trace->recordings)
        if (other->is_base == recording->is_base && other->is_one_of_several &&
            recording_has_events(trace, other))
            return true;
    return false;
}

static bool is_filtered_out(const struct result *result, const struct recording *recording)
{
    for (uint32_t i = 0; i < recording->track_count; i++)
        if (result->tracks.is_kept[recording->first_track + i])
            return false;
    return !track_filter_is_empty(&result->query.tracks);
}

struct gap gap_of_recordings(const struct result *result, const struct limit *limit,
                             recording_test *lack_of, bool allows_incomplete)
{
    const struct trace *trace = result->trace;
    ARRAY_EACH (recording, trace->recordings) {
        if (is_filtered_out(result, recording) ||
            (recording->is_base && limit->kind == LIMIT_GROWTH))
            continue;

        enum gap_kind lack = lack_of(result, recording, limit);
        if (!recording_has_events(trace, recording) && !has_busy_companion(trace, recording) &&
            !(limit->kind == LIMIT_RSS && counters_stand_alone(trace)))
            return (struct gap){ GAP_NO_EVENTS, recording };
        if (lack != GAP_NONE)
            return (struct gap){ lack, recording };
        if (recording_is_incomplete(recording) && !allows_incomplete)
            return (struct gap){ GAP_INCOMPLETE, recording };
    }
    return (struct gap){ .kind = GAP_NONE };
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
        if (!site_is_base(result->sites, site) && !(column.hidden[site] & unselected) &&
            tree_holds_slot(result->tree, result->top, slot) && answers_interest(result, site))
            return true;
    }
    return false;
}

bool query_selects_nothing(const struct result *result, metric_id metric)
{
    string_list selectors = query_selectors(&result->query);
    bool is_narrowed = selectors.count > 0;
    string_list_free(&selectors);

    return is_narrowed && !has_match(result, metric);
}

static bool lacks_names(const struct result *result, bool is_base)
{
    for (site_id site = 0; site < result->sites->count; site++) {
        if (site_is_base(result->sites, site) != is_base)
            continue;
        struct frame_walk walk = site_walk_frames(result->sites, site);
        for (const struct frame *frame; (frame = frame_walk_next(&walk));)
            if (frame_lacks_name(result->trace, frame))
                return true;
    }
    return false;
}

bool base_is_blind(const struct result *result)
{
    bool has_site = false;
    bool has_kept_site = false;
    for (site_id site = 0; site < result->sites->count; site++) {
        if (!site_is_base(result->sites, site))
            continue;
        has_site = true;
        if (result->stages->hidden[site] & HIDDEN_TRACK)
            continue;
        has_kept_site = true;
        if (tree_holds_slot(result->tree, result->top, result->tree->shape->slot_of_site[site]))
            return false;
    }
    return has_site &&
           (!has_kept_site || (lacks_names(result, true) && !lacks_names(result, false)));
}
