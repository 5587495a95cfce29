#include "analysis/tree/weights.h"

#include <assert.h>

/* Turns amounts into the sums of those before each. */
static void accumulate(int64_t *amounts, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i <= count; i++) {
        int64_t amount = amounts[i];
        amounts[i] = sum;
        sum += amount;
    }
}

struct weights *weights_from_slots(const struct call_tree *shape, int64_t *by_slot)
{
    struct weights *weights = NEW(struct weights);
    weights->shape = shape;
    weights->total_before = weights->magnitude_before = by_slot;

    int64_t signs = 0;
    for (slot_id slot = 0; slot < shape->slot_count; slot++)
        signs |= by_slot[slot];
    if (signs < 0) {
        weights->magnitude_before = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
        for (slot_id slot = 0; slot < shape->slot_count; slot++)
            weights->magnitude_before[slot] = amount_magnitude(by_slot[slot]);
        accumulate(weights->magnitude_before, shape->slot_count);
    }
    accumulate(by_slot, shape->slot_count);
    return weights;
}

struct weights *weights_new(const struct call_tree *shape, struct site_column column)
{
    int64_t *by_slot = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    for (struct id_walk site = { .set = column.costly }; id_walk_next(&site);)
        if (shape->slot_of_site[site.id] != NO_ID)
            by_slot[shape->slot_of_site[site.id]] += site_column_cost(column, site.id);
    return weights_from_slots(shape, by_slot);
}

void weights_free(struct weights *weights)
{
    if (!weights)
        return;
    if (weights->magnitude_before != weights->total_before)
        free(weights->magnitude_before);
    free(weights->total_before);
    ARRAY_FREE(weights->of_inverted_node);
    free(weights);
}

struct weight weights_of_subtree(const struct weights *weights, node_id node)
{
    assert(node < weights->shape->node_count);
    slot_id first = weights->shape->first_slot[node];
    slot_id end = weights->shape->first_slot[weights->shape->end[node]];
    return (struct weight){
        .total = weights->total_before[end] - weights->total_before[first],
        .magnitude = weights->magnitude_before[end] - weights->magnitude_before[first],
    };
}

int64_t weights_of_self(const struct weights *weights, node_id node)
{
    const slot_id *first_slot = weights->shape->first_slot;
    return weights->total_before[first_slot[node + 1]] - weights->total_before[first_slot[node]];
}
