/*
 * A range's costs count from zero at its start. Its peak is what each site has gained by the first
 * moment at which most bytes are live. With blocks of 5 bytes from site a, and of 2 from b:
 *
 *     time    0    1    2    3           range   peak        live
 *     event   +a   +b   -a   +b          0..4    a 5, b 2    a 0, b 4
 *     live    5    7    2    4           1..4    a 0, b 2    a -5, b 4
 */
#include "census.h"
#include "skyline.h"

#include "base/thread.h"

/* Two threads take blocks of sites in turn, since the fresh pages of the costs are most of the
 * work. */
enum {
    BLOCK_SITES = 4096
};

struct charge_job {
    const struct heap_log *log;
    const struct census *census;
    int64_t *const *costs;
    bool is_of_peak;
    uint32_t turn;
};

static void *charge_blocks(void *argument)
{
    struct charge_job job = *(struct charge_job *)argument;
    for (kind_id kind = 0; kind < job.log->site_of_kind.count; kind++) {
        site_id site = job.log->site_of_kind.items[kind];
        struct heap_tally tally;
        if (site / BLOCK_SITES % 2 != job.turn || !census_get(job.census, kind, &tally))
            continue;
        if (job.is_of_peak)
            charge_metric(job.costs, job.log->metrics.peak, site,
                          tally_live_blocks(&tally) * job.log->size_of_kind.items[kind]);
        else
            heap_log_charge(job.log, kind, &tally, job.costs);
    }
    return NULL;
}

static void charge_census(struct charge_job job)
{
    struct charge_job other = job;
    other.turn = 1;
    pthread_t thread = thread_start(charge_blocks, &other);
    charge_blocks(&job);
    pthread_join(thread, NULL);
}

static bool add_costs(const struct event_log *base, struct time_range range, int64_t *const *costs,
                      struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    struct heap_replay *replay = replay_new(log, progress);
    log_position from = replay_seek(replay, range.from);
    log_position to = replay_seek(replay, range.to);
    log_position peak = replay_highest(replay, from, to).position;

    struct census census = census_new(log);
    census_add(&census, replay, from, peak);
    charge_census((struct charge_job){ log, &census, costs, .is_of_peak = true });
    census_add(&census, replay, peak, to);
    charge_census((struct charge_job){ log, &census, costs, .is_of_peak = false });
    census_free(&census);
    return replay_finish(replay);
}

static bool list_sizes(const struct event_log *base, struct time_range range, size_counts *counts,
                       struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    struct heap_replay *replay = replay_new(log, progress);
    struct census census = census_new(log);
    log_position from = replay_seek(replay, range.from);
    census_add(&census, replay, from, replay_seek(replay, range.to));
    for (kind_id kind = 0; kind < log->site_of_kind.count; kind++) {
        struct heap_tally tally;
        if (census_get(&census, kind, &tally) && tally.count[HEAP_ALLOCATE] != 0)
            ARRAY_PUSH(*counts, (struct size_count){ log->size_of_kind.items[kind],
                                                     tally.count[HEAP_ALLOCATE],
                                                     log->site_of_kind.items[kind] });
    }
    census_free(&census);
    return replay_finish(replay);
}

static void free_log(struct event_log *base)
{
    struct heap_log *log = (struct heap_log *)base;
    if (log->lender) {
        free(ARRAY_LAST(log->chunks).packed);
        event_log_release(log->lender);
    } else {
        ARRAY_EACH (chunk, log->chunks)
            free(chunk->packed);
        ARRAY_EACH (checkpoint, log->checkpoints)
            free(checkpoint->tallies);
        skylines_free(log->skylines);
    }
    ARRAY_FREE(log->chunks);
    ARRAY_FREE(log->checkpoints);
    ARRAY_FREE(log->survivors);
    ARRAY_FREE(log->size_of_kind);
    ARRAY_FREE(log->site_of_kind);
    free(log);
}

const struct event_log_ops heap_log_ops = {
    .add_costs = add_costs,
    .add_series = heap_log_add_series,
    .list_sizes = list_sizes,
    .list_level_changes = heap_log_list_level_changes,
    .free = free_log,
};
