/* Which frames are passed through on the way to another, and so can share its row. */
#pragma once

#include "analysis/engine/result.h"

/*
 * How many steps lead from a node to the end of its chain, each to the heaviest child; 0 if it
 * starts none. `depth` is the node's. There are two kinds of chain:
 *
 *     clone3 > start_thread > call_once > worker    glue, up to the first frame that is none
 *     worker > serve > route > handle > parse       a long run without a cost beside it
 */
uint32_t chain_length(const struct result *result, node_id node, uint32_t depth);

enum glue_kind {
    GLUE_NONE,
    GLUE_PASSES, /* its cost goes on to one child, but for crumbs */
    GLUE_ENDS,
};

/* Of a node of a top-down tree. */
enum glue_kind chain_glue_kind(const struct result *result, node_id node);
