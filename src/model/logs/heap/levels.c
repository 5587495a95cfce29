/*
 * The highest live bytes in each bucket, for one group of sites: the chart that follows every hide
 * rule. A run of chunks can be measured from a level of zero and raised afterwards, so the log is
 * read in parts at the same time.
 *
 * Time is divided into slots: 0 is before the range, then come its buckets, and the last is after.
 */
#include "skyline.h"

#include "base/thread.h"

enum {
    PART_COUNT = 2
};

struct part {
    const struct heap_log *log;
    const struct series_request *request;
    struct skyline *skyline;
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

static void follow_steps(struct part *part, const struct skyline_step *steps, size_t count)
{
    int64_t start = part->live;
    for (size_t i = 0; i < count; i++) {
        const struct skyline_step *step = &steps[i];
        move_to_slot_of(part, step->time);
        part->highest[part->slot] = MAX(part->highest[part->slot], start + step->highest);
        part->live = start + step->last;
    }
}

/* One step suffices for a chunk that lies within a slot, and its header has the whole heap's. */
static bool follow_known(struct part *part, size_t index)
{
    const struct heap_chunk *chunk = &part->log->chunks.items[index];
    const struct chunk_levels *known = skyline_recall(part->skyline, part->log, index);
    bool is_within_slot = chunk->last_time < part->slot_end;
    if (known && is_within_slot) {
        follow_steps(part, &known->whole, 1);
    } else if (known && known->steps.count > 0) {
        follow_steps(part, known->steps.items, known->steps.count);
    } else if (is_within_slot && !part->request->group_of_site &&
               chunk != &ARRAY_LAST(part->log->chunks)) {
        struct skyline_step whole = { chunk->first_time, chunk->highest_live - chunk->first_live,
                                      chunk[1].first_live - chunk->first_live };
        follow_steps(part, &whole, 1);
    } else {
        return false;
    }
    return true;
}

static void *measure_part(void *argument)
{
    struct part *part = argument;
    struct heap_replay *replay = replay_new(part->log, part->progress);
    skyline_steps steps = { 0 };
    for (size_t index = part->first_chunk; index < part->end_chunk; index++) {
        move_to_slot_of(part, part->log->chunks.items[index].first_time);
        if (!follow_known(part, index)) {
            skyline_measure(part->skyline, replay, index, &steps);
            follow_steps(part, steps.items, steps.count);
        }
    }
    ARRAY_FREE(steps);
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

static int64_t live_before(struct heap_replay *replay, size_t chunk,
                           const struct series_request *request)
{
    const struct heap_log *log = replay->log;
    if (!request->group_of_site || chunk == 0)
        return log->chunks.items[chunk].first_live;

    int64_t levels[2] = { 0 }; /* the group's, and the spare one's */
    replay_group_levels(replay, (log_position)chunk * CHUNK_WORDS, heap_log_grouping(log, request),
                        levels);
    return levels[0];
}

bool heap_log_add_levels(const struct heap_log *log, const struct series_request *request,
                         struct progress *progress)
{
    struct heap_replay *replay = replay_new(log, progress);
    size_t first_chunk = replay_seek(replay, request->range.from) / CHUNK_WORDS;
    size_t last_chunk = replay_seek(replay, request->range.to) / CHUNK_WORDS;
    size_t chunk_count = MAX(first_chunk, last_chunk) + 1 - first_chunk;
    struct skyline *skyline = skyline_borrow(log, request->group_of_site);

    struct part parts[PART_COUNT];
    pthread_t threads[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = (struct part){
            .log = log,
            .request = request,
            .skyline = skyline,
            .progress = progress,
            .first_chunk = first_chunk + chunk_count * i / PART_COUNT,
            .end_chunk = first_chunk + chunk_count * (i + 1) / PART_COUNT,
            .slot_end = request->range.from,
            .highest = NEW_ARRAY(int64_t, slot_count(request)),
        };
        threads[i] = thread_start(measure_part, &parts[i]);
    }
    int64_t live = live_before(replay, first_chunk, request);
    for (size_t i = 0; i < PART_COUNT; i++)
        pthread_join(threads[i], NULL);
    skyline_give_back(log);

    if (!progress_is_cancelled(progress))
        join_parts(parts, live, request);
    for (size_t i = 0; i < PART_COUNT; i++)
        free(parts[i].highest);
    return replay_finish(replay);
}
