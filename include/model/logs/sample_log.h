/*
 * The event log of weighted samples and of intervals on a track. An interval's amount is spread
 * evenly over it, so a range that cuts it gets its share.
 */
#pragma once

#include "model/building/builder.h"

struct sample_log;

/* The builder owns the log from the start. */
struct sample_log *sample_log_new(struct builder *builder);

/* The same entries, for a fork of the builder. The two logs share their full chunks. */
struct sample_log *sample_log_fork(struct sample_log *log, struct builder *fork);

/*
 * Also adds the amount to the whole-run costs and marks the metric as timed, so all of a metric's
 * costs must come this way. Entries may come in any order, on any clock.
 */
void sample_log_add(struct sample_log *log, struct builder *builder, struct activity activity);

/* The earliest instant so far; END_OF_TIME while the log is empty. */
instant sample_log_start(const struct sample_log *log);

/* Counts time from `origin`, which is at most the start, and makes the duration cover all entries.
 */
void sample_log_finish(struct sample_log *log, struct builder *builder, instant origin);
