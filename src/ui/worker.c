#include "worker.h"

#include "loading.h"
#include "mouse.h"
#include "resuming/keeping.h"
#include "terminal/events.h"

static void handle_input(struct worker *worker, struct user_input input)
{
    worker->has_had_keys = true;
    explorer_handle_input(worker->explorer, input, &worker->canvas);
    key_code held_key = worker->explorer->live.held_key;
    worker->explorer->live.held_key = 0;

    /* Names could not arrive while its prompt is open. */
    if (held_key != 0 && loading_complete(worker, true)) {
        explorer_update(worker->explorer, &worker->canvas);
        explorer_handle_key(worker->explorer, held_key);
    } else if (held_key != 0 && worker->explorer) {
        explorer_tell(worker->explorer, ROLE_WARNING, "Cancelled; that waits until all is read");
    }
}

/* Keys that came meanwhile are handled together and drawn once, so a held key never lags. */
static void handle_keys(struct worker *worker)
{
    worker->explorer->live.charts_rest &= worker->keys.count == 0;
    ARRAY_EACH (key, worker->keys)
        if (worker->explorer && !worker->explorer->wants_to_quit &&
            !progress_is_cancelled(&worker->progress))
            handle_input(worker, *key);
    worker->keys.count = 0;
}

/* The charts are made before the screen is drawn, so that they change with the figures. */
static void renew(struct worker *worker)
{
    struct explorer *explorer = worker->explorer;
    following_advance(&worker->following, explorer);

    int64_t start = clock_nanoseconds();
    explorer->live.charts_rest = live_must_rest_charts(&explorer->live, start);
    while (!progress_is_cancelled(&worker->progress)) {
        explorer_update(explorer, &worker->canvas);
        if (!explorer->idle_work)
            break;
        explorer->idle_work(explorer);
    }
    if (!explorer->live.charts_rest)
        live_note_charting(&explorer->live, start, clock_nanoseconds());
}

static void *run_jobs(void *argument)
{
    struct worker *worker = argument;
    while (channel_receive(&worker->jobs)) {
        bool has_keys = worker->keys.count > 0;
        if (worker->job == JOB_IDLE_WORK || worker->job == JOB_NAMES)
            memory_give_back();

        if (worker->job == JOB_LOAD)
            loading_start(worker);
        else if (worker->job == JOB_COMPLETION)
            loading_complete(worker, false);
        else if (worker->job == JOB_KEYS)
            handle_keys(worker);
        else if (worker->job == JOB_RENEWAL)
            renew(worker);
        else if (worker->job == JOB_NAMES)
            names_show(worker->explorer, worker->explorer->live.state);
        else if (worker->job == JOB_REOPENING)
            loading_reopen(worker);
        else
            worker->explorer->idle_work(worker->explorer);

        if (worker->explorer && !job_yields_to_keys(worker->job)) {
            explorer_update(worker->explorer, &worker->canvas);
            resuming_note(worker->options.resuming, worker->explorer, has_keys);
            explorer_draw(worker->explorer, &worker->canvas);
        }
        channel_send(&worker->results, worker);
        events_post(EVENT_WORK_DONE);
    }
    return NULL;
}

void worker_start(struct worker *worker, const struct query *query, struct ui_options options)
{
    *worker = (struct worker){ .query = query, .options = options };
    following_start(&worker->following, query, &options);
    channel_init(&worker->jobs);
    channel_init(&worker->results);
    worker->thread = thread_start(run_jobs, worker);
}

void worker_begin(struct worker *worker, enum job job)
{
    worker->job = job;
    worker->progress.cancelled = false;
    progress_restart(&worker->progress, 0);
    channel_send(&worker->jobs, worker);
}

void worker_collect(struct worker *worker)
{
    channel_receive(&worker->results);
}

void worker_stop(struct worker *worker)
{
    worker->progress.cancelled = true;
    channel_close(&worker->jobs);
    pthread_join(worker->thread, NULL);
    resuming_finish(worker->options.resuming);
    channel_destroy(&worker->jobs);
    channel_destroy(&worker->results);
    explorer_free(worker->explorer);
    following_stop(&worker->following);
    canvas_free(&worker->canvas);
    ARRAY_FREE(worker->keys);
    free(worker->early_metric);
}
