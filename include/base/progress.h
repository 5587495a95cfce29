/* The link between long work and the thread that watches it. NULL stands for "nobody watches". */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

struct progress {
    atomic_bool cancelled;
    atomic_bool counts_bytes; /* the amounts are bytes of input, so a rate makes sense */
    _Atomic uint64_t done;
    _Atomic uint64_t total; /* 0 when unknown, as for a pipe */
};

/* Starts a new piece of work, leaving `cancelled` as it is. */
void progress_restart(struct progress *progress, uint64_t total);

/* Announces an input of this size. Several inputs read at once add up. */
void progress_expect_bytes(struct progress *progress, uint64_t size);

/* Takes an announcement back, when the work turns out to be on other bytes. */
void progress_withdraw_bytes(struct progress *progress, uint64_t size);

void progress_advance(struct progress *progress, uint64_t amount);
bool progress_is_cancelled(const struct progress *progress);

/* False, with an error, once the work has been cancelled. */
bool progress_check(const struct progress *progress, struct error *error);

/* A monotonic clock. */
int64_t clock_nanoseconds(void);
