/* The link between a reader's thread and whoever wants to see its trace before the end. */
#pragma once

#include "model/trace.h"

struct trace_watcher {
    atomic_bool follows;   /* the end of a regular file is only where its writer has got to */
    atomic_bool is_asking; /* the reader clears it with each snapshot */
    bool is_early;         /* the file is finished: snapshots serve only to shorten the wait */
    bool is_replaced;      /* why loading failed: the file shrank, or another took its place */
    const string_list *counter_files; /* a change in one of them is news too */
    bool is_alone; /* it joins no other trace, so its snapshots may bring those counters */

    /* Called on the reader's thread. Takes over the snapshot. */
    void (*receive)(struct trace_watcher *watcher, struct trace *snapshot);
};
