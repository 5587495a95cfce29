/* The names that allocators give their dumps. Each function is a reader's read_name. */
#pragma once

#include "../reader.h"

/* PREFIX.PID.NUMBER.f.heap, or iN, mN or uN in the place of f. */
bool jemalloc_read_file_name(struct span name, struct heap_moment *moment);

/* PREFIX.0001.heap or PREFIX_PID.0001.heap. */
bool tcmalloc_read_file_name(struct span name, struct heap_moment *moment);

/* Always false, as Go's are named by whoever fetches them. Having it makes them snapshots. */
bool go_read_file_name(struct span name, struct heap_moment *moment);
