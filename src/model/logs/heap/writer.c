#include "skyline.h"

#include "base/thread.h"

enum {
    BATCH_COUNT = 8,
    WORDS_AHEAD = 48,
    COMPRESSION_LEVEL = -3,  /* packing competes with parsing for a core: faster, but larger */
    WORDS_PER_NEW_KIND = 24, /* with fewer, a chunk repeats too little for zstd */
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
    uint32_t words[CHUNK_WORDS + WORDS_AHEAD];
};

struct heap_packer {
    pthread_t thread;
    struct channel empty;
    struct channel filled;
    struct batch batches[BATCH_COUNT];
    struct batch *filling;
    instant tick;
    struct heap_peak peak; /* as of the last snapshot */

    /* The packer's thread owns these while it has a batch. */
    struct heap_draft draft;
    ZSTD_CCtx *compressor;
    char packed[MAX(ZSTD_COMPRESSBOUND(CHUNK_WORDS * sizeof(uint32_t)), DELTAS_BOUND(CHUNK_WORDS))];
};

/* The live bytes wrap around in a damaged file; amounts_fit refuses such a file afterwards. */
static void count_events(struct heap_draft *draft, const struct batch *batch,
                         struct heap_chunk *chunk)
{
    struct recent_tally *tallies = draft->tallies.items;
    const int64_t *sizes = draft->log->size_of_kind.items;
    size_t kind_count = draft->tallies.count;
    int64_t live = draft->live;
    int64_t highest = live;
    size_t highest_after = 0;
    for (size_t i = 0, count = batch->word_count; i < count; i++) {
        uint32_t word = batch->words[i];
        if (word_event(word) == HEAP_CLOCK)
            continue;

        /* A free may name any of millions of kinds. */
        size_t ahead = MIN(word_operand(batch->words[i + WORDS_AHEAD]), kind_count);
        __builtin_prefetch(&tallies[ahead]);
        __builtin_prefetch(&sizes[ahead]);

        tallies[word_operand(word)].count[word_event(word)]++;
        live = (int64_t)((uint64_t)live + (uint64_t)word_change(word, sizes[word_operand(word)]));
        if (live > highest) {
            highest = live;
            highest_after = i + 1;
        }
    }
    draft->live = live;
    chunk->highest_live = highest;
    chunk->highest_at = draft->log->length + highest_after;
}

static void take_checkpoint_if_due(struct heap_draft *draft)
{
    struct heap_log *log = draft->log;
    size_t kind_count = draft->tallies.count;
    log_position previous = log->checkpoints.count > 0 ? ARRAY_LAST(log->checkpoints).position : 0;

    /* Each snapshot is charted anew, so a followed log pays for closer ones. */
    size_t closest = draft->is_followed ? CHUNK_WORDS : CHECKPOINT_WORDS;
    uint64_t due = MAX(closest, (uint64_t)kind_count * CHECKPOINT_WORDS_PER_KIND);
    if (log->length - previous < MIN(due, UINT32_MAX - CHUNK_WORDS))
        return;

    struct heap_checkpoint checkpoint = {
        .position = log->length,
        .tallies = NEW_ARRAY(struct heap_tally, kind_count),
        .kind_count = kind_count,
    };
    for (kind_id kind = 0; kind < kind_count; kind++) {
        checkpoint.tallies[kind] = heap_draft_tally(draft, kind);
        draft->tallies.items[kind] = (struct recent_tally){ 0 };
    }
    ARRAY_PUSH(log->checkpoints, checkpoint);
}

static void adopt_kinds(struct heap_draft *draft, const struct batch *batch)
{
    ARRAY_EACH (kind, batch->kinds) {
        ARRAY_PUSH(draft->log->size_of_kind, kind->size);
        ARRAY_PUSH(draft->log->site_of_kind, kind->site);
        ARRAY_PUSH(draft->tallies, (struct recent_tally){ 0 });
    }
}

static void pack_words(struct heap_packer *packer, const struct batch *batch,
                       struct heap_chunk *chunk)
{
    chunk->has_deltas = batch->kinds.count * WORDS_PER_NEW_KIND > batch->word_count;
    chunk->packed_size =
        chunk->has_deltas
            ? deltas_pack(batch->words, batch->word_count, packer->packed)
            : ZSTD_compressCCtx(packer->compressor, packer->packed, sizeof packer->packed,
                                batch->words, batch->word_count * sizeof(uint32_t),
                                COMPRESSION_LEVEL);
    if (ZSTD_isError(chunk->packed_size))
        memory_require(NULL);
    chunk->packed = memory_copy(packer->packed, chunk->packed_size, 1);
}

