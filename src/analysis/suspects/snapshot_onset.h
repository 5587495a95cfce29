/* The start and the pace of growth, where levels are known only at snapshots. */
#pragma once

#include "analysis/suspects/trend.h"
#include "model/logs/event_log.h"

/* For a growing trend, and the times of one process's snapshots, of which there must be some. */
void snapshot_onset_correct(struct trend *trend, const struct course *course,
                            struct time_range range, const instant_list *times);
