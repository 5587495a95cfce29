#pragma once

#include "analysis/engine/result.h"

/* The shortest paths in a recording's heap dump. They are found once for each source. */
const struct holder_tree *holders_of(const struct result *result,
                                     const struct recording *recording);
