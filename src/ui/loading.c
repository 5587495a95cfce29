#include "loading.h"

#include "analysis/browsing/opening.h"
#include "resuming/keeping.h"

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
static struct source *await_names(struct worker *worker, struct source *source)
{
    if (progress_is_cancelled(&worker->progress) ||
        !source_wants_names(source, worker->query, true))
        return NULL;

    struct namer *namer = worker->options.namers.make();
    struct source *named =
        source_name(source, worker->query, namer, &worker->progress, &worker->error);
    worker->options.namers.free(namer);
    return named;
}

static struct result *run_with_names(struct worker *worker, struct source *source)
{
    struct source *named = await_names(worker, source);
    struct result *result =
        named ? live_first_result(named, worker->query, NULL, &worker->progress, &worker->error)
              : NULL;
    shared_release(named);
    return result;
}

static struct result *run_on_whole(struct worker *worker, struct source *source)
{
    struct resuming *resuming = worker->options.resuming;
    struct result *result = resuming_needs_names(resuming) ? run_with_names(worker, source) : NULL;
    if (!result)
        result = live_first_result(source, worker->query, NULL, &worker->progress, &worker->error);
    if (!result)
        result = run_with_names(worker, source);
    if (!result)
        result =
            resuming_salvage(resuming, source, worker->query, &worker->progress, &worker->error);
    return result;
}

/* What an early trace is spared: the place may lie in the rest, and names would be sought twice. */
static void settle_in(struct worker *worker)
{
    struct explorer *explorer = worker->explorer;
    if (explorer->live.state == LIVE_OFF)
        following_let_go(&worker->following);
    resuming_greet(worker->options.resuming, explorer);
    explorer->names.maker = worker->options.namers;
    if (!explorer->adopted->source->unnamed)
        names_seek(explorer, explorer->adopted->source);
}

static void open_explorer(struct worker *worker, struct result *result, struct live live)
{
    struct error lack;
    const char *preferred = worker->options.preferred_metric;
    bool lacks_metric = preferred && !prefer_metric(&result, preferred, &lack);
    bool is_choice_ours = !worker->query->metric && (!preferred || lacks_metric);
    if (is_choice_ours && !live_is_growing(&live))
        result = opening_choose_metric(result);

    worker->explorer = explorer_new(result, worker->options.identify, &worker->progress);
    worker->explorer->live = live;
    worker->explorer->source_maps = worker->options.source_maps;
    if (live.state == LIVE_READING) {
        worker->early_metric = is_choice_ours ? string_copy(result->query.metric) : NULL;
        return;
    }
    if (lacks_metric)
        explorer_tell(worker->explorer, ROLE_PLAIN, "Showing %s, not the config's metric: %s",
                      result_metric(result)->name, lack.message);
    settle_in(worker);
}

/* Takes over the source, which may be NULL. */
static void open_whole(struct worker *worker, struct source *source)
{
    struct result *result = source ? run_on_whole(worker, source) : NULL;
    shared_release(source);
    if (result)
        open_explorer(worker, result, (struct live){ .program = worker->options.program });
}

static struct source *await_end(struct worker *worker)
{
    return following_await_end(&worker->following, &worker->progress, &worker->error);
}

static void open_feed(struct worker *worker)
{
    struct following *following = &worker->following;
    struct live live = { .program = worker->options.program };
    if (!following_await_start(following, &live, &worker->progress, &worker->error))
        return;

    struct result *result = NULL;
    if (live.state != LIVE_OFF)
        result = live_first_result(following->newest, worker->query,
                                   live_is_growing(&live) ? &live.awaited : NULL, &worker->progress,
                                   &worker->error);
    if (!result && live.state != LIVE_OFF && !following->is_early)
        result = run_with_names(worker, following->newest);

    if (result)
        open_explorer(worker, result, live);
    else if (live.state == LIVE_OFF || following->is_early)
        open_whole(worker, await_end(worker));
}

void loading_start(struct worker *worker)
{
    if (worker->following.feed)
        open_feed(worker);
    else
        open_whole(worker, source_open(worker->query, worker->options.feed.load, &worker->progress,
                                       &worker->error));
}

static void choose_metric_anew(struct worker *worker)
{
    struct explorer *explorer = worker->explorer;
    const struct trace *trace = explorer->adopted->trace;
    struct error ignored;
    struct result *result =
        result_vary(explorer->adopted, explorer_query(explorer), NULL, &ignored);
    if (!result)
        return;

    const char *preferred = worker->options.preferred_metric;
    if (!preferred || !prefer_metric(&result, preferred, &ignored)) {
        prefer_metric(&result, trace->metrics.items[trace->default_metric].name, &ignored);
        result = opening_choose_metric(result);
    }
    if (result->metric != explorer->adopted->metric)
        explorer_amend(explorer, &result->query);
    result_free(result);
}

/*
 * No later source will ask again. What still has no answer is refused as by a plain load, unless
 * the query has changed since: that may be the cause, and is work to keep.
 */
static bool settle_awaited(struct explorer *explorer)
{
    struct error error;
    prompt_abandon_preview(explorer);
    if (live_adopt_awaited(explorer, &error))
        return true;
    if (explorer->undo.count == 0 || progress_is_cancelled(explorer->progress))
        return false;

    explorer_tell(explorer, ROLE_WARNING, "Not narrowed as you asked: %s", error.message);
    awaited_free(&explorer->live.awaited);
    return true;
}

/* Keeps what the user has done meanwhile, and decides the rest as for a whole trace. */
static bool carry_work_over(struct worker *worker, struct source *source, bool needs_names)
{
    struct explorer *explorer = worker->explorer;
    needs_names |= explorer->live.awaited.reason || resuming_needs_names(worker->options.resuming);
    struct source *named = needs_names ? await_names(worker, source) : NULL;
    bool is_renewed = explorer_renew(explorer, named ? named : source, &worker->error);
    shared_release(named);
    if (!is_renewed)
        return false;

    string_replace(&explorer->message, NULL); /* it may have figures from the start alone */
    if (explorer->live.awaited.reason && !settle_awaited(explorer))
        return false;

    explorer->live.state = LIVE_OFF;
    name_search_reset(&explorer->names);
    if (!explorer_has_prompt(explorer)) {
        if (text_equals(worker->early_metric, explorer_query(explorer)->metric))
            choose_metric_anew(worker);
        explorer_follow_hot_path(explorer);
    }
    settle_in(worker);
    return true;
}

bool loading_complete(struct worker *worker, bool needs_names)
{
    struct source *source = await_end(worker);
    bool is_carried =
        source && worker->has_had_keys && carry_work_over(worker, source, needs_names);
    if (is_carried || progress_is_cancelled(&worker->progress)) {
        shared_release(source);
    } else {
        explorer_free(worker->explorer);
        worker->explorer = NULL;
        open_whole(worker, source);
    }
    return worker->explorer && worker->explorer->live.state == LIVE_OFF;
}

/* A zoom and a resumed place are paths, which only a renewal takes from the old names to the new.
 */
bool loading_can_reopen(const struct worker *worker)
{
    const struct explorer *explorer = worker->explorer;
    return explorer->names.found && explorer->live.state == LIVE_OFF && !worker->has_had_keys &&
           !worker->query->subtree && !worker->options.resuming->resumed;
}

void loading_reopen(struct worker *worker)
{
    struct source *named = shared_hold(name_search_outcome(&worker->explorer->names));
    explorer_free(worker->explorer);
    worker->explorer = NULL;
    memory_give_back();
    open_whole(worker, named);
}
