#include "scribe.h"

#include "base/thread.h"

#include <stdlib.h>
#include <time.h>

enum {
    REST_SECONDS = 1
};

struct scribe {
    scribe_work *work;
    void *context;
    pthread_t thread;

    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t news;
    char *text;
    int tag;
    bool is_stopping;
    bool has_failed;
    struct error error;
};

static void rest(struct scribe *scribe)
{
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_sec += REST_SECONDS;
    while (!scribe->is_stopping &&
           pthread_cond_clockwait(&scribe->news, &scribe->lock, CLOCK_MONOTONIC, &end) == 0)
        continue;
}

static void write_waiting(struct scribe *scribe)
{
    char *text = scribe->text;
    int tag = scribe->tag;
    scribe->text = NULL;
    pthread_mutex_unlock(&scribe->lock);

    struct error error = { "" };
    bool is_written = scribe->work(scribe->context, text, tag, &error);
    free(text);

    pthread_mutex_lock(&scribe->lock);
    scribe->has_failed = !is_written;
    scribe->error = error;
}

static void *run(void *argument)
{
    struct scribe *scribe = argument;
    pthread_mutex_lock(&scribe->lock);
    while (scribe->text || !scribe->is_stopping) {
        if (scribe->text) {
            write_waiting(scribe);
            rest(scribe);
        } else {
            pthread_cond_wait(&scribe->news, &scribe->lock);
        }
    }
    pthread_mutex_unlock(&scribe->lock);
    return NULL;
}

struct scribe *scribe_start(scribe_work *work, void *context)
{
    struct scribe *scribe = NEW(struct scribe);
    scribe->work = work;
    scribe->context = context;
    pthread_mutex_init(&scribe->lock, NULL);
    pthread_cond_init(&scribe->news, NULL);
    scribe->thread = thread_start(run, scribe);
    return scribe;
}

void scribe_hand(struct scribe *scribe, char *text, int tag)
{
    pthread_mutex_lock(&scribe->lock);
    string_replace(&scribe->text, text);
    scribe->tag = tag;
    pthread_cond_signal(&scribe->news);
    pthread_mutex_unlock(&scribe->lock);
}

bool scribe_check(struct scribe *scribe, struct error *error)
{
    pthread_mutex_lock(&scribe->lock);
    bool has_failed = scribe->has_failed;
    *error = scribe->error;
    pthread_mutex_unlock(&scribe->lock);
    return !has_failed;
}

void scribe_stop(struct scribe *scribe)
{
    pthread_mutex_lock(&scribe->lock);
    scribe->is_stopping = true;
    pthread_cond_signal(&scribe->news);
    pthread_mutex_unlock(&scribe->lock);

    pthread_join(scribe->thread, NULL);
    pthread_cond_destroy(&scribe->news);
    pthread_mutex_destroy(&scribe->lock);
    free(scribe);
}
