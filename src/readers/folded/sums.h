/* Counts added up by site. How many decimals they need is known only once all are in. */
#pragma once

#include "model/building/builder.h"
#include "syntax.h"

struct sums {
    ARRAY(struct folded_count) of_site;
};

void sums_add(struct sums *sums, struct builder *builder, site_id site, struct folded_count count);

/* The unit that holds all of them exactly or, with a warning, as closely as 62 bits allow. */
struct unit sums_unit(const struct sums *all, size_t count, struct builder *builder);

/* Adds them to a metric's costs, or with a sign of -1 subtracts them. */
void sums_charge(const struct sums *sums, struct builder *builder, metric_id metric, int sign);
