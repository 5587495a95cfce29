#include "skyline.h"

#include <pthread.h>
#include <string.h>

/* Together these bound the memory at a third of a byte an event. */
enum {
    SKYLINE_COUNT = 8,
    MOST_KEPT_STEPS = 128,
};

struct skylines {
    pthread_mutex_t lock;
    struct skyline latest[SKYLINE_COUNT]; /* the last one used comes first */
};

struct skylines *skylines_new(void)
{
    struct skylines *skylines = NEW(struct skylines);
    pthread_mutex_init(&skylines->lock, NULL);
    return skylines;
}

static void clear_skyline(struct skyline *skyline)
{
    ARRAY_EACH (chunk, skyline->chunks)
        ARRAY_FREE(chunk->steps);
    ARRAY_FREE(skyline->chunks);
    free(skyline->kinds.words);
    *skyline = (struct skyline){ 0 };
}

void skylines_free(struct skylines *skylines)
{
    for (size_t i = 0; i < SKYLINE_COUNT; i++)
        clear_skyline(&skylines->latest[i]);
    pthread_mutex_destroy(&skylines->lock);
    free(skylines);
}

static struct id_set kinds_in_group(const struct heap_log *log, const uint32_t *group_of_site)
{
    struct id_set kinds = id_set_new(log->site_of_kind.count);
    for (kind_id kind = 0; kind < kinds.limit; kind++)
        if (!group_of_site || group_of_site[log->site_of_kind.items[kind]] != NO_ID)
            id_set_add(kinds, kind);
    return kinds;
}

/* Kinds that only the longer of two logs has occur in no chunk that they share. */
static struct skyline *find_or_evict(struct skylines *skylines, struct id_set kinds)
{
    for (size_t i = 0; i < SKYLINE_COUNT; i++)
        if (skylines->latest[i].kinds.words && id_sets_agree(skylines->latest[i].kinds, kinds))
            return &skylines->latest[i];
    clear_skyline(&skylines->latest[SKYLINE_COUNT - 1]);
    return &skylines->latest[SKYLINE_COUNT - 1];
}

struct skyline *skyline_borrow(const struct heap_log *log, const uint32_t *group_of_site)
{
    struct id_set kinds = kinds_in_group(log, group_of_site);
    pthread_mutex_lock(&log->skylines->lock);
    struct skyline *latest = log->skylines->latest;
    struct skyline *place = find_or_evict(log->skylines, kinds);
    struct skyline found = *place;
    memmove(latest + 1, latest, (size_t)(place - latest) * sizeof *latest);

    if (kinds.limit >= found.kinds.limit) {
        free(found.kinds.words);
        found.kinds = kinds;
    } else {
        free(kinds.words);
    }
    ARRAY_EXTEND(found.chunks, log->chunks.count, (struct chunk_levels){ 0 });
    *latest = found;
    return latest;
}

void skyline_give_back(const struct heap_log *log)
{
    pthread_mutex_unlock(&log->skylines->lock);
}

/* A snapshot's last chunk is only the start of the one that later logs have there. */
static bool is_shared(const struct heap_log *log, size_t chunk)
{
    return !log->lender || chunk + 1 < log->chunks.count;
}

const struct chunk_levels *skyline_recall(const struct skyline *skyline, const struct heap_log *log,
                                          size_t chunk)
{
    const struct chunk_levels *levels = &skyline->chunks.items[chunk];
    return levels->is_known && is_shared(log, chunk) ? levels : NULL;
}

/* Follows events up to the next clock word, and returns where it stopped. */
static const uint32_t *follow_events(struct skyline_step *step, struct word_run run,
                                     const int64_t *sizes, struct id_set kinds)
{
    int64_t live = step->last;
    int64_t highest = live;
    for (; run.first != run.end && word_event(*run.first) != HEAP_CLOCK; run.first++) {
        kind_id kind = word_operand(*run.first);
        live += word_change(*run.first, sizes[kind] * id_set_has(kinds, kind));
        highest = MAX(highest, live);
    }
    step->highest = highest;
    step->last = live;
    return run.first;
}

static void keep_steps(struct chunk_levels *kept, instant first_time, const skyline_steps *steps)
{
    *kept = (struct chunk_levels){ .is_known = true, .whole.time = first_time };
    ARRAY_EACH (step, *steps) {
        kept->whole.highest = MAX(kept->whole.highest, step->highest);
        kept->whole.last = step->last;
    }
    if (steps->count <= MOST_KEPT_STEPS) {
        kept->steps = *steps;
        ARRAY_UNSHARE(kept->steps);
    }
}

void skyline_measure(struct skyline *skyline, struct heap_replay *replay, size_t chunk,
                     skyline_steps *steps)
{
    const struct heap_log *log = replay->log;
    instant first_time = log->chunks.items[chunk].first_time;
    log_position position = (log_position)chunk * CHUNK_WORDS;
    struct word_run run;
    steps->count = 0;
    if (!replay_next(replay, &position, log->length, &run))
        return;

    for (struct skyline_step step = { .time = first_time }; run.first != run.end;) {
        if (word_event(*run.first) == HEAP_CLOCK) {
            step.time += word_operand(*run.first++) * log->tick;
        } else {
            run.first = follow_events(&step, run, log->size_of_kind.items, skyline->kinds);
            ARRAY_PUSH(*steps, step);
        }
    }
    if (is_shared(log, chunk) && !skyline->chunks.items[chunk].is_known)
        keep_steps(&skyline->chunks.items[chunk], first_time, steps);
}
