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
    bool can_grow = feed_can_grow(query, options->feed);
    *following = (struct following){ .feed = can_grow ? feed_open(query, options->feed) : NULL,
                                     .follows_files = options->feed.follows };
}

void following_stop(struct following *following)
{
    shared_release(following->newest);
    feed_close(following->feed);
}

/* Waits that long at most for news, and tells whether there is any. */
static bool ask(struct following *following, const struct live *live, int milliseconds)
{
    if (following->asked_at == 0) {
        following->asked_at = clock_nanoseconds();
        feed_ask(following->feed);
    }

    /* A recording that broke off does not say that it has ended. */
    if (live->program && live->program->is_over(live->program->recorder))
        feed_stop_following(following->feed);
    struct pollfd bell = { .fd = feed_descriptor(following->feed), .events = POLLIN };
    return poll(&bell, 1, milliseconds) > 0;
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
    bool is_silent = following->asked_at > 0 && clock_nanoseconds() - following->asked_at > SILENCE;
    return is_silent ? LIVE_SILENT : LIVE_FLOWING;
}

struct result *following_await_result(struct following *following, const struct query *query,
                                      struct live *live, struct progress *progress,
                                      struct error *error)
{
    while (!following->newest) {
        if (state_now(following) == LIVE_ENDED) {
            *error = feed_status(following->feed).error;
            return NULL;
        }
        if (!progress_check(progress, error))
            return NULL;
        if (ask(following, live, CANCELLING_MILLISECONDS))
            take(following);
    }

    following->is_shown = true;
    live_note_clock(live, following->newest->trace);
    live->state = state_now(following);
    if (live->state == LIVE_ENDED && !following->follows_files)
        live->state = LIVE_OFF;
    return live_first_result(following->newest, query,
                             live_is_growing(live) ? &live->awaited : NULL, progress, error);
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
    if (explorer->names.read != following->newest)
        names_seek(explorer, following->newest);

    following->is_shown = name_search_wait(&explorer->names, NAMING_MILLISECONDS) &&
                          names_show(explorer, state_now(following));
    if (!following->is_shown && live->wants_mark)
        live_advance(explorer, explorer->adopted->source, live->state);
}
