/* What readers do to the frames of allocators, for where their names came later. */
#pragma once

#include "model/trace.h"

enum dropping {
    DROP_NOTHING,
    DROP_OPERATOR_NEW, /* as heaptrack does: the location alone, and its sites are marked */
    DROP_WITH_CALLEES,
    DROP_CALLEES, /* the allocator was inlined there */
};

/*
 * A stack that ends at a dropped location repeats its caller's, or is `unknown` if it has none. The
 * trace is a borrowing one, and gets stacks of its own.
 */
void drop_allocator_frames(struct trace *trace, const enum dropping *by_location,
                           function_id unknown);
