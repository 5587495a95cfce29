/* What the Suspects view's keys and its drawing share. */
#pragma once

#include "../shared_parts.h"
#include "analysis/suspects/suspects.h"

struct suspects_state {
    stamp stamp;
    struct suspects suspects;
    struct list list;
    uint64_t followed; /* the path of the selection that the cursor last agreed with */
    label_id sought;   /* where the cursor is to go in the next ranking */
};

void suspects_rows_fit(const struct explorer *explorer, struct suspects_state *state,
                       struct area area);
void suspects_rows_draw(const struct explorer *explorer, struct canvas *canvas, struct area area);
