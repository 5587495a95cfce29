/* How the worker comes by its explorer. A long load shows an early trace first. */
#pragma once

#include "worker.h"

/* Leaves the worker with an explorer, or else with an error. */
void loading_start(struct worker *worker);

/*
 * For LIVE_READING: waits for the whole trace, if need be with its names, and shows it. False if
 * cancelled, which may be tried again, or if the files are unusable: then the worker has an error
 * instead of its explorer.
 */
bool loading_complete(struct worker *worker, bool needs_names);

/*
 * For names that are due before the user has done anything. Opening anew frees the first tree
 * before the second is built, and so cannot be cancelled. It may leave an error, as a start may.
 */
bool loading_can_reopen(const struct worker *worker);
void loading_reopen(struct worker *worker);
