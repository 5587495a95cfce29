/* Whether one more trace can join others. */
#pragma once

#include "model/trace.h"

/* May give a metric on either side more decimals. The error names the two files that disagree. */
bool make_comparable(struct trace *joined, struct trace *part, struct error *error);
