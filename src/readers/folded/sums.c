#include "folded.h"

#include <math.h>

static int64_t power_of_ten(int exponent)
{
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

void sums_add(struct sums *sums, struct builder *builder, site_id site, struct folded_count count)
{
    ARRAY_EXTEND(sums->of_site, (size_t)site + 1, (struct folded_count){ 0 });
    struct folded_count *sum = &sums->of_site.items[site];
    if (amount_magnitude(count.whole) > COST_LIMIT - amount_magnitude(sum->whole)) {
        builder_note_overflow(builder);
        return;
    }
    sum->billionths += count.billionths;
    sum->whole += count.whole + sum->billionths / BILLION;
    sum->billionths %= BILLION;
}

struct unit sums_unit(const struct sums *all, size_t count, struct builder *builder)
{
    int needed = 0;
    double bound = 0;
    for (size_t i = 0; i < count; i++) {
        ARRAY_EACH (sum, all[i].of_site) {
            while (sum->billionths % power_of_ten(FOLDED_DECIMALS - needed) != 0)
                needed++;
            bound += fabs((double)sum->whole) + 1;
        }
    }

    int decimals = needed;
    while (decimals > 0 && bound * (double)power_of_ten(decimals) >= (double)COST_LIMIT)
        decimals--;
    if (decimals < needed)
        builder_warn(builder, "the counts are so large that they are rounded to %d decimal%s",
                     decimals, text_plural((uint64_t)decimals));
    return unit_named(UNIT_COUNT.name, decimals);
}

void sums_charge(const struct sums *sums, struct builder *builder, metric_id metric, int sign)
{
    int64_t scale = power_of_ten(builder_trace(builder)->metrics.items[metric].unit.decimals);
    int64_t step = BILLION / scale;
    for (site_id site = 0; site < sums->of_site.count; site++) {
        struct folded_count sum = sums->of_site.items[site];
        int64_t fraction = (sum.billionths + (sum.billionths < 0 ? -step : step) / 2) / step;
        builder_add_cost(builder, metric, site, sign * (sum.whole * scale + fraction));
    }
}
