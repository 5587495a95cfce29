#include "census.h"

#include "base/id_set.h"
#include "model/logs/level_changes.h"

/* The net number of blocks of each kind since the last sampled instant. */
struct pending {
    int32_t *blocks;
    struct id_set touched;
};

static void list_blocks(const struct heap_log *log, kind_id kind, int64_t blocks,
                        struct level_changes *changes)
{
    if (blocks != 0)
        level_changes_add(changes, log->site_of_kind.items[kind],
                          blocks * log->size_of_kind.items[kind]);
}

/* By way of the checkpoints, at a cost that grows with the kinds instead of the events. */
static void list_tallies(struct heap_replay *replay, log_position from, log_position to,
                         struct level_changes *changes)
{
    struct census census = census_new(replay->log);
    census_add(&census, replay, from, to);
    for (kind_id kind = 0; kind < replay->log->size_of_kind.count; kind++) {
        struct heap_tally tally;
        if (census_get(&census, kind, &tally))
            list_blocks(replay->log, kind, tally_live_blocks(&tally), changes);
    }
    census_free(&census);
}

/* In the order of the kinds, which is nearly that of their sites. */
static void list_events(struct pending pending, struct heap_replay *replay, log_position from,
                        log_position to, struct level_changes *changes)
{
    for (struct word_run run; replay_next(replay, &from, to, &run);) {
        for (const uint32_t *word = run.first; word != run.end; word++) {
            if (word_event(*word) != HEAP_CLOCK) {
                id_set_add(pending.touched, word_operand(*word));
                pending.blocks[word_operand(*word)] += (int32_t)word_change(*word, 1);
            }
        }
    }
    for (struct id_walk kind = { .set = pending.touched }; id_walk_next(&kind);) {
        list_blocks(replay->log, kind.id, pending.blocks[kind.id], changes);
        pending.blocks[kind.id] = 0;
        pending.touched.words[kind.id / 64] = 0; /* the walk has its own copy */
    }
}

static bool is_long(const struct heap_log *log, log_position words)
{
    enum {
        WORDS_PER_KIND = 48 /* no checkpoints are closer */
    };
    return words > MAX(CHUNK_WORDS, WORDS_PER_KIND * log->size_of_kind.count) || words > INT32_MAX;
}

bool heap_log_list_level_changes(const struct event_log *base, struct time_range range,
                                 size_t bucket_count, struct level_changes *changes,
                                 struct progress *progress)
{
    const struct heap_log *log = (const struct heap_log *)base;
    struct heap_replay *replay = replay_new(log, progress);
    struct pending pending = {
        .blocks = NEW_ARRAY(int32_t, log->size_of_kind.count),
        .touched = id_set_new(log->size_of_kind.count),
    };
    log_position from = replay_seek(replay, range.from);
    log_position sampled = 0;
    for (size_t bucket = 0; bucket < bucket_count; bucket++) {
        if (changes->bytes.count >= LEVEL_CHANGE_BYTES || progress_is_cancelled(progress))
            break;
        log_position to = replay_seek(replay, bucket_start(range, bucket_count, bucket + 1));
        log_position highest = replay_highest(replay, from, to).position;
        level_changes_start_run(changes, bucket);
        if (is_long(log, highest - sampled))
            list_tallies(replay, sampled, highest, changes);
        else
            list_events(pending, replay, sampled, highest, changes);
        sampled = highest;
        from = to;
    }
    free(pending.blocks);
    free(pending.touched.words);
    return replay_finish(replay);
}