static void add_chunk(struct heap_packer *packer, struct heap_draft *draft,
                      const struct batch *batch)
{
    struct heap_chunk chunk = {
        .first_time = draft->time,
        .last_time = batch->last_time,
        .first_live = draft->live,
    };
    adopt_kinds(draft, batch);
    count_events(draft, batch, &chunk);

    pack_words(packer, batch, &chunk);
    ARRAY_PUSH(draft->log->chunks, chunk);
    draft->log->length += batch->word_count;
    draft->time = batch->last_time;
}

static void *pack_batches(void *argument)
{
    struct heap_packer *packer = argument;
    for (struct batch *batch; (batch = channel_receive(&packer->filled));) {
        add_chunk(packer, &packer->draft, batch);
        take_checkpoint_if_due(&packer->draft);
        batch->kinds.count = 0;
        channel_send(&packer->empty, batch);
    }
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
    packer->compressor = memory_require(ZSTD_createCCtx());
    packer->draft.log = NEW(struct heap_log);
    *packer->draft.log = (struct heap_log){ .base.ops = &heap_log_ops, .tick = tick };
    packer->draft.log->skylines = skylines_new();
    channel_init(&packer->empty);
    channel_init(&packer->filled);
    for (size_t i = 0; i < BATCH_COUNT; i++)
        channel_send(&packer->empty, &packer->batches[i]);
    packer->thread = thread_start(pack_batches, packer);

    *writer = (struct heap_writer){ .packer = packer };
    start_batch(writer);
}

static struct batch *batch_so_far(const struct heap_writer *writer)
{
    struct batch *batch = writer->packer->filling;
    batch->word_count = (size_t)(writer->next - batch->words);
    batch->last_time = writer->now;
    return batch;
}

void heap_writer_flush(struct heap_writer *writer)
{
    channel_send(&writer->packer->filled, batch_so_far(writer));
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
    ARRAY_FREE(packer->draft.tallies);
    free(packer->peak.levels);
    ZSTD_freeCCtx(packer->compressor);
    free(packer);
}

void heap_writer_abandon(struct heap_writer *writer)
{
    join_packer(writer);
    event_log_release(&writer->packer->draft.log->base);
    free_packer(writer->packer);
}

void heap_writer_finish(struct heap_writer *writer, struct heap_metrics metrics,
                        struct builder *builder)
{
    join_packer(writer);
    heap_draft_finish(&writer->packer->draft, &writer->packer->peak, metrics, builder);
    free_packer(writer->packer);
}

/* Once every other batch has come back, the packer's thread rests until the next flush. */
static void await_packer(struct heap_packer *packer)
{
    struct batch *idle[BATCH_COUNT - 1];
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        idle[i] = channel_receive(&packer->empty);
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        channel_send(&packer->empty, idle[i]);
}

static struct heap_log *borrow_log(struct heap_log *lender)
{
    struct heap_log *log = NEW(struct heap_log);
    *log = (struct heap_log){
        .base.ops = &heap_log_ops,
        .tick = lender->tick,
        .length = lender->length,
        .skylines = lender->skylines,
        .lender = event_log_hold(&lender->base),
    };
    log->size_of_kind = lender->size_of_kind;
    log->site_of_kind = lender->site_of_kind;
    log->chunks = lender->chunks;
    log->checkpoints = lender->checkpoints;
    ARRAY_UNSHARE(log->size_of_kind);
    ARRAY_UNSHARE(log->site_of_kind);
    ARRAY_UNSHARE(log->chunks);
    ARRAY_UNSHARE(log->checkpoints);
    return log;
}

void heap_writer_snapshot(struct heap_writer *writer, struct heap_metrics metrics,
                          struct builder *fork)
{
    struct heap_packer *packer = writer->packer;
    await_packer(packer);
    packer->draft.is_followed = !trace_is_early(builder_trace(fork));
    struct heap_draft draft = packer->draft;
    draft.log = borrow_log(draft.log);
    ARRAY_UNSHARE(draft.tallies);
    add_chunk(packer, &draft, batch_so_far(writer));
    heap_draft_finish(&draft, &packer->peak, metrics, fork);
}
