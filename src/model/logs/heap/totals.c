/* The costs of the whole run, from the tallies that writing has kept. */
#include "storage.h"

/*
 * Charges all but the peak, and lists the survivors. False unless all the bytes ever allocated and
 * freed stay within the limit, and with them those of every range.
 */
static bool charge_tallies(const struct heap_draft *draft, int64_t *const *costs)
{
    struct heap_log *log = draft->log;
    int64_t room = COST_LIMIT;
    for (kind_id kind = 0; kind < draft->tallies.count; kind++) {
        struct heap_tally tally = heap_draft_tally(draft, kind);
        int64_t events =
            tally.count[HEAP_ALLOCATE] + tally.count[HEAP_FREE] + tally.count[HEAP_FREE_TEMPORARY];
        int64_t bytes;
        if (__builtin_mul_overflow(events, log->size_of_kind.items[kind], &bytes) || bytes > room)
            return false;
        room -= bytes;

        heap_log_charge(log, kind, &tally, costs);
        if (tally_live_blocks(&tally) != 0)
            ARRAY_PUSH(log->survivors, (struct survivor){ kind, tally_live_blocks(&tally) });
    }
    return true;
}

static void move_peak(const struct heap_log *log, struct heap_peak *peak, size_t site_count)
{
    struct heap_replay *replay = replay_new(log, NULL);
    log_position position = replay_highest(replay, 0, log->length).position;
    if (position != peak->position) {
        free(peak->levels);
        peak->levels = NEW_ARRAY(int64_t, site_count);
        peak->site_count = site_count;
        peak->position = position;
        struct kind_grouping by_site = { log->size_of_kind.items, log->site_of_kind.items,
                                         .last_group = NO_ID };
        replay_group_levels(replay, position, by_site, peak->levels);
    }
    replay_finish(replay);
}

/* By metric. */
static int64_t **open_costs(struct heap_metrics metrics, struct builder *builder)
{
    const metric_id filled[] = {
        metrics.live, metrics.peak, metrics.allocations, metrics.temporary, metrics.allocated,
    };
    int64_t **costs = NEW_ARRAY(int64_t *, builder_trace(builder)->metrics.count);
    for (size_t i = 0; i < COUNT_OF(filled); i++) {
        if (filled[i] == NO_ID)
            continue;
        costs[filled[i]] = builder_costs(builder, filled[i]);
        builder_time_metric(builder, filled[i], TIMED_BY_RANGE);
    }
    return costs;
}

void heap_draft_finish(struct heap_draft *draft, struct heap_peak *peak,
                       struct heap_metrics metrics, struct builder *builder)
{
    draft->log->metrics = metrics;
    builder_add_log(builder, &draft->log->base);

    int64_t **costs = open_costs(metrics, builder);
    bool do_amounts_fit = charge_tallies(draft, costs);
    ARRAY_FREE(draft->tallies);
    if (do_amounts_fit) {
        move_peak(draft->log, peak, builder_trace(builder)->sites.count);
        for (site_id site = 0; site < peak->site_count; site++)
            charge_metric(costs, metrics.peak, site, peak->levels[site]);
    } else {
        builder_note_overflow(builder);
    }
    free(costs);
}
