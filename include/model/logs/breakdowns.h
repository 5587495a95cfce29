/* When a recording of snapshots was measured by site. A series has a log for each process. */
#pragma once

#include "model/trace.h"

/* Of all its logs, rising and without repeats. The caller frees the list. */
instant_list breakdown_times(const struct recording *recording);

/* Of all its logs, in order of time and in the trace's ids. The caller frees the list. */
level_steps breakdown_steps(const struct recording *recording, metric_id metric);

/* The most that one log has in the range; SIZE_MAX where every event has its stack. */
size_t breakdown_count(const struct recording *recording, struct time_range range);
