/* What the heaptrack reader does to operator new, for where its name came later. */
#pragma once

#include "model/trace.h"

/*
 * A stack that ends at one of the marked locations repeats its caller's, or is `unknown` if it has
 * none. The trace is a borrowing one, and gets stacks of its own.
 */
void drop_operator_new(struct trace *trace, const bool *is_operator_new, function_id unknown);
