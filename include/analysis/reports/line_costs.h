/* What passes through each line of one source file, in the chosen metric and the query's subtree.
 */
#pragma once

#include "analysis/engine/result.h"

/* A zeroed value has no costs. */
struct line_costs {
    struct id_map index_of_line;
    ARRAY(int64_t) totals;
};

/* A stack counts once for a line, however often it passes through. */
struct line_costs line_costs_of(const struct result *result, string_id file);
void line_costs_free(struct line_costs *costs);

int64_t line_cost(const struct line_costs *costs, uint32_t line);
