/* The flat profile: costs by function, over the stacks of the query's subtree. */
#pragma once

#include "analysis/accounts/comparison.h"

struct function_row {
    label_id label;
    int64_t self;
    int64_t total; /* a stack counts once, however often the function recurs in it */

    /* In a diff, where the two above are changes. */
    int64_t before; /* the total in the base */
    enum fate fate;
};

typedef ARRAY(struct function_row) function_rows;

enum function_order {
    BY_SELF,
    BY_TOTAL,
    BY_NAME,
};

/* Those with any cost in the chosen metric, heaviest first; none when cancelled. Free them. */
function_rows functions_list(const struct result *result, enum function_order order,
                             const struct progress *progress);

/* Where in the query's subtree a function costs most; NO_ID if it costs nothing there. */
node_id function_heaviest_node(const struct result *result, label_id label,
                               const struct progress *progress);
