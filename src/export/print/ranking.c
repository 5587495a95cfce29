#include "ranking.h"

#include "base/units.h"

static int compare_ranked(const void *left_item, const void *right_item)
{
    const struct ranked *left = left_item;
    const struct ranked *right = right_item;
    return left->magnitude != right->magnitude ? COMPARE(right->magnitude, left->magnitude)
                                               : COMPARE(left->id, right->id);
}

void ranking_settle(struct ranking *ranking)
{
    ARRAY_SORT(ranking->best, compare_ranked);
    if (ranking->best.count > ranking->limit) {
        ranking->bar = ranking->best.items[ranking->limit].magnitude;
        ranking->best.count = ranking->limit;
    }
}

void ranking_offer(struct ranking *ranking, uint32_t id, int64_t cost)
{
    if (amount_magnitude(cost) <= ranking->bar)
        return;
    ARRAY_PUSH(ranking->best, (struct ranked){ id, amount_magnitude(cost) });
    if (ranking->best.count / 2 > ranking->limit)
        ranking_settle(ranking);
}
