/* Single stacks, where a tree would say too much. */
#pragma once

#include "analysis/tree/node_frame.h"

struct stack_step {
    label_id label;
    struct file_line place;
};

struct ranked_stack {
    slot_id slot;
    int64_t cost;
};

typedef ARRAY(struct stack_step) stack_steps;
typedef ARRAY(struct ranked_stack) ranked_stacks;

/* The stacks under the query's top that cost more than zero, heaviest first. The caller frees them.
 */
ranked_stacks stacks_rank(const struct result *result, const struct weights *weights);

/* From the innermost frame outwards; in a diff, with the newer side's lines. The caller frees them.
 */
stack_steps stacks_unfold(const struct result *result, metric_id metric, slot_id slot);
