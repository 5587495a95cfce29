/* What the Suspects view's keys and its drawing share. */
#pragma once

#include "../shared_parts.h"
#include "analysis/suspects/suspects.h"

struct suspects_state {
    /* What the ranking was made for. */
    struct origin origin;
    node_id top;
    bool is_inverted;

    struct suspects suspects;
    bool is_located; /* their places in the tree cost a replay, which the finding can do without */
    struct list list;
    uint64_t followed; /* the path of the selection that the cursor last agreed with */
    label_id sought;   /* where the cursor is to go in the next ranking */
};

/* Whether the ranking holds for this result. It does not depend on the metric. */
bool suspects_are_current(const struct suspects_state *state, const struct result *result);

void suspects_rows_fit(const struct explorer *explorer, struct suspects_state *state,
                       struct area area);
void suspects_rows_draw(const struct explorer *explorer, struct canvas *canvas, struct area area);
