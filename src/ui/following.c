#include "following.h"

#include "explorer.h"

#include <poll.h>

/* heaptrack holds an idle program's events back for up to 3 s. */
#define SILENCE (5 * NANOSECONDS_PER_SECOND)

enum {
    CANCELLING_MILLISECONDS = 20,
    CATCHING_UP_MILLISECONDS = 200,
    NAMING_MILLISECONDS = 50,
};

void following_start(struct following *following, const struct query *query,
                     const struct ui_options *options)
{
    bool is_early = feed_can_show_early(query, options->feed);
    bool has_feed = is_early || feed_can_grow(query, options->feed);
    *following = (struct following){ .feed = has_feed ? feed_open(query, options->feed) : NULL,
                                     .is_early = is_early,
                                     .follows_files = options->feed.follows };
}

void following_stop(struct following *following)
{
    shared_release(following->newest);
    feed_close(following->feed);
}

/* Waits that long at most for news, and tells whether there is any. */
static bool await_news(const struct following *following, int milliseconds)
{
    struct pollfd bell = { .fd = feed_descriptor(following->feed), .events = POLLIN };
    return poll(&bell, 1, milliseconds) > 0;
}

static bool ask(struct following *following, const struct live *live, int milliseconds)
{
    if (following->asked_at == 0) {
        following->asked_at = clock_nanoseconds();
        feed_ask(following->feed);
    }

    /* A recording that broke off does not say that it has ended. */
    if (live->program && live->program->is_over(live->program->recorder))
        feed_stop_following(following->feed);
    return await_news(following, milliseconds);
}

static void take(struct following *following)
{
    struct source *source = feed_take(following->feed);
    if (!source)
        return;
    shared_release(following->newest);
    following->newest = source;
    following->is_shown = false;
    following->asked_at = 0;
}

static enum live_state state_now(const struct following *following)
{
    enum feed_state state = feed_status(following->feed).state;
    if (state != FEED_LIVE && state != FEED_WAITING)
        return LIVE_ENDED;
    if (following->is_early)
        return LIVE_READING;
    bool is_silent = following->asked_at > 0 && clock_nanoseconds() - following->asked_at > SILENCE;
    return is_silent ? LIVE_SILENT : LIVE_FLOWING;
}

bool following_await_start(struct following *following, struct live *live,
                           struct progress *progress, struct error *error)
{
    while (!following->newest) {
        if (state_now(following) == LIVE_ENDED) {
            *error = feed_status(following->feed).error;
            return false;
        }
        if (!progress_check(progress, error))
            return false;
        if (ask(following, live, CANCELLING_MILLISECONDS))
            take(following);
    }

    following->is_shown = true;
    live_note_clock(live, following->newest->trace);
    live->state = state_now(following);
    if (live->state == LIVE_ENDED && !following->follows_files)
        live->state = LIVE_OFF;
    live->reading = feed_progress(following->feed);
    return true;
}

bool following_has_read_all(const struct following *following)
{
    return following->is_early && feed_has_ended(following->feed);
}

struct source *following_await_end(struct following *following, struct progress *progress,
                                   struct error *error)
{
    const struct progress *reading = feed_progress(following->feed);
    while (state_now(following) != LIVE_ENDED) {
        progress->total = reading->total;
        progress->done = reading->done;
        if (!progress_check(progress, error))
            return NULL;
        if (await_news(following, CANCELLING_MILLISECONDS))
            take(following);
    }

    struct feed_status status = feed_status(following->feed);
    if (status.state != FEED_ENDED) {
        *error = status.error;
        return NULL;
    }
    return shared_hold(following->newest);
}

void following_let_go(struct following *following)
{
    shared_release(following->newest);
    following->newest = NULL;
}

bool following_has_news(struct following *following, const struct live *live)
{
    return !following->is_shown || ask(following, live, 0) || state_now(following) != live->state;
}

static void catch_up(struct following *following, struct live *live)
{
    take(following);

    /* What was waiting may be as old as a pause, and a mark is for this moment. */
    if (live->wants_mark && ask(following, live, CATCHING_UP_MILLISECONDS))
        take(following);

    struct feed_status status = feed_status(following->feed);
    if (status.state == FEED_FAILED || status.state == FEED_REPLACED)
        string_replace(&live->fault, string_copy(status.error.message));
}

/* No newer source is taken while one is being named, or none might ever show. */
void following_advance(struct following *following, struct explorer *explorer)
{
    struct live *live = &explorer->live;
    if (!explorer->names.is_pending)
        catch_up(following, live);
    if (following_has_read_all(following))
        return;
    if (explorer->names.read != following->newest)
        names_seek(explorer, following->newest);

    following->is_shown = name_search_wait(&explorer->names, NAMING_MILLISECONDS) &&
                          names_show(explorer, state_now(following));
    if (!following->is_shown && live->wants_mark)
        live_advance(explorer, explorer->adopted->source, live->state);
}
