#include "analysis/gate/gate.h"

#include "../engine/stages.h"
#include "analysis/accounts/comparison.h"
#include "analysis/accounts/untracked.h"
#include "analysis/time/time_range.h"

#define STORED_HUNDRED_PERCENT INT64_C(100000000)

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

/* Of processes that were recorded together some are idle, as a master is beside its workers. */
static bool has_busy_companion(const struct trace *trace, const struct recording *recording)
{
    if (!recording->is_one_of_several)
        return false;
    ARRAY_EACH (other, trace->recordings)
        if (other->is_base == recording->is_base && other->is_one_of_several &&
            has_events(trace, other))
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

static enum gap_kind gap_of_recording(const struct trace *trace, const struct recording *recording,
                                      metric_id metric, bool allows_incomplete)
{
    if (!has_events(trace, recording) && !has_busy_companion(trace, recording))
        return GAP_NO_EVENTS;
    if (recording_own_metric(recording, metric) == NO_ID)
        return GAP_NO_METRIC;
    return recording_is_incomplete(recording) && !allows_incomplete ? GAP_INCOMPLETE : GAP_NONE;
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

/* The first reason why the query's total of a metric cannot be relied on. */
static struct gap gap_find(const struct result *result, metric_id metric, bool allows_incomplete)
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

static bool counts_gains(const struct result *result, metric_id metric)
{
    const struct metric *description = &result->trace->metrics.items[metric];
    return result->range.from > 0 && description->kind == METRIC_LEAK && description->is_timed &&
           !description->is_snapshot;
}

/*
 * Sites are judged one by one, before the tree merges them: otherwise one line's frees would
 * cancel another's leak in the same function. A base's gains come out negative, as its costs do.
 */
static struct weights *weigh_gains(const struct result *result, metric_id metric, enum side side)
{
    const struct call_tree *shape = result->tree->shape;
    struct site_column column = result_column(result, metric);

    int64_t *by_slot = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    for (site_id site = 0; site < shape->site_count; site++) {
        int64_t cost = site_column_cost(column, site);
        bool is_base = site_is_base(result->sites, site);
        if (shape->slot_of_site[site] != NO_ID && (is_base || side == SIDE_CHANGE))
            by_slot[shape->slot_of_site[site]] += is_base ? MIN(cost, 0) : MAX(cost, 0);
    }
    return weights_from_slots(shape, by_slot);
}

static int64_t sum_gains(const struct result *result, metric_id metric, enum side side)
{
    struct weights *gains = weigh_gains(result, metric, side);
    int64_t sum = tree_weight(result->tree, gains, result->top).total;
    weights_free(gains);
    return sum;
}

static struct judgement measure(const struct result *result, metric_id metric)
{
    struct judgement judgement = {
        .counts_gains = counts_gains(result, metric),
        .net = comparison_total(result, metric, SIDE_CHANGE, result->top),
    };
    if (judgement.counts_gains) {
        judgement.before = -sum_gains(result, metric, SIDE_BEFORE);
        judgement.change = sum_gains(result, metric, SIDE_CHANGE);
    } else {
        judgement.before = comparison_total(result, metric, SIDE_BEFORE, result->top);
        judgement.change = judgement.net;
    }
    return judgement;
}

static bool exceeds(struct limit limit, int64_t change, int64_t before)
{
    if (!limit.is_relative)
        return change > limit.amount;
    return (long double)change * STORED_HUNDRED_PERCENT >
           (long double)limit.amount * (long double)amount_magnitude(before);
}

/* Of a part of the heap whose stacks are another moment's, all we know is that the whole bounds it.
 */
static void bound_by_whole(const struct result *result, struct limit limit, bool allows_incomplete,
                           struct judgement *judgement)
{
    struct untracked untracked = untracked_of(result, limit.metric);
    if (!untracked.taints_visible)
        return;
    judgement->net = judgement->change = MIN(judgement->change, untracked.total);
    if (judgement->gap.kind == GAP_NONE && !allows_incomplete && exceeds(limit, untracked.total, 0))
        judgement->gap.kind = GAP_NO_TREE;
}

struct judgement gate_judge(const struct result *result, struct limit limit, bool allows_incomplete)
{
    struct judgement judgement = measure(result, limit.metric);
    judgement.gap = gap_find(result, limit.metric, allows_incomplete);
    bound_by_whole(result, limit, allows_incomplete, &judgement);

    /* The whole run's total proves no excess in a part of it, nor does growth from a made-up zero.
     */
    bool can_exceed = judgement.gap.kind != GAP_NO_TIMES && judgement.gap.kind != GAP_NO_BASE;
    if (can_exceed && exceeds(limit, judgement.change, judgement.before))
        judgement.outcome = OUTCOME_EXCEEDED;
    else
        judgement.outcome = judgement.gap.kind == GAP_NONE ? OUTCOME_WITHIN : OUTCOME_UNKNOWN;
    return judgement;
}

ranked_stacks gate_stacks(const struct result *result, metric_id metric)
{
    if (!counts_gains(result, metric))
        return stacks_rank(result, result_weights(result, metric));

    struct weights *gains = weigh_gains(result, metric, SIDE_CHANGE);
    ranked_stacks stacks = stacks_rank(result, gains);
    weights_free(gains);
    return stacks;
}
