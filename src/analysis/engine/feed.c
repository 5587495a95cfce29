#include "analysis/engine/feed.h"

#include "base/thread.h"
#include "gathering.h"

#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_EARLY_FILES = 16,         /* more take turns, in source_open */
    MOST_SITES_COPIED = 50 * 1000, /* of a file that has been read, for an early source */
};

/* One file and its thread. The feed's lock guards its reading, and `has_ended`. */
struct member {
    struct trace_watcher watcher;
    struct feed *feed;
    struct reading *reading; /* has the newest trace */
    pthread_t thread;
    bool gives_snapshots;
    bool has_ended;
};

struct feed {
    struct query query;
    struct feed_options options;
    struct progress progress;
    int bell;
    size_t count;
    struct member *members;

    pthread_mutex_t lock;
    struct reading *readings;
    bool has_news;
    struct feed_status status;
};

/* `error` is NULL for a snapshot. */
static void deliver(struct member *member, struct trace *trace, const struct error *error)
{
    struct feed *feed = member->feed;
    pthread_mutex_lock(&feed->lock);
    struct trace *outdated = member->reading->trace;
    member->reading->trace = trace;
    member->has_ended = error != NULL;
    if (error)
        member->reading->error = *error;
    feed->has_news = true;
    eventfd_write(feed->bell, 1);
    pthread_mutex_unlock(&feed->lock);
    trace_free(outdated);
}

static void receive_snapshot(struct trace_watcher *watcher, struct trace *snapshot)
{
    deliver((struct member *)watcher, snapshot, NULL);
}

static void *read_member(void *argument)
{
    struct member *member = argument;
    struct feed *feed = member->feed;
    const char *path = member->reading->path;
    struct error error = { 0 };
    struct trace *trace =
        member->gives_snapshots
            ? feed->options.follow(path, &member->watcher, &feed->progress, &error)
            : feed->options.load(path, &feed->progress, &error);
    deliver(member, trace, &error);
    return NULL;
}

/* A file that is redirected to standard input is as finished as one that is named. */
static bool is_stream(const char *path)
{
    struct stat status;
    bool is_redirected =
        text_equals(path, "-") && fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    return path_is_pipe(path) && !is_redirected;
}

bool feed_can_grow(const struct query *query, struct feed_options options)
{
    bool can_grow = options.follows;
    ARRAY_EACH (path, query->files)
        can_grow |= is_stream(*path);
    return can_grow;
}

/* Two files are not read in step, so the difference of their starts would be made up. */
bool feed_can_show_early(const struct query *query, struct feed_options options)
{
    bool can_show = options.gives_snapshots && !feed_can_grow(query, options) && !query->base &&
                    query->series != SERIES_ON && query->files.count <= MOST_EARLY_FILES;
    ARRAY_EACH (path, query->files)
        can_show = can_show && options.gives_snapshots(*path);
    ARRAY_EACH (path, query->counter_files)
        can_show = can_show && !path_is_pipe(*path);
    return can_show;
}

struct feed *feed_open(const struct query *query, struct feed_options options)
{
    struct feed *feed = NEW(struct feed);
    feed->query = query_copy(query);
    feed->options = options;
    feed->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (feed->bell < 0)
        memory_require(NULL);
    pthread_mutex_init(&feed->lock, NULL);
    feed->readings = readings_new(&feed->query, &feed->count);
    feed->members = NEW_ARRAY(struct member, feed->count);

    bool is_early = !feed_can_grow(query, options);
    for (size_t i = 0; i < feed->count; i++) {
        struct member *member = &feed->members[i];
        struct reading *reading = &feed->readings[i];
        *member = (struct member){
            .watcher = { .follows = options.follows,
                         .is_asking = true,
                         .is_early = is_early,
                         .counter_files = &feed->query.counter_files,
                         .is_alone = feed->count == 1,
                         .receive = receive_snapshot },
            .feed = feed,
            .reading = reading,
            .gives_snapshots =
                !reading->is_base && (is_early || options.follows || is_stream(reading->path)),
        };
        member->thread = thread_start(read_member, member);
    }
    return feed;
}

