/* Courses whose levels are known only at the snapshots of one process. */
#pragma once

#include "analysis/suspects/trend.h"
#include "model/trace.h"

/* The last before the range, and the last in each slice. The caller frees the list. */
instant_list snapshots_by_slice(const struct recording *recording, struct time_range range);

/* Lowers the floor under a level that just one of them shows, as when a buffer is being moved. */
void snapshots_level_overshoots(struct course *course, struct time_range range,
                                const instant_list *times);

/* For a growing trend, and at least one time. */
void snapshots_correct_onset(struct trend *trend, const struct course *course,
                             struct time_range range, const instant_list *times);
