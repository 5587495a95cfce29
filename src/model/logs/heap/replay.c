#include "storage.h"

#include <assert.h>

struct heap_replay *replay_new(const struct heap_log *log, struct progress *progress)
{
    struct heap_replay *replay = memory_resize(NULL, 1, sizeof *replay);
    replay->log = log;
    replay->progress = progress;
    replay->unpacker = memory_require(ZSTD_createDCtx());
    replay->loaded_chunk = SIZE_MAX;
    return replay;
}

bool replay_finish(struct heap_replay *replay)
{
    bool is_complete = !progress_is_cancelled(replay->progress);
    ZSTD_freeDCtx(replay->unpacker);
    free(replay);
    return is_complete;
}

static void load_chunk(struct heap_replay *replay, size_t index)
{
    const struct heap_chunk *chunk = &replay->log->chunks.items[index];
    size_t count = MIN(replay->log->length - (log_position)index * CHUNK_WORDS, CHUNK_WORDS);
    if (chunk->has_deltas)
        deltas_unpack(chunk->packed, count, replay->words);
    else if (ZSTD_isError(ZSTD_decompressDCtx(replay->unpacker, replay->words, sizeof replay->words,
                                              chunk->packed, chunk->packed_size)))
        memory_require(NULL);
    replay->loaded_chunk = index;
}

bool replay_next(struct heap_replay *replay, log_position *position, log_position end,
                 struct word_run *run)
{
    if (*position >= end || progress_is_cancelled(replay->progress))
        return false;

    size_t index = *position / CHUNK_WORDS;
    assert(index < replay->log->chunks.count);
    if (index != replay->loaded_chunk)
        load_chunk(replay, index);

    size_t offset = *position % CHUNK_WORDS;
    size_t count = MIN(end - *position, CHUNK_WORDS - offset);
    *run = (struct word_run){ replay->words + offset, replay->words + offset + count };
    *position += count;
    return true;
}

log_position replay_seek(struct heap_replay *replay, instant time)
{
    const struct heap_log *log = replay->log;
    if (time <= 0)
        return 0;

    size_t low = 0;
    for (size_t high = log->chunks.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (log->chunks.items[middle].last_time < time)
            low = middle + 1;
        else
            high = middle;
    }

    log_position position = (log_position)low * CHUNK_WORDS;
    struct word_run run;
    if (!replay_next(replay, &position, log->length, &run))
        return log->length;

    instant clock = log->chunks.items[low].first_time;
    for (; clock < time; run.first++)
        if (word_event(*run.first) == HEAP_CLOCK)
            clock += word_operand(*run.first) * log->tick;
    return position - (log_position)(run.end - run.first);
}

/* As replay_highest, within one chunk. */
static struct heap_level scan_for_highest(struct heap_replay *replay, size_t index,
                                          log_position from, log_position to)
{
    const int64_t *sizes = replay->log->size_of_kind.items;
    struct heap_level now = { (log_position)index * CHUNK_WORDS,
                              replay->log->chunks.items[index].first_live };
    struct heap_level highest = now;
    log_position position = now.position;
    struct word_run run = { 0 };
    replay_next(replay, &position, to, &run);

    for (; run.first != run.end; run.first++) {
        if (word_event(*run.first) != HEAP_CLOCK)
            now.live += word_change(*run.first, sizes[word_operand(*run.first)]);
        if (++now.position <= from || now.live > highest.live)
            highest = now;
    }
    return highest;
}

struct heap_level replay_highest(struct heap_replay *replay, log_position from, log_position to)
{
    const struct heap_log *log = replay->log;
    struct heap_level highest = { .position = from, .live = INT64_MIN };
    for (size_t index = from / CHUNK_WORDS; index <= to / CHUNK_WORDS; index++) {
        const struct heap_chunk *chunk = &log->chunks.items[index];
        struct heap_level level = { chunk->highest_at, chunk->highest_live };
        if (level.live > highest.live && (level.position < from || level.position > to))
            level = scan_for_highest(replay, index, from, to);
        if (level.live > highest.live)
            highest = level;
    }
    return highest;
}

static void tally_checkpoint(const struct heap_checkpoint *checkpoint, int64_t step,
                             struct heap_tally *tallies)
{
    for (kind_id kind = 0; kind < checkpoint->kind_count; kind++)
        for (size_t event = 0; event < COUNTED_EVENTS; event++)
            tallies[kind].count[event] += step * checkpoint->tallies[kind].count[event];
}

void checkpoint_pair_tally(struct checkpoint_pair pair, struct heap_tally *tallies)
{
    tally_checkpoint(pair.first, -1, tallies);
    tally_checkpoint(pair.last, 1, tallies);
}

struct checkpoint_pair heap_log_checkpoints_within(const struct heap_log *log, log_position from,
                                                   log_position to)
{
    static const struct heap_checkpoint log_start = { 0 };
    const struct heap_checkpoint *first = from == 0 ? &log_start : NULL;
    const struct heap_checkpoint *last = first;
    ARRAY_EACH (checkpoint, log->checkpoints) {
        if (checkpoint->position < from || checkpoint->position > to)
            continue;
        first = first ? first : checkpoint;
        last = checkpoint;
    }
    return (struct checkpoint_pair){ first, last };
}
