/*
 * The event log of one process's dumps: by how much each site's cost differs from the dump before.
 * A range that starts at zero so gives the last dump in it, and any other gives the growth.
 */
#pragma once

#include "model/building/builder.h"

struct change_log;

struct change_log *change_log_new(struct builder *builder);

/* No earlier than the one before. Dumps of one instant count as one. */
void change_log_start(struct change_log *log, instant time);

/* Adds to the latest dump. The metric must be in the builder since before the log was made. */
void change_log_add(struct change_log *log, metric_id metric, site_id site, int64_t amount);
