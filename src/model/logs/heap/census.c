#include "census.h"

#include "base/thread.h"

/* Below this a second thread costs more than it saves: both would unpack the middle chunk. */
enum {
    LEAST_SHARED_WORDS = 6 * CHUNK_WORDS
};

struct count_job {
    struct census_sheet sheet;
    struct heap_replay *replay;
    log_position from;
    log_position to;
};

struct census census_new(const struct heap_log *log)
{
    struct census census;
    for (size_t i = 0; i < CENSUS_THREADS; i++)
        census.sheets[i] = (struct census_sheet){
            .low = NEW_ARRAY(union low_tally, log->size_of_kind.count),
            .rest = NEW_ARRAY(struct heap_tally, log->size_of_kind.count),
        };
    return census;
}

void census_free(struct census *census)
{
    for (size_t i = 0; i < CENSUS_THREADS; i++) {
        free(census->sheets[i].low);
        free(census->sheets[i].rest);
    }
}

static void *count_words(void *argument)
{
    struct count_job job = *(struct count_job *)argument;
    for (struct word_run run; replay_next(job.replay, &job.from, job.to, &run);) {
        for (const uint32_t *word = run.first; word != run.end; word++) {
            kind_id kind = word_operand(*word);
            enum heap_event event = word_event(*word);
            if (event != HEAP_CLOCK && ++job.sheet.low[kind].count[event] == 0) {
                job.sheet.low[kind].has_rest = true;
                job.sheet.rest[kind].count[event] += UINT16_MAX + 1;
            }
        }
    }
    return NULL;
}

static void count_in_halves(struct census *census, struct heap_replay *replay, log_position from,
                            log_position to)
{
    struct count_job early = { census->sheets[0], replay, from, to };
    if (to - from < LEAST_SHARED_WORDS) {
        count_words(&early);
        return;
    }

    early.to = from + (to - from) / 2;
    struct count_job late = { census->sheets[1], replay_new(replay->log, replay->progress),
                              early.to, to };
    pthread_t thread = thread_start(count_words, &late);
    count_words(&early);
    pthread_join(thread, NULL);
    replay_finish(late.replay);
}

void census_add(struct census *census, struct heap_replay *replay, log_position from,
                log_position to)
{
    struct checkpoint_pair pair = heap_log_checkpoints_within(replay->log, from, to);
    if (pair.first != pair.last) {
        count_in_halves(census, replay, from, pair.first->position);
        checkpoint_pair_tally(pair, census->sheets[0].rest);
        for (kind_id kind = 0; kind < pair.last->kind_count; kind++)
            census->sheets[0].low[kind].has_rest = true;
        from = pair.last->position;
    }
    count_in_halves(census, replay, from, to);
}
