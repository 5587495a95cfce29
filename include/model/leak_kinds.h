/* What a leak checker makes of a block that was never freed. */
#pragma once

#include "model/trace.h"

enum leak_kind {
    LEAK_DEFINITE,  /* nothing points to it */
    LEAK_INDIRECT,  /* only lost blocks do */
    LEAK_POSSIBLE,  /* only pointers into its middle do */
    LEAK_REACHABLE, /* it is not lost */
    LEAK_KIND_COUNT,
};

/* The metric of the kind's bytes. A site has costs in at most one of the four. */
static inline const char *leak_kind_metric(enum leak_kind kind)
{
    static const char *const names[] = { "leaked_direct", "leaked_indirect", "possibly_leaked",
                                         "reachable" };
    return names[kind];
}

static inline bool trace_has_leak_kinds(const struct trace *trace)
{
    return trace_find_metric(trace, leak_kind_metric(LEAK_DEFINITE)) != NO_ID;
}