void feed_close(struct feed *feed)
{
    if (!feed)
        return;
    feed->progress.cancelled = true;
    for (size_t i = 0; i < feed->count; i++) {
        pthread_join(feed->members[i].thread, NULL);
        trace_free(feed->readings[i].trace);
    }
    pthread_mutex_destroy(&feed->lock);
    close(feed->bell);
    query_free(&feed->query);
    free(feed->readings);
    free(feed->members);
    free(feed);
}

void feed_ask(struct feed *feed)
{
    for (size_t i = 0; i < feed->count; i++)
        feed->members[i].watcher.is_asking = true;
}

void feed_stop_following(struct feed *feed)
{
    for (size_t i = 0; i < feed->count; i++)
        feed->members[i].watcher.follows = false;
}

int feed_descriptor(const struct feed *feed)
{
    return feed->bell;
}

const struct progress *feed_progress(const struct feed *feed)
{
    return &feed->progress;
}

struct feed_status feed_status(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    struct feed_status status = feed->status;
    pthread_mutex_unlock(&feed->lock);
    return status;
}

bool feed_has_ended(struct feed *feed)
{
    bool have_ended = true;
    bool has_failed = false;
    pthread_mutex_lock(&feed->lock);
    for (const struct member *member = feed->members; member < feed->members + feed->count;
         member++) {
        have_ended &= member->has_ended;
        has_failed |= member->has_ended && !member->reading->trace;
    }
    pthread_mutex_unlock(&feed->lock);
    return have_ended || has_failed;
}

/* What the members' newest traces amount to, and the state to which taking them leads. */
struct harvest {
    enum feed_state state;
    struct reading *readings;
    size_t count; /* 0 if there is nothing to take */
};

/* The lock is held. Joining uses traces up, so those that will be joined again are copied. */
static struct harvest gather(struct feed *feed)
{
    bool have_ended = true;
    bool can_be_shown = true;
    for (size_t i = 0; i < feed->count; i++) {
        const struct member *member = &feed->members[i];
        const struct trace *trace = member->reading->trace;
        if (member->has_ended && !trace)
            return (struct harvest){ member->watcher.is_replaced ? FEED_REPLACED : FEED_FAILED,
                                     memory_copy(member->reading, 1, sizeof(struct reading)), 1 };
        have_ended &= member->has_ended;
        can_be_shown &= trace && !trace_subject(trace)->objects;
        if (member->watcher.is_early && member->has_ended && trace->sites.count > MOST_SITES_COPIED)
            can_be_shown = false;
    }
    if (!have_ended && !can_be_shown)
        return (struct harvest){ 0 };

    struct reading *readings = memory_copy(feed->readings, feed->count, sizeof *readings);
    for (size_t i = 0; i < feed->count; i++) {
        if (have_ended || feed->count == 1)
            feed->readings[i].trace = NULL;
        else
            readings[i].trace = trace_copy(readings[i].trace);
    }
    return (struct harvest){ have_ended ? FEED_ENDED : FEED_LIVE, readings, feed->count };
}

struct source *feed_take(struct feed *feed)
{
    eventfd_t rings;
    pthread_mutex_lock(&feed->lock);
    eventfd_read(feed->bell, &rings);
    struct feed_status status = feed->status;
    bool goes_on = status.state == FEED_WAITING || status.state == FEED_LIVE;
    struct harvest harvest = goes_on && feed->has_news ? gather(feed) : (struct harvest){ 0 };
    feed->has_news = false;
    pthread_mutex_unlock(&feed->lock);
    if (harvest.count == 0)
        return NULL;

    struct gathering gathering =
        gathering_start(harvest.readings, harvest.count, feed->query.series);
    for (size_t i = 0; i < harvest.count; i++)
        gathering_take(&gathering, i);
    size_t count = gathering_finish(&gathering);
    struct source *source = source_of_readings(harvest.readings, count, &feed->query,
                                               feed->options.load, &feed->progress, &status.error);
    free(harvest.readings);
    if (source) {
        status.state = harvest.state;
        status.time = trace_duration(source->trace);
    } else if (harvest.state == FEED_LIVE && feed->members[0].watcher.is_early) {
        return NULL; /* files may have something in common only further on */
    } else {
        status.state = harvest.state == FEED_REPLACED ? FEED_REPLACED : FEED_FAILED;
    }

    pthread_mutex_lock(&feed->lock);
    feed->status = status;
    pthread_mutex_unlock(&feed->lock);
    return source;
}
