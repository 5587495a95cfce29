#include "name_search.h"

#include <poll.h>

#define PATIENCE (300 * NANOSECONDS_PER_MILLISECOND)

enum {
    GLANCE_MILLISECONDS = 2
};

static void *find_names(void *argument)
{
    struct name_search *search = argument;
    search->found = search->namer->name(search->namer, search->read->trace, &search->places,
                                        &search->progress, &search->error);
    search->has_ended = true;
    return NULL;
}

static void join(struct name_search *search)
{
    if (!search->has_thread)
        return;
    pthread_join(search->thread, NULL);
    search->has_thread = false;
    if (search->found)
        search->named = source_of_names(search->read, search->found);
    string_list_free(&search->places.folders);
    free(search->places.sysroot);
}

static void abandon(struct name_search *search)
{
    search->progress.cancelled = true;
    join(search);
    shared_release(search->named);
    shared_release(search->read);
    search->named = search->read = NULL;
    search->is_pending = false;
}

void name_search_reset(struct name_search *search)
{
    abandon(search);
    if (search->namer)
        search->maker.free(search->namer);
    search->namer = NULL;
    search->is_declined = false;
}

void name_search_start(struct name_search *search, struct source *source, const struct query *query)
{
    struct source *read = shared_hold(source->unnamed ? source->unnamed : source);
    abandon(search);
    search->read = read;
    if (!search->maker.make || search->is_declined || !source_wants_names(read, query, true))
        return;

    if (!search->namer)
        search->namer = search->maker.make();
    search->places = (struct symbol_places){ string_list_copy(&query->symbols.folders),
                                             string_copy(query->symbols.sysroot) };
    search->progress.cancelled = false;
    progress_restart(&search->progress, 0);
    search->has_ended = false;
    search->is_pending = search->has_thread = true;
    search->started_at = clock_nanoseconds();
    search->thread = thread_start(find_names, search);
}

void name_search_decline(struct name_search *search)
{
    search->is_declined = true;
    search->progress.cancelled = true;
}

bool name_search_is_slow(const struct name_search *search)
{
    return search->is_pending && !search->is_declined &&
           clock_nanoseconds() - search->started_at > PATIENCE;
}

bool name_search_wait(const struct name_search *search, int milliseconds)
{
    for (; search->has_thread && !search->has_ended; milliseconds -= GLANCE_MILLISECONDS) {
        if (milliseconds <= 0)
            return false;
        poll(NULL, 0, GLANCE_MILLISECONDS);
    }
    return true;
}

struct source *name_search_outcome(struct name_search *search)
{
    join(search);
    return search->named && !search->is_declined ? search->named : search->read;
}
