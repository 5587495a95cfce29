/*
 * The event log of snapshots, each the live amounts at one moment. A range picks one snapshot and
 * never adds two. Only some snapshots have a breakdown by site. The others borrow one, and what
 * their total differs by goes to an untracked site that is named after the breakdown's time.
 */
#pragma once

#include "model/building/builder.h"

struct snapshot_log;

/*
 * `last` gets the latest total, and borrows the latest breakdown. `peak` gets the highest, and
 * borrows the breakdown marked as the peak, else the largest.
 */
struct snapshot_log *snapshot_log_new(struct builder *builder, metric_id last, metric_id peak);

struct snapshot_head {
    instant time; /* no earlier than the one before */
    int64_t total;
    bool has_breakdown;
    bool is_peak;
};

void snapshot_log_start(struct snapshot_log *log, struct snapshot_head head);

/* Adds a positive amount to the latest snapshot's breakdown. */
void snapshot_log_add(struct snapshot_log *log, site_id site, int64_t amount);

/* For a log in which no snapshot has a breakdown: gives each total to this one site. */
void snapshot_log_charge_totals(struct snapshot_log *log, site_id site);

/* Adds the untracked sites and the whole-run costs to the trace. */
void snapshot_log_finish(struct snapshot_log *log, struct builder *builder);
