#include "analysis/accounts/comparison.h"

#include "../engine/stages.h"

/* Without a column, each site counts as one. */
static struct weights *weigh_side(const struct result *result, enum side side,
                                  const struct site_column *column)
{
    const struct call_tree *shape = result->tree->shape;
    int64_t sign = side == SIDE_BEFORE ? -1 : 1;

    int64_t *by_slot = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    for (site_id site = 0; site < shape->site_count; site++)
        if (site_is_base(result->sites, site) == (side == SIDE_BEFORE) &&
            shape->slot_of_site[site] != NO_ID && !(result->stages->hidden[site] & HIDDEN_TRACK))
            by_slot[shape->slot_of_site[site]] +=
                column ? sign * site_column_cost(*column, site) : 1;
    return weights_from_slots(shape, by_slot);
}

struct weights *comparison_weights(const struct result *result, metric_id metric, enum side side)
{
    if (side == SIDE_CHANGE)
        return result_weights(result, metric);

    size_t index = (size_t)metric * SIDE_COUNT + side;
    struct weights *known = memo_find(result, MEMO_SIDE_WEIGHTS, index);
    if (known)
        return known;
    struct site_column column = result_column(result, metric);
    return memo_keep_weights(result, MEMO_SIDE_WEIGHTS, index,
                             inputs_of_weights(&result->trace->metrics.items[metric]),
                             weigh_side(result, side, &column));
}

int64_t comparison_total(const struct result *result, metric_id metric, enum side side,
                         node_id node)
{
    return tree_weight(result->tree, comparison_weights(result, metric, side), node).total;
}

static struct weight weigh_whole(const struct result *result, metric_id metric, node_id node)
{
    enum side side = trace_base(result->trace) ? SIDE_BEFORE : SIDE_CHANGE;
    return tree_weight(result->tree, comparison_weights(result, metric, side), node);
}

int64_t comparison_whole(const struct result *result, metric_id metric, node_id node)
{
    return weigh_whole(result, metric, node).magnitude;
}

const char *comparison_whole_suffix(const struct result *result)
{
    struct weight whole = weigh_whole(result, result->metric, ROOT_NODE);
    return whole.magnitude == whole.total ? "" : " gained and lost";
}

struct weights *comparison_stack_counts(const struct result *result, enum side side)
{
    struct weights *known = memo_find(result, MEMO_STACK_COUNTS, side);
    return known ? known
                 : memo_keep_weights(result, MEMO_STACK_COUNTS, side, FROM_OTHER_VERDICTS,
                                     weigh_side(result, side, NULL));
}

enum fate fate_of_counts(int64_t stacks_before, int64_t stacks_after)
{
    if (stacks_before == 0)
        return FATE_NEW;
    return stacks_after == 0 ? FATE_GONE : FATE_KEPT;
}

struct sides comparison_sides(const struct result *result, node_id node)
{
    struct weights *old_stacks = comparison_stack_counts(result, SIDE_BEFORE);
    struct weights *new_stacks = comparison_stack_counts(result, SIDE_AFTER);
    int64_t before = comparison_total(result, result->metric, SIDE_BEFORE, node);
    return (struct sides){
        .before = before,
        .after = before + comparison_total(result, result->metric, SIDE_CHANGE, node),
        .fate = fate_of_counts(tree_weight(result->tree, old_stacks, node).total,
                               tree_weight(result->tree, new_stacks, node).total),
    };
}

const char *fate_name(enum fate fate)
{
    static const char *const names[] = {
        [FATE_KEPT] = "", [FATE_NEW] = "new", [FATE_GONE] = "gone"
    };
    return names[fate];
}

bool comparison_is_even(const struct result *result, metric_id metric)
{
    struct weights *change = result_weights(result, metric);
    return trace_base(result->trace) &&
           tree_weight(result->tree, change, result->top).magnitude == 0;
}

struct amount_text comparison_format(const struct result *result, metric_id metric, int64_t change)
{
    const struct unit *unit = &result->trace->metrics.items[metric].unit;
    return trace_base(result->trace) ? format_change(unit, change) : format_amount(unit, change);
}
