#include "storage.h"

#include "base/thread.h"

enum {
    BATCH_COUNT = 8,
    COMPRESSION_LEVEL = -3, /* packing competes with parsing for a core: faster, but larger */
    LARGEST_CLOCK_STEP = (1 << 30) - 1,
    /* Checkpoints come no closer than both of these, so they cost at most half a byte an event. */
    CHECKPOINT_WORDS = 32 * CHUNK_WORDS,
    CHECKPOINT_WORDS_PER_KIND = 2 * sizeof(struct heap_tally),
};

struct new_kind {
    int64_t size;
    site_id site;
};

/* A chunk on its way to the packer, with the kinds that were defined meanwhile. */
struct batch {
    ARRAY(struct new_kind) kinds;
    instant last_time;
    size_t word_count;
    uint32_t words[CHUNK_WORDS];
};

struct heap_packer {
    pthread_t thread;
    struct channel empty;
    struct channel filled;
    struct batch batches[BATCH_COUNT];
    struct batch *filling;
    instant tick;

    /* The packer's thread owns the rest until it has been joined. */
    struct heap_log *log;
    ARRAY(struct heap_tally) tallies;
    int64_t live;
    instant time;
};

/* The live bytes wrap around in a damaged file; amounts_fit refuses such a file afterwards. */
static void count_events(struct heap_packer *packer, const struct batch *batch,
                         struct heap_chunk *chunk)
{
    struct heap_tally *tallies = packer->tallies.items;
    const int64_t *sizes = packer->log->size_of_kind.items;
    int64_t live = packer->live;
    int64_t highest = live;
    size_t highest_after = 0;
    for (size_t i = 0, count = batch->word_count; i < count; i++) {
        uint32_t word = batch->words[i];
        if (word_event(word) == HEAP_CLOCK)
            continue;

        tallies[word_operand(word)].count[word_event(word)]++;
        live = (int64_t)((uint64_t)live + (uint64_t)word_change(word, sizes[word_operand(word)]));
        if (live > highest) {
            highest = live;
            highest_after = i + 1;
        }
    }
    packer->live = live;
    chunk->highest_live = highest;
    chunk->highest_at = packer->log->length + highest_after;
}

static void take_checkpoint_if_due(struct heap_packer *packer)
{
    struct heap_log *log = packer->log;
    size_t kind_count = packer->tallies.count;
    log_position previous = log->checkpoints.count > 0 ? ARRAY_LAST(log->checkpoints).position : 0;
    if (log->length - previous < MAX(CHECKPOINT_WORDS, kind_count * CHECKPOINT_WORDS_PER_KIND))
        return;

    struct heap_checkpoint checkpoint = {
        .position = log->length,
        .tallies = memory_copy(packer->tallies.items, kind_count, sizeof(struct heap_tally)),
        .kind_count = kind_count,
    };
    ARRAY_PUSH(log->checkpoints, checkpoint);
}

static void adopt_kinds(struct heap_packer *packer, struct batch *batch)
{
    ARRAY_EACH (kind, batch->kinds) {
        ARRAY_PUSH(packer->log->size_of_kind, kind->size);
        ARRAY_PUSH(packer->log->site_of_kind, kind->site);
        ARRAY_PUSH(packer->tallies, (struct heap_tally){ 0 });
    }
    batch->kinds.count = 0;
}

static void *pack_batches(void *argument)
{
    struct heap_packer *packer = argument;
    ZSTD_CCtx *compressor = memory_require(ZSTD_createCCtx());
    size_t capacity = ZSTD_compressBound(CHUNK_WORDS * sizeof(uint32_t));
    char *packed = memory_resize(NULL, capacity, 1);

    for (struct batch *batch; (batch = channel_receive(&packer->filled));) {
        struct heap_chunk chunk = {
            .first_time = packer->time,
            .last_time = batch->last_time,
            .first_live = packer->live,
        };
        adopt_kinds(packer, batch);
        count_events(packer, batch, &chunk);

        chunk.packed_size =
            ZSTD_compressCCtx(compressor, packed, capacity, batch->words,
                              batch->word_count * sizeof(uint32_t), COMPRESSION_LEVEL);
        if (ZSTD_isError(chunk.packed_size))
            memory_require(NULL);
        chunk.packed = memory_copy(packed, chunk.packed_size, 1);
        ARRAY_PUSH(packer->log->chunks, chunk);
        packer->log->length += batch->word_count;
        packer->time = batch->last_time;

        take_checkpoint_if_due(packer);
        channel_send(&packer->empty, batch);
    }
    free(packed);
    ZSTD_freeCCtx(compressor);
    return NULL;
}

