/* Takes sources from a feed for the explorer. All of this is for one thread at a time. */
#pragma once

#include "live.h"

struct following {
    struct feed *feed; /* NULL if the files give no snapshots */
    bool is_early;     /* they are finished, and the last source is for following_await_end */
    bool follows_files;
    struct source *newest; /* NULL before the first */
    bool is_shown;         /* or else a key has cancelled its renewal */
    int64_t asked_at;      /* for a newer one; 0 if that is yet to be done */
};

void following_start(struct following *following, const struct query *query,
                     const struct ui_options *options);
void following_stop(struct following *following);

/* Waits for the first source, and sets up `live` for it. False on failure or when cancelled. */
bool following_await_start(struct following *following, struct live *live,
                           struct progress *progress, struct error *error);

/* Whether finished files have been read, so that following_await_end would not wait. */
bool following_has_read_all(const struct following *following);

/* The last source, held. NULL on failure or when cancelled. */
struct source *following_await_end(struct following *following, struct progress *progress,
                                   struct error *error);

/* Asks the feed for news, and tells whether an advance is worth its while by now. Never waits. */
bool following_has_news(struct following *following, const struct live *live);

/* Once the last source shows, so that a reload does not keep it alive. */
void following_let_go(struct following *following);

void following_advance(struct following *following, struct explorer *explorer);
