/* What the explorer shows first, where the user has not said. */
#pragma once

#include "analysis/engine/result.h"

/* Takes over the result for a trace's default metric, and returns it or one that tells more. */
struct result *opening_choose_metric(struct result *result);
