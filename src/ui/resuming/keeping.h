/* The worker's side of resuming: it greets the explorer, and then notes each change. */
#pragma once

#include "analysis/engine/result.h"
#include "store.h"
#include "ui/resuming.h"

struct explorer;

struct resuming {
    char *folder; /* NULL if nothing is kept */
    stored_visit_list earlier;
    bool resumes;
    struct visit *resumed; /* one of the earlier ones, or NULL */
    string_list remarks;   /* for the status line */

    struct visit visit;                 /* this one */
    const struct source *fingerprinted; /* only ever compared */
    char *path;
    char *last_text;
    struct scribe *scribe;
    bool has_warned;

    int tidied_stages; /* how many the folder has been tidied for; the scribe's own */
};

bool resuming_needs_names(const struct resuming *resuming);

/* A resumed query that has failed runs again without its zoom, range and tracks. NULL otherwise. */
struct result *resuming_salvage(struct resuming *resuming, struct source *source,
                                const struct query *query, struct progress *progress,
                                struct error *error);

/* Goes to the place that is resumed, unless the user is at work, and tells the remarks. */
void resuming_greet(struct resuming *resuming, struct explorer *explorer);

/* After an update. */
void resuming_note(struct resuming *resuming, struct explorer *explorer, bool follows_keys);

/* Returns once all that was noted is written. */
void resuming_finish(struct resuming *resuming);
