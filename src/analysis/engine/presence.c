/* Which slots have a row: those with a site that is shown, and a sum in some metric. */
#include "stages.h"

static bool has_negative_cost(const struct result *result, metric_id metric)
{
    bool *answer = memo_find(result, MEMO_SIGNS, metric);
    if (answer)
        return *answer;

    struct site_column column = result_column(result, metric);
    bool is_negative = false;
    for (struct id_walk site = { .set = column.costly }; !is_negative && id_walk_next(&site);)
        is_negative = column.costs[site.id] < 0;
    memo_keep(result, MEMO_SIGNS, metric, FROM_COSTS,
              memory_copy(&is_negative, 1, sizeof is_negative), free);
    return is_negative;
}

/* For the metrics of one kind. Only where costs can cancel do they have to be added up. */
static void mark_sums(const struct result *result, enum hidden_costs kind, bool *has_sum)
{
    const struct call_tree *shape = result->tree->shape;
    struct id_set costly = id_set_new(shape->site_count);
    for (metric_id metric = 0; metric < result->trace->metrics.count; metric++) {
        if (hidden_costs_of(&result->trace->metrics.items[metric]) != kind)
            continue;
        if (!has_negative_cost(result, metric)) {
            id_set_add_all(costly, result_column(result, metric).costly);
            continue;
        }
        const struct weights *weights = result_weights(result, metric);
        for (slot_id slot = 0; slot < shape->slot_count; slot++)
            has_sum[slot] |= weights_of_slot(weights, slot) != 0;
    }

    const uint8_t *hidden = result->stages->hidden;
    const slot_id *slot_of_site = shape->slot_of_site;
    for (struct id_walk site = { .set = costly }; id_walk_next(&site);)
        if (!(hidden[site.id] & kind) && slot_of_site[site.id] != NO_ID)
            has_sum[slot_of_site[site.id]] = true;
    free(costly.words);
}

struct weights *result_presence(const struct result *result)
{
    enum hidden_costs kind = hidden_costs_of(result_metric(result));
    struct weights *known = memo_find(result, MEMO_PRESENCE, kind);
    if (known)
        return known;

    const struct call_tree *shape = result->tree->shape;
    bool *has_sum = NEW_ARRAY(bool, shape->slot_count);
    mark_sums(result, HIDDEN_LEAKS, has_sum);
    mark_sums(result, HIDDEN_OTHERS, has_sum);

    const uint8_t *hidden = result->stages->hidden;
    int64_t *is_present = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    for (site_id site = 0; site < shape->site_count; site++) {
        slot_id slot = shape->slot_of_site[site];
        if (!(hidden[site] & kind) && slot != NO_ID)
            is_present[slot] = has_sum[slot];
    }
    free(has_sum);
    return memo_keep_weights(result, MEMO_PRESENCE, kind,
                             FROM_COSTS | FROM_LEAK_VERDICTS | FROM_OTHER_VERDICTS,
                             weights_from_slots(shape, is_present));
}
