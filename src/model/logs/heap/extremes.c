/*
 * Each group's own lowest and highest live bytes in each bucket. Two halves of the buckets are read
 * at the same time, each counting from zero; the true levels at its start are added afterwards.
 *
 * A realloc is logged as a free and an allocation. The level between such a pair of one group does
 * not count, or a buffer that only ever grows would seem to be emptied each time.
 */
#include "storage.h"

#include "base/thread.h"

struct swing {
    int64_t live;
    int64_t lowest;
    int64_t highest;
};

struct half {
    const struct heap_log *log;
    const struct series_request *request;
    struct progress *progress;
    size_t first_bucket;
    size_t end_bucket;
    struct swing *swings; /* by group, and the spare one */
};

static log_position seek_bucket(struct heap_replay *replay, const struct series_request *request,
                                size_t bucket)
{
    return replay_seek(replay, bucket_start(request->range, request->bucket_count, bucket));
}

static void note_lowest(struct swing *swing)
{
    swing->lowest = MIN(swing->lowest, swing->live);
}

/* An equal block for another stack is more likely a new one, as in a full cache. */
static bool is_resizing(struct grouped_kind before, struct grouped_kind after)
{
    return before.group == after.group && (before.id == after.id || before.size != after.size);
}

/* Takes and returns the kind of the latest event, whose level has yet to be noted. */
static struct grouped_kind follow_words(const struct half *half, struct word_run run,
                                        struct grouped_kind last)
{
    struct kind_grouping grouping = heap_log_grouping(half->log, half->request);
    struct swing *swings = half->swings;
    for (const uint32_t *word = run.first; word != run.end; word++) {
        if (word_event(*word) == HEAP_CLOCK) {
            note_lowest(&swings[last.group]);
            continue;
        }
        struct grouped_kind kind = group_kind(grouping, word_operand(*word));
        if (word_event(*word) != HEAP_ALLOCATE || !is_resizing(last, kind))
            note_lowest(&swings[last.group]);
        struct swing *swing = &swings[kind.group];
        swing->live += word_change(*word, kind.size);
        swing->highest = MAX(swing->highest, swing->live);
        last = kind;
    }
    return last;
}

static void *measure_half(void *argument)
{
    const struct half *half = argument;
    const struct series_request *request = half->request;
    struct heap_replay *replay = replay_new(half->log, half->progress);
    log_position position = seek_bucket(replay, request, half->first_bucket);
    for (size_t bucket = half->first_bucket; bucket < half->end_bucket; bucket++) {
        log_position end = seek_bucket(replay, request, bucket + 1);
        struct grouped_kind last = { .id = NO_ID };
        for (struct word_run run; replay_next(replay, &position, end, &run);)
            last = follow_words(half, run, last);
        note_lowest(&half->swings[last.group]);

        for (size_t group = 0; group < request->group_count; group++) {
            struct swing *swing = &half->swings[group];
            request->lowest[bucket * request->group_count + group] += swing->lowest;
            request->values[bucket * request->group_count + group] += swing->highest;
            swing->lowest = swing->highest = swing->live;
        }
    }
    replay_finish(replay);
    return NULL;
}

/* Takes the levels at the half's start, and leaves those at its end. */
static void raise_half(const struct half *half, int64_t *levels)
{
    const struct series_request *request = half->request;
    for (size_t bucket = half->first_bucket; bucket < half->end_bucket; bucket++) {
        for (size_t group = 0; group < request->group_count; group++) {
            request->lowest[bucket * request->group_count + group] += levels[group];
            request->values[bucket * request->group_count + group] += levels[group];
        }
    }
    for (size_t group = 0; group < request->group_count; group++)
        levels[group] += half->swings[group].live;
}

bool heap_log_add_extremes(const struct heap_log *log, const struct series_request *request,
                           struct progress *progress)
{
    struct half halves[2];
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        halves[i] = (struct half){
            .log = log,
            .request = request,
            .progress = progress,
            .first_bucket = request->bucket_count * i / 2,
            .end_bucket = request->bucket_count * (i + 1) / 2,
            .swings = NEW_ARRAY(struct swing, request->group_count + 1),
        };
    pthread_t thread = thread_start(measure_half, &halves[1]);
    measure_half(&halves[0]);

    struct heap_replay *replay = replay_new(log, progress);
    int64_t *levels = NEW_ARRAY(int64_t, request->group_count + 1);
    replay_group_levels(replay, seek_bucket(replay, request, 0), heap_log_grouping(log, request),
                        levels);
    pthread_join(thread, NULL);

    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        raise_half(&halves[i], levels);
        free(halves[i].swings);
    }
    free(levels);
    return replay_finish(replay);
}
