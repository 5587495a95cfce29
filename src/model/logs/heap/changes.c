#include "census.h"

/* The net number of blocks of each kind since the last sampled instant. */
struct pending {
    int64_t *blocks;
    bool *is_touched;
    id_list touched;
};

static inline void note_blocks(struct pending *pending, kind_id kind, int64_t blocks)
{
    if (!pending->is_touched[kind])
        ARRAY_PUSH(pending->touched, kind);
    pending->is_touched[kind] = true;
    pending->blocks[kind] += blocks;
}

/* By way of the checkpoints, at a cost that grows with the kinds instead of the events. */
static void note_tallies(struct pending *pending, struct heap_replay *replay, log_position from,
                         log_position to)
{
    struct census census = census_new(replay->log);
    census_add(&census, replay, from, to);
    for (kind_id kind = 0; kind < replay->log->size_of_kind.count; kind++) {
        struct heap_tally tally;
        if (census_get(&census, kind, &tally) && tally_live_blocks(&tally) != 0)
            note_blocks(pending, kind, tally_live_blocks(&tally));
    }
    census_free(&census);
}

static void note_events(struct pending *pending, struct heap_replay *replay, log_position from,
                        log_position to)
{
    enum {
        WORDS_PER_KIND = 48 /* no checkpoints are closer */
    };
    if (to - from > MAX(CHUNK_WORDS, WORDS_PER_KIND * replay->log->size_of_kind.count)) {
        note_tallies(pending, replay, from, to);
        return;
    }
    for (struct word_run run; replay_next(replay, &from, to, &run);)
        for (const uint32_t *word = run.first; word != run.end; word++)
            if (word_event(*word) != HEAP_CLOCK)
                note_blocks(pending, word_operand(*word), word_change(*word, 1));
}

static void list_pending(struct pending *pending, const struct heap_log *log, uint8_t bucket,
                         level_changes *changes)
{
    ARRAY_EACH (kind, pending->touched) {
        if (pending->blocks[*kind] != 0)
            level_changes_add(changes, log->site_of_kind.items[*kind], bucket,
                              pending->blocks[*kind] * log->size_of_kind.items[*kind]);
        pending->blocks[*kind] = 0;
        pending->is_touched[*kind] = false;
    }
    pending->touched.count = 0;
}

bool heap_log_list_level_changes(const struct event_log *base, struct time_range range,
                                 size_t bucket_count, level_changes *changes,
                                 struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    struct heap_replay *replay = replay_new(log, progress);
    struct pending pending = {
        .blocks = NEW_ARRAY(int64_t, log->size_of_kind.count),
        .is_touched = NEW_ARRAY(bool, log->size_of_kind.count),
    };
    log_position from = replay_seek(replay, range.from);
    log_position sampled = from;
    if (from > 0)
        note_tallies(&pending, replay, 0, from);

    for (size_t bucket = 0; bucket < bucket_count; bucket++) {
        if (changes->count >= LEVEL_CHANGE_LIMIT || progress_is_cancelled(progress))
            break;
        log_position to = replay_seek(replay, bucket_start(range, bucket_count, bucket + 1));
        log_position highest = replay_highest(replay, from, to).position;
        note_events(&pending, replay, sampled, highest);
        list_pending(&pending, log, (uint8_t)bucket, changes);
        sampled = highest;
        from = to;
    }
    free(pending.blocks);
    free(pending.is_touched);
    ARRAY_FREE(pending.touched);
    return replay_finish(replay);
}
