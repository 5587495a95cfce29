#include "analysis/comparison.h"

#include "stages.h"

struct comparison {
    struct weights *stack_counts[SIDE_COUNT];
    size_t metric_count;
    struct weights *of_metric[][SIDE_COUNT];
};

void comparison_free(struct comparison *comparison)
{
    for (size_t side = 0; comparison && side < SIDE_COUNT; side++) {
        weights_free(comparison->stack_counts[side]);
        for (size_t metric = 0; metric < comparison->metric_count; metric++)
            weights_free(comparison->of_metric[metric][side]);
    }
    free(comparison);
}

static struct comparison *comparison_of(struct analysis *analysis)
{
    struct comparison **cached = &analysis->stages->comparison;
    if (!*cached) {
        size_t count = analysis->trace->metrics.count;
        *cached = memory_zeroed(1, sizeof **cached + count * sizeof *(*cached)->of_metric);
        (*cached)->metric_count = count;
    }
    return *cached;
}

/* Without a column, each site counts as one. */
static struct weights *weigh_side(const struct analysis *analysis, enum side side,
                                  const struct site_column *column)
{
    const struct call_tree *shape = analysis->tree->shape;
    site_id boundary = trace_subject(analysis->trace)->first_site;
    site_id end = side == SIDE_BEFORE ? boundary : shape->site_count;
    int64_t sign = side == SIDE_BEFORE ? -1 : 1;

    int64_t *by_slot = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    for (site_id site = side == SIDE_BEFORE ? 0 : boundary; site < end; site++)
        if (shape->slot_of_site[site] != NO_ID && !(analysis->stages->hidden[site] & HIDDEN_TRACK))
            by_slot[shape->slot_of_site[site]] +=
                column ? sign * site_column_cost(*column, site) : 1;
    return weights_from_slots(shape, by_slot);
}

struct weights *comparison_weights(struct analysis *analysis, metric_id metric, enum side side)
{
    if (side == SIDE_CHANGE)
        return analysis_weights(analysis, metric);

    struct weights **cached = &comparison_of(analysis)->of_metric[metric][side];
    if (!*cached) {
        struct site_column column = analysis_column(analysis, metric);
        *cached = weigh_side(analysis, side, &column);
    }
    return *cached;
}

int64_t comparison_total(struct analysis *analysis, metric_id metric, enum side side, node_id node)
{
    return tree_weight(analysis->tree, comparison_weights(analysis, metric, side), node).total;
}

static struct weight weigh_whole(struct analysis *analysis, metric_id metric, node_id node)
{
    enum side side = trace_base(analysis->trace) ? SIDE_BEFORE : SIDE_CHANGE;
    return tree_weight(analysis->tree, comparison_weights(analysis, metric, side), node);
}

int64_t comparison_whole(struct analysis *analysis, metric_id metric, node_id node)
{
    return weigh_whole(analysis, metric, node).magnitude;
}

const char *comparison_whole_suffix(struct analysis *analysis)
{
    struct weight whole = weigh_whole(analysis, analysis->metric, ROOT_NODE);
    return whole.magnitude == whole.total ? "" : " gained and lost";
}

struct weights *comparison_stack_counts(struct analysis *analysis, enum side side)
{
    struct weights **cached = &comparison_of(analysis)->stack_counts[side];
    if (!*cached)
        *cached = weigh_side(analysis, side, NULL);
    return *cached;
}

enum fate fate_of_counts(int64_t stacks_before, int64_t stacks_after)
{
    if (stacks_before == 0)
        return FATE_NEW;
    return stacks_after == 0 ? FATE_GONE : FATE_KEPT;
}

enum fate comparison_fate(struct analysis *analysis, node_id node)
{
    if (!trace_base(analysis->trace))
        return FATE_KEPT;
    struct weights *before = comparison_stack_counts(analysis, SIDE_BEFORE);
    struct weights *after = comparison_stack_counts(analysis, SIDE_AFTER);
    return fate_of_counts(tree_weight(analysis->tree, before, node).total,
                          tree_weight(analysis->tree, after, node).total);
}

const char *fate_name(enum fate fate)
{
    static const char *const names[] = {
        [FATE_KEPT] = "", [FATE_NEW] = "new", [FATE_GONE] = "gone"
    };
    return names[fate];
}

bool comparison_is_even(struct analysis *analysis, metric_id metric)
{
    struct weights *change = analysis_weights(analysis, metric);
    return trace_base(analysis->trace) &&
           tree_weight(analysis->tree, change, analysis->top).magnitude == 0;
}

struct amount_text comparison_format(const struct analysis *analysis, metric_id metric,
                                     int64_t change)
{
    const struct unit *unit = &analysis->trace->metrics.items[metric].unit;
    return trace_base(analysis->trace) ? format_change(unit, change) : format_amount(unit, change);
}
