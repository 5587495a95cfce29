/*
 * Snapshots of one or more processes as one recording. Those of one process are never added: the
 * last is shown, and a log has them all. Each process has its own tracks.
 *
 * A snapshot is reduced to its costs by site as it comes, in any order, and its frames are stored
 * only if they are new. An object graph is kept for the last snapshot of a lone process.
 */
#pragma once

#include "model/trace.h"

struct dump_series;

/* `is_one_process` overrules what the snapshots say of their owners. */
struct dump_series *dump_series_new(bool is_one_process);

/* Accepts NULL. */
void dump_series_free(struct dump_series *series);

/*
 * Consumes the trace, which is of one file. `position` orders the snapshots that tell no order.
 * One with the position of an earlier one replaces it.
 */
bool dump_series_add(struct dump_series *series, struct trace *trace, uint32_t position,
                     struct error *error);

/* Notes a file that could not be read, which makes the series incomplete. */
void dump_series_miss(struct dump_series *series, const char *message);

bool dump_series_is_empty(const struct dump_series *series);

struct series_setting {
    const char *path; /* of the recording; NULL for that of the last snapshot */
    bool is_partial;  /* more may be added, so the graph stays behind */

    /* When the run was seen to start and end, in nanoseconds since 1970; zeros if unknown. */
    struct time_range run;
    const char *command; /* of that run, or NULL */
};

/* Of a series that is not empty. Its clock starts with the run if its facts say is_on_run. */
struct trace *dump_series_trace(struct dump_series *series, struct series_setting setting,
                                struct error *error);
