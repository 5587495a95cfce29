#include "base/progress.h"

#include <time.h>

void progress_restart(struct progress *progress, uint64_t total)
{
    if (!progress)
        return;
    progress->counts_bytes = false;
    progress->done = 0;
    progress->total = total;
}

void progress_expect_bytes(struct progress *progress, uint64_t size)
{
    if (!progress)
        return;
    progress->counts_bytes = true;
    progress->total += size;
}

void progress_withdraw_bytes(struct progress *progress, uint64_t size)
{
    if (progress)
        progress->total -= MIN(size, progress->total);
}

void progress_advance(struct progress *progress, uint64_t amount)
{
    if (progress)
        progress->done += amount;
}

bool progress_is_cancelled(const struct progress *progress)
{
    return progress && progress->cancelled;
}

bool progress_check(const struct progress *progress, struct error *error)
{
    return !progress_is_cancelled(progress) || error_set(error, "cancelled");
}

int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
