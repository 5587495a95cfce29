/*
 * The highest live bytes in each bucket, for one group of sites: the chart that follows every hide
 * rule. A run of chunks can be measured from a level of zero and raised afterwards, so the log is
 * read in parts at the same time.
 *
 * Time is divided into slots: 0 is before the range, then come its buckets, and the last is after.
 */
#include "storage.h"

#include "base/thread.h"

enum {
    PART_COUNT = 2
};

struct part {
    const struct heap_log *log;
    const struct series_request *request;
    const int64_t *sizes; /* by kind; zero for those left out */
    struct progress *progress;
    size_t first_chunk;
    size_t end_chunk;

    size_t slot;
    instant slot_end;
    int64_t live;     /* relative to the part's start, as are the next */
    int64_t *highest; /* by slot */
};

static size_t slot_count(const struct series_request *request)
{
    return request->bucket_count + 2;
}

static void move_to_slot_of(struct part *part, instant time)
{
    const struct series_request *request = part->request;
    while (time >= part->slot_end && part->slot <= request->bucket_count) {
        part->highest[++part->slot] = part->live;
        if (part->slot <= request->bucket_count)
            part->slot_end = bucket_start(request->range, request->bucket_count, part->slot);
    }
}

/* Follows events up to the next clock word, and returns where it stopped. */
static const uint32_t *follow_events(struct part *part, struct word_run run)
{
    const int64_t *sizes = part->sizes;
    int64_t live = part->live;
    int64_t highest = part->highest[part->slot];
    for (; run.first != run.end && word_event(*run.first) != HEAP_CLOCK; run.first++) {
        live += word_change(*run.first, sizes[word_operand(*run.first)]);
        highest = MAX(highest, live);
    }
    part->live = live;
    part->highest[part->slot] = highest;
    return run.first;
}

static void follow_words(struct part *part, struct word_run run, instant clock)
{
    while ((run.first = follow_events(part, run)) != run.end) {
        clock += word_operand(*run.first++) * part->log->tick;
        move_to_slot_of(part, clock);
    }
}

/* Headers describe the whole heap, and suffice for a chunk that lies within one slot. */
static bool follow_header(struct part *part, const struct heap_chunk *chunk)
{
    if (part->request->group_of_site || chunk->last_time >= part->slot_end ||
        chunk == &ARRAY_LAST(part->log->chunks))
        return false;

    int64_t *highest = &part->highest[part->slot];
    *highest = MAX(*highest, part->live + (chunk->highest_live - chunk->first_live));
    part->live += chunk[1].first_live - chunk->first_live;
    return true;
}

static void *measure_part(void *argument)
{
    struct part *part = argument;
    struct heap_replay *replay = replay_new(part->log, part->progress);
    for (size_t index = part->first_chunk; index < part->end_chunk; index++) {
        const struct heap_chunk *chunk = &part->log->chunks.items[index];
        log_position position = (log_position)index * CHUNK_WORDS;
        struct word_run run;
        move_to_slot_of(part, chunk->first_time);
        if (!follow_header(part, chunk) && replay_next(replay, &position, part->log->length, &run))
            follow_words(part, run, chunk->first_time);
    }
    replay_finish(replay);
    return NULL;
}

/* A part speaks for the slots from the one in which its predecessor ended. */
static void join_parts(const struct part *parts, int64_t live, const struct series_request *request)
{
    int64_t *highest = NEW_ARRAY(int64_t, slot_count(request));
    size_t slot = 0;
    highest[slot] = live;
    for (const struct part *part = parts; part != parts + PART_COUNT; part++) {
        highest[slot] = MAX(highest[slot], live + part->highest[slot]);
        while (slot < part->slot) {
            slot++;
            highest[slot] = live + part->highest[slot];
        }
        live += part->live;
    }

    for (size_t bucket = 0; bucket < request->bucket_count; bucket++)
        request->values[bucket] += bucket + 1 <= slot ? highest[bucket + 1] : live;
    free(highest);
}

static int64_t *sizes_in_group(const struct heap_log *log, const uint32_t *group_of_site)
{
    int64_t *sizes = memory_resize(NULL, log->size_of_kind.count, sizeof *sizes);
    for (kind_id kind = 0; kind < log->size_of_kind.count; kind++) {
        bool is_left_out = group_of_site[log->site_of_kind.items[kind]] == NO_ID;
        sizes[kind] = is_left_out ? 0 : log->size_of_kind.items[kind];
    }
    return sizes;
}

static int64_t live_before(struct heap_replay *replay, size_t chunk, const int64_t *group_sizes)
{
    const struct heap_log *log = replay->log;
    if (!group_sizes || chunk == 0)
        return log->chunks.items[chunk].first_live;

    struct heap_tally *tallies = tallies_new(log);
    replay_tally(replay, 0, (log_position)chunk * CHUNK_WORDS, 1, tallies);
    int64_t live = 0;
    for (kind_id kind = 0; kind < log->size_of_kind.count; kind++)
        live += tally_live_blocks(&tallies[kind]) * group_sizes[kind];
    free(tallies);
    return live;
}

bool heap_log_add_levels(const struct heap_log *log, const struct series_request *request,
                         struct progress *progress)
{
    struct heap_replay *replay = replay_new(log, progress);
    size_t first_chunk = replay_seek(replay, request->range.from) / CHUNK_WORDS;
    size_t last_chunk = replay_seek(replay, request->range.to) / CHUNK_WORDS;
    size_t chunk_count = MAX(first_chunk, last_chunk) + 1 - first_chunk;
    int64_t *sizes = request->group_of_site ? sizes_in_group(log, request->group_of_site) : NULL;

    struct part parts[PART_COUNT];
    pthread_t threads[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = (struct part){
            .log = log,
            .request = request,
            .sizes = sizes ? sizes : log->size_of_kind.items,
            .progress = progress,
            .first_chunk = first_chunk + chunk_count * i / PART_COUNT,
            .end_chunk = first_chunk + chunk_count * (i + 1) / PART_COUNT,
            .slot_end = request->range.from,
            .highest = NEW_ARRAY(int64_t, slot_count(request)),
        };
        threads[i] = thread_start(measure_part, &parts[i]);
    }
    int64_t live = live_before(replay, first_chunk, sizes);
    for (size_t i = 0; i < PART_COUNT; i++)
        pthread_join(threads[i], NULL);

    if (!progress_is_cancelled(progress))
        join_parts(parts, live, request);
    for (size_t i = 0; i < PART_COUNT; i++)
        free(parts[i].highest);
    free(sizes);
    return replay_finish(replay);
}
