/* A limit on a metric's total. */
#include "parts.h"

#include "../engine/stages.h"
#include "analysis/accounts/comparison.h"
#include "analysis/accounts/untracked.h"
#include "analysis/time/time_range.h"
#include "model/names/names.h"

static enum gap_kind lack_of_metric(const struct result *result, const struct recording *recording,
                                    const struct limit *limit)
{
    (void)result;
    return recording_own_metric(recording, limit->metric) == NO_ID ? GAP_NO_METRIC : GAP_NONE;
}

/* A rule may cover it or not, so only the thread filter leaves it out. */
static bool has_unlisted_cost(const struct result *result, metric_id metric, bool is_base)
{
    const struct trace *trace = result->trace;
    struct site_column column = result_column(result, metric);
    for (struct id_walk site = { .set = column.costly }; id_walk_next(&site);) {
        struct frame_walk walk = site_walk_frames(result->sites, site.id);
        const struct frame *frame = frame_walk_next(&walk);
        if (frame && !(column.hidden[site.id] & HIDDEN_TRACK) &&
            site_is_base(result->sites, site.id) == is_base &&
            text_equals(trace_text(trace, trace->functions.items[frame->function].name),
                        UNLISTED_NAME))
            return true;
    }
    return false;
}

static enum gap_kind lack_in_metric(const struct result *result, metric_id id, bool is_base)
{
    const struct metric *metric = &result->trace->metrics.items[id];
    if (is_base ? metric->is_short_in_base : metric->is_short)
        return GAP_SHORT;

    string_list selectors = query_selectors(&result->query);
    bool picks_stacks = selectors.count > (track_filter_is_empty(&result->query.tracks) ? 0 : 1);
    string_list_free(&selectors);
    return picks_stacks && has_unlisted_cost(result, id, is_base) ? GAP_NO_STACKS : GAP_NONE;
}

/* The first reason why the query's total of a metric cannot be relied on. */
static struct gap find_gap(const struct result *result, struct limit limit, bool allows_incomplete)
{
    const struct trace *trace = result->trace;
    enum range_effect effect = time_range_effect(trace, limit.metric);
    if (result->query.time && (effect == RANGE_REFUSED || effect == RANGE_LIMITS_COUNTERS))
        return (struct gap){ .kind = GAP_NO_TIMES };

    /* It comes before the others, under which an excess still counts. */
    const struct recording *base = trace_base(trace);
    if (base && recording_has_events(trace, base) &&
        recording_own_metric(base, limit.metric) == NO_ID)
        return (struct gap){ GAP_NO_BASE, base };
    enum gap_kind of_base =
        base && !allows_incomplete ? lack_in_metric(result, limit.metric, true) : GAP_NONE;
    if (of_base != GAP_NONE)
        return (struct gap){ of_base, base };
    if (base && base_is_blind(result) && !query_selects_nothing(result, limit.metric))
        return (struct gap){ GAP_BLIND_BASE, base };

    if (result->query.time && time_range_is_unseen(trace, limit.metric, result->range))
        return (struct gap){ .kind = GAP_UNSEEN };

    struct gap gap = gap_of_recordings(result, &limit, lack_of_metric, allows_incomplete);
    if (gap.kind == GAP_NONE && !allows_incomplete)
        gap.kind = lack_in_metric(result, limit.metric, false);
    if (gap.kind == GAP_NONE && query_selects_nothing(result, limit.metric))
        gap.kind = GAP_NO_MATCH;
    return gap;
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

/* Where the stacks are another moment's, all we know of a part is that the whole bounds it. */
static void bound_by_whole(const struct result *result, struct limit limit, bool allows_incomplete,
                           struct judgement *judgement)
{
    struct untracked untracked = untracked_of(result, limit.metric);
    if (!untracked.taints_visible)
        return;
    judgement->net = judgement->change = MIN(judgement->change, untracked.total);
    if (judgement->gap.kind == GAP_NONE && !allows_incomplete &&
        limit_is_exceeded(limit, untracked.total, 0))
        judgement->gap.kind = GAP_NO_TREE;
}

/* Whether the verdict would turn, had a process's gain across the range come within it. */
static enum gap_kind gap_between_snapshots(const struct result *result, struct limit limit,
                                           const struct judgement *judgement)
{
    bool is_exceeded = limit_is_exceeded(limit, judgement->change, judgement->before);
    int64_t gain = sparse_unseen_gain(result, limit.metric, is_exceeded);
    if (is_exceeded)
        return limit_is_exceeded(limit, judgement->change - gain, judgement->before + gain)
                   ? GAP_NONE
                   : GAP_UNSEEN;
    return limit_is_exceeded(limit, judgement->change + gain, judgement->before) ? GAP_SPARSE
                                                                                 : GAP_NONE;
}

struct judgement measure_total(const struct result *result, struct limit limit,
                               bool allows_incomplete)
{
    struct judgement judgement = measure(result, limit.metric);
    judgement.gap = find_gap(result, limit, allows_incomplete);
    bound_by_whole(result, limit, allows_incomplete, &judgement);
    if (judgement.gap.kind == GAP_NONE && result->query.time && !allows_incomplete)
        judgement.gap.kind = gap_between_snapshots(result, limit, &judgement);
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
