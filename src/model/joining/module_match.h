/* Which modules of two recordings are the same one, rebuilt, moved or upgraded. */
#pragma once

#include "model/trace.h"

/* The functions that one recording brought into a joined trace. */
struct function_range {
    function_id first;
    function_id end;
};

/* Sets `counterpart` on those of `own` whose module has another path in `reference`. */
void modules_match(struct trace *trace, struct function_range own, struct function_range reference);
