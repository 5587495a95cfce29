#pragma once

#include "model/joining/combine.h"

/*
 * Gives metrics of one name the most decimals that any part has, so that `2` and `2.25` can be
 * joined. A metric with a log, or whose costs would grow too large, stays as it is.
 */
void decimals_align(const struct signed_trace *parts, size_t count);
