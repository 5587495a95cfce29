/* Takes sources from a feed for the explorer. All of this is for one thread at a time. */
#pragma once

#include "live.h"

struct following {
    struct feed *feed; /* NULL if no file can grow */
    bool follows_files;
    struct source *newest; /* NULL before the first */
    bool is_shown;         /* or else a key has cancelled its renewal */
    int64_t asked_at;      /* for a newer one; 0 if that is yet to be done */
};

void following_start(struct following *following, const struct query *query,
                     const struct ui_options *options);
void following_stop(struct following *following);

/* Waits for the first source, and sets up `live` for it. NULL on failure or when cancelled. */
struct result *following_await_result(struct following *following, const struct query *query,
                                      struct live *live, struct progress *progress,
                                      struct error *error);

/* Asks the feed for news, and tells whether an advance is worth its while by now. Never waits. */
bool following_has_news(struct following *following, const struct live *live);

void following_advance(struct following *following, struct explorer *explorer);
