/*
 * The thread that the explorer runs on, so that the main thread is always free to show progress,
 * take a cancellation and notice a hang-up. It does one job at a time and then posts
 * EVENT_WORK_DONE. Between those two moments, the main thread may touch only `progress`, and
 * ask `following` for news.
 */
#pragma once

#include "base/thread.h"
#include "explorer.h"
#include "following.h"
#include "ui/ui.h"

enum job {
    JOB_LOAD,
    JOB_COMPLETION, /* puts the whole trace in the place of an early one */
    JOB_KEYS,
    JOB_IDLE_WORK,
    JOB_RENEWAL,   /* takes up the feed's newest source */
    JOB_NAMES,     /* shows the source that a search for names has made */
    JOB_REOPENING, /* the same with a new explorer, where there is nothing to carry over */
};

/* Such a job draws nothing. */
static inline bool job_yields_to_keys(enum job job)
{
    return job == JOB_IDLE_WORK || job == JOB_RENEWAL || job == JOB_NAMES;
}

typedef ARRAY(struct user_input) input_list;

struct worker {
    pthread_t thread;
    struct channel jobs;
    struct channel results;
    struct progress progress;
    const struct query *query;
    struct ui_options options;

    enum job job;
    input_list keys;      /* for JOB_KEYS */
    struct canvas canvas; /* the screen, drawn at the size that it was given */

    struct following following;
    struct explorer *explorer; /* NULL until the files open, and once they turn out unusable */
    struct error error;        /* why */
    bool has_had_keys;
    char *early_metric; /* what an early trace opened on, unless the user had named one */
};

void worker_start(struct worker *worker, const struct query *query, struct ui_options options);

/* Cancels any job and frees the explorer. */
void worker_stop(struct worker *worker);

void worker_begin(struct worker *worker, enum job job);

/* Due after EVENT_WORK_DONE, before the results are read. */
void worker_collect(struct worker *worker);
