/* Passing the blame from a line that allocates for several callers to those of them that grow. */
#pragma once

#include "courses.h"
#include "owners.h"

/*
 * Takes the courses of the owners' groups. Moves the sites of each such caller to a new owner, and
 * returns whether there was any. After a cancellation the owners are good only for freeing.
 */
bool blame_growing_callers(struct owners *owners, const struct courses *courses,
                           struct progress *progress);
