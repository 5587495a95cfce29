/* Totals whose stacks were taken at another moment, as where a massif snapshot has no tree. */
#pragma once

#include "analysis/engine/result.h"

struct untracked {
    const char *row; /* its name, which tells the moment; NULL if the stacks explain the total */
    int64_t total;   /* the newer trace's true one, whatever the query hides */

    /* The query picks among stacks, so the visible total is partly that other moment's. */
    bool taints_visible;
};

struct untracked untracked_of(const struct result *result, metric_id metric);
