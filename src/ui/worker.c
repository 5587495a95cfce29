#include "worker.h"

#include "analysis/browsing/opening.h"
#include "mouse.h"
#include "resuming/keeping.h"
#include "terminal/events.h"

static bool prefer_metric(struct result **result, const char *metric, struct error *error)
{
    struct query query = query_copy(&(*result)->query);
    string_replace(&query.metric, string_copy(metric));
    struct result *preferred = result_vary(*result, &query, NULL, error);
    query_free(&query);
    if (preferred) {
        result_free(*result);
        *result = preferred;
    }
    return preferred != NULL;
}

/* A query may speak of names that the trace has yet to get. Only then does opening wait for them.
 */
static struct result *run_with_names(struct worker *worker, struct source *source)
{
    if (!source || progress_is_cancelled(&worker->progress) ||
        !source_wants_names(source, worker->query, true))
        return NULL;

    struct namer *namer = worker->options.namers.make();
    struct source *named =
        source_name(source, worker->query, namer, &worker->progress, &worker->error);
    worker->options.namers.free(namer);
    struct result *result =
        named ? live_first_result(named, worker->query, NULL, &worker->progress, &worker->error)
              : NULL;
    shared_release(named);
    return result;
}

static struct result *open_files(struct worker *worker)
{
    struct source *source =
        source_open(worker->query, worker->options.feed.load, &worker->progress, &worker->error);
    struct resuming *resuming = worker->options.resuming;
    struct result *result = resuming_needs_names(resuming) ? run_with_names(worker, source) : NULL;
    if (!result && source)
        result = live_first_result(source, worker->query, NULL, &worker->progress, &worker->error);
    if (!result)
        result = run_with_names(worker, source);
    if (!result)
        result =
            resuming_salvage(resuming, source, worker->query, &worker->progress, &worker->error);
    shared_release(source);
    return result;
}

static struct result *open_feed(struct worker *worker, struct live *live)
{
    struct result *result = following_await_result(&worker->following, worker->query, live,
                                                   &worker->progress, &worker->error);
    return result ? result : run_with_names(worker, worker->following.newest);
}

static void load(struct worker *worker)
{
    struct live live = { .program = worker->options.program };
    struct result *result = worker->following.feed ? open_feed(worker, &live) : open_files(worker);
    if (!result)
        return;

    struct error lack;
    const char *preferred = worker->options.preferred_metric;
    bool lacks_metric = preferred && !prefer_metric(&result, preferred, &lack);
    if (!worker->query->metric && (!preferred || lacks_metric) && !live_is_growing(&live))
        result = opening_choose_metric(result);
    worker->explorer = explorer_new(result, worker->options.identify, &worker->progress);
    worker->explorer->live = live;
    if (lacks_metric)
        explorer_tell(worker->explorer, ROLE_PLAIN, "Showing %s, not the config's metric: %s",
                      result_metric(result)->name, lack.message);
    resuming_greet(worker->options.resuming, worker->explorer);
    worker->explorer->source_maps = worker->options.source_maps;
    worker->explorer->names.maker = worker->options.namers;
    if (!result->source->unnamed)
        names_seek(worker->explorer, result->source);
}

/* Keys that came meanwhile are handled together and drawn once, so a held key never lags. */
static void handle_keys(struct worker *worker)
{
    worker->explorer->live.charts_rest &= worker->keys.count == 0;
    ARRAY_EACH (key, worker->keys)
        if (!worker->explorer->wants_to_quit && !progress_is_cancelled(&worker->progress))
            explorer_handle_input(worker->explorer, *key, &worker->canvas);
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
        if (worker->job == JOB_LOAD)
            load(worker);
        else if (worker->job == JOB_KEYS)
            handle_keys(worker);
        else if (worker->job == JOB_RENEWAL)
            renew(worker);
        else if (worker->job == JOB_NAMES)
            names_show(worker->explorer, worker->explorer->live.state);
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
}