static void start_batch(struct heap_writer *writer)
{
    struct batch *batch = channel_receive(&writer->packer->empty);
    writer->packer->filling = batch;
    writer->next = batch->words;
    writer->limit = batch->words + CHUNK_WORDS;
}

void heap_writer_init(struct heap_writer *writer, instant tick)
{
    struct heap_packer *packer = NEW(struct heap_packer);
    packer->tick = tick;
    packer->log = NEW(struct heap_log);
    *packer->log = (struct heap_log){ .base.ops = &heap_log_ops, .tick = tick };
    channel_init(&packer->empty);
    channel_init(&packer->filled);
    for (size_t i = 0; i < BATCH_COUNT; i++)
        channel_send(&packer->empty, &packer->batches[i]);
    packer->thread = thread_start(pack_batches, packer);

    *writer = (struct heap_writer){ .packer = packer };
    start_batch(writer);
}

void heap_writer_flush(struct heap_writer *writer)
{
    struct batch *batch = writer->packer->filling;
    batch->word_count = (size_t)(writer->next - batch->words);
    batch->last_time = writer->now;
    channel_send(&writer->packer->filled, batch);
    start_batch(writer);
}

kind_id heap_writer_add_kind(struct heap_writer *writer, site_id site, int64_t size)
{
    ARRAY_PUSH(writer->packer->filling->kinds, (struct new_kind){ .size = size, .site = site });
    return writer->kind_count++;
}

void heap_writer_set_time(struct heap_writer *writer, instant time)
{
    instant tick = writer->packer->tick;
    while (time - writer->now >= tick) {
        instant step = MIN((time - writer->now) / tick, LARGEST_CLOCK_STEP);
        writer->now += step * tick;
        heap_writer_add(writer, (uint32_t)step, HEAP_CLOCK);
    }
}

static void join_packer(struct heap_writer *writer)
{
    heap_writer_flush(writer);
    channel_close(&writer->packer->filled);
    pthread_join(writer->packer->thread, NULL);
}

static void free_packer(struct heap_packer *packer)
{
    for (size_t i = 0; i < BATCH_COUNT; i++)
        ARRAY_FREE(packer->batches[i].kinds);
    channel_destroy(&packer->empty);
    channel_destroy(&packer->filled);
    ARRAY_FREE(packer->tallies);
    free(packer);
}

void heap_writer_abandon(struct heap_writer *writer)
{
    join_packer(writer);
    heap_log_ops.free(&writer->packer->log->base);
    free_packer(writer->packer);
}

/* If all the bytes ever allocated and freed stay within the limit, so does every range. */
static bool amounts_fit(const struct heap_packer *packer)
{
    int64_t room = COST_LIMIT;
    for (kind_id kind = 0; kind < packer->tallies.count; kind++) {
        int64_t size = packer->log->size_of_kind.items[kind];
        int64_t events = 0;
        for (size_t event = 0; event < COUNTED_EVENTS; event++)
            events += packer->tallies.items[kind].count[event];

        int64_t bytes;
        if (__builtin_mul_overflow(events, size, &bytes) || bytes > room)
            return false;
        room -= bytes;
    }
    return true;
}

/* Turns the final tallies into those at the peak, from whichever end of the log is nearer. */
static void rewind_to_peak(struct heap_packer *packer)
{
    const struct heap_log *log = packer->log;
    struct heap_replay *replay = replay_new(log, NULL);
    log_position peak = replay_highest(replay, 0, log->length).position;
    if (peak > log->length / 2) {
        replay_tally(replay, peak, log->length, -1, packer->tallies.items);
    } else {
        ARRAY_EACH (tally, packer->tallies)
            *tally = (struct heap_tally){ 0 };
        replay_tally(replay, 0, peak, 1, packer->tallies.items);
    }
    replay_finish(replay);
}

static void charge_whole_run(struct heap_packer *packer, struct builder *builder)
{
    struct heap_metrics metrics = packer->log->metrics;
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

    heap_log_charge(packer->log, packer->tallies.items, costs);
    rewind_to_peak(packer);
    heap_log_charge_peak(packer->log, packer->tallies.items, costs);
    free(costs);
}

void heap_writer_finish(struct heap_writer *writer, struct heap_metrics metrics,
                        struct builder *builder)
{
    struct heap_packer *packer = writer->packer;
    join_packer(writer);
    packer->log->metrics = metrics;
    builder_add_log(builder, &packer->log->base);

    if (amounts_fit(packer))
        charge_whole_run(packer, builder);
    else
        builder_note_overflow(builder);
    free_packer(packer);
}
