/*
 * A range's costs count from zero at its start. Its peak is what each site has gained by the first
 * moment at which most bytes are live. With blocks of 5 bytes from site a, and of 2 from b:
 *
 *     time    0    1    2    3           range   peak        live
 *     event   +a   +b   -a   +b          0..4    a 5, b 2    a 0, b 4
 *     live    5    7    2    4           1..4    a 0, b 2    a -5, b 4
 */
#include "storage.h"

static void charge(int64_t *const *costs, metric_id metric, site_id site, int64_t amount)
{
    if (metric != NO_ID && amount != 0)
        costs[metric][site] += amount;
}

void heap_log_charge(const struct heap_log *log, const struct heap_tally *tallies,
                     int64_t *const *costs)
{
    struct heap_metrics metrics = log->metrics;
    for (kind_id kind = 0; kind < log->site_of_kind.count; kind++) {
        const struct heap_tally *tally = &tallies[kind];
        site_id site = log->site_of_kind.items[kind];
        int64_t size = log->size_of_kind.items[kind];
        charge(costs, metrics.live, site, tally_live_blocks(tally) * size);
        charge(costs, metrics.allocations, site, tally->count[HEAP_ALLOCATE]);
        charge(costs, metrics.temporary, site, tally->count[HEAP_FREE_TEMPORARY]);
        charge(costs, metrics.allocated, site, tally->count[HEAP_ALLOCATE] * size);
    }
}

void heap_log_charge_peak(const struct heap_log *log, const struct heap_tally *tallies,
                          int64_t *const *costs)
{
    for (kind_id kind = 0; kind < log->site_of_kind.count; kind++)
        charge(costs, log->metrics.peak, log->site_of_kind.items[kind],
               tally_live_blocks(&tallies[kind]) * log->size_of_kind.items[kind]);
}

static bool add_costs(const struct event_log *base, struct time_range range, int64_t *const *costs,
                      struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    struct heap_replay *replay = replay_new(log, progress);
    log_position from = replay_seek(replay, range.from);
    log_position to = replay_seek(replay, range.to);
    log_position peak = replay_highest(replay, from, to).position;

    struct heap_tally *tallies = tallies_new(log);
    replay_tally(replay, from, peak, 1, tallies);
    heap_log_charge_peak(log, tallies, costs);
    replay_tally(replay, peak, to, 1, tallies);
    heap_log_charge(log, tallies, costs);
    free(tallies);
    return replay_finish(replay);
}

static bool list_sizes(const struct event_log *base, struct time_range range, size_counts *counts,
                       struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    struct heap_replay *replay = replay_new(log, progress);
    struct heap_tally *tallies = tallies_new(log);
    log_position from = replay_seek(replay, range.from);
    replay_tally(replay, from, replay_seek(replay, range.to), 1, tallies);
    for (kind_id kind = 0; kind < log->site_of_kind.count; kind++) {
        struct size_count entry = { log->size_of_kind.items[kind],
                                    tallies[kind].count[HEAP_ALLOCATE],
                                    log->site_of_kind.items[kind] };
        if (entry.count != 0)
            ARRAY_PUSH(*counts, entry);
    }
    free(tallies);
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
