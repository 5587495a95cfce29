/* Which branches a stacked chart tells apart. */
#pragma once

#include "analysis/engine/result.h"

/*
 * Up to `limit` nodes under the query's top, heaviest first, of which none lies under another.
 * They are weighed over the whole run, so that they stay put while a cursor moves.
 */
id_list contributors_choose(const struct result *result, size_t limit);
