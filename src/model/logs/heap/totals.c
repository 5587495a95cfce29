/* The costs of the whole run, from the tallies that writing has kept. */
#include "storage.h"

/* If all the bytes ever allocated and freed stay within the limit, so does every range. */
static bool amounts_fit(const struct heap_draft *draft)
{
    int64_t room = COST_LIMIT;
    for (kind_id kind = 0; kind < draft->tallies.count; kind++) {
        int64_t size = draft->log->size_of_kind.items[kind];
        int64_t events = 0;
        for (size_t event = 0; event < COUNTED_EVENTS; event++)
            events += draft->tallies.items[kind].count[event];

        int64_t bytes;
        if (__builtin_mul_overflow(events, size, &bytes) || bytes > room)
            return false;
        room -= bytes;
    }
    return true;
}

static void list_survivors(const struct heap_draft *draft)
{
    for (kind_id kind = 0; kind < draft->tallies.count; kind++) {
        struct survivor survivor = { kind, tally_live_blocks(&draft->tallies.items[kind]) };
        if (survivor.blocks != 0)
            ARRAY_PUSH(draft->log->survivors, survivor);
    }
}

/* From the former peak or from the end, whichever is nearer. Uses up the draft's tallies. */
static void move_peak(struct heap_draft *draft, struct heap_peak *peak)
{
    const struct heap_log *log = draft->log;
    struct heap_replay *replay = replay_new(log, NULL);
    log_position position = replay_highest(replay, 0, log->length).position;
    struct heap_tally *tallies = draft->tallies.items;
    if (position - peak->position > log->length - position) {
        replay_tally(replay, position, log->length, -1, tallies);
    } else {
        for (kind_id kind = 0; kind < draft->tallies.count; kind++)
            tallies[kind] =
                kind < peak->tallies.count ? peak->tallies.items[kind] : (struct heap_tally){ 0 };
        replay_tally(replay, peak->position, position, 1, tallies);
    }
    draft->tallies.items = peak->tallies.items;
    peak->tallies.items = tallies;
    peak->tallies.count = peak->tallies.capacity = draft->tallies.count;
    peak->position = position;
    replay_finish(replay);
}

static void charge_whole_run(struct heap_draft *draft, struct heap_peak *peak,
                             struct builder *builder)
{
    struct heap_metrics metrics = draft->log->metrics;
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

    for (kind_id kind = 0; kind < draft->tallies.count; kind++)
        heap_log_charge(draft->log, kind, &draft->tallies.items[kind], costs);
    list_survivors(draft);
    move_peak(draft, peak);
    for (kind_id kind = 0; kind < peak->tallies.count; kind++)
        heap_log_charge_peak(draft->log, kind, &peak->tallies.items[kind], costs);
    free(costs);
}

void heap_draft_finish(struct heap_draft *draft, struct heap_peak *peak,
                       struct heap_metrics metrics, struct builder *builder)
{
    draft->log->metrics = metrics;
    builder_add_log(builder, &draft->log->base);

    if (amounts_fit(draft))
        charge_whole_run(draft, peak, builder);
    else
        builder_note_overflow(builder);
    ARRAY_FREE(draft->tallies);
}
