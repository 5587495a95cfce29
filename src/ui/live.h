/* Watching a trace that still grows or is being read: what the explorer does as newer sources come.
 */
#pragma once

#include "analysis/engine/engine.h"
#include "keys.h"
#include "ui/ui.h"

struct explorer;

enum live_state {
    LIVE_OFF,     /* the trace is whole, and has never been followed */
    LIVE_READING, /* its files are finished, but only their start shows */
    LIVE_FLOWING,
    LIVE_SILENT,
    LIVE_ENDED,
};

/* Parts of the query that the trace cannot answer yet. Each newer source is asked again. */
struct awaited {
    char *metric;
    char *subtree;
    char *time;
    struct track_filter tracks;
    char *reason; /* NULL when nothing is awaited */
};

struct live {
    enum live_state state;
    bool is_paused;
    bool wants_mark;    /* it is set on the newest source, not on the one that shows */
    bool has_moved;     /* a key has moved a cursor; for the main loop to clear */
    int64_t started_by; /* on our clock, a time by which the trace's had started; 0 if unknown */
    bool charts_rest;   /* the old ones stay on screen, until `charts_due` or a key */
    int64_t charts_due;
    struct awaited awaited;
    char *fault;                /* why reading stopped before the end; NULL if it has not */
    struct ui_program *program; /* NULL unless we are recording it */

    /* For LIVE_READING. */
    const struct progress *reading;
    key_code held_key; /* it needs the whole trace, so the worker gives it again then; or 0 */
};

void awaited_free(struct awaited *awaited);
void live_free(struct live *live);

static inline bool live_is_followed(const struct live *live)
{
    return live->state == LIVE_FLOWING || live->state == LIVE_SILENT;
}

static inline bool live_is_growing(const struct live *live)
{
    return live_is_followed(live) || live->state == LIVE_READING;
}

/* Runs a query from the command line. If the trace grows, `awaited` gets what it cannot answer. */
struct result *live_first_result(struct source *source, const struct query *query,
                                 struct awaited *awaited, struct progress *progress,
                                 struct error *error);

/* Due for each source, so that a mark can tell the program's time from ours. */
void live_note_clock(struct live *live, const struct trace *trace);

/* Shows the newest source, which may be the one that shows. False if cancelled: try again. */
bool live_advance(struct explorer *explorer, struct source *source, enum live_state state);

/* Adopts what is awaited, if the trace can answer it by now. */
bool live_adopt_awaited(struct explorer *explorer, struct error *error);

/* Charts cost more as the trace grows. So that they take a fixed share of the time, they rest. */
void live_note_charting(struct live *live, int64_t start, int64_t end);
bool live_must_rest_charts(const struct live *live, int64_t now);

void live_toggle_pause(struct explorer *explorer);
void live_mark(struct explorer *explorer);

/* Ends the explorer, after asking what is to become of a program that we started. */
void live_quit(struct explorer *explorer);
