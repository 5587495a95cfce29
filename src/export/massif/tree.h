/* The tree of one massif snapshot: from the allocating functions out to their callers. */
#pragma once

#include "../job.h"

/* `levels` has the live bytes by slot, none negative, and they add up to `total`. */
void massif_tree_write(const struct export_job *job, const int64_t *levels, int64_t total);
