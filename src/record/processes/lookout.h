/* Watching a recorded process for what heaptrack does not follow: a fork and an exec. */
#pragma once

#include "base/units.h"
#include "model/ids.h"
#include "process.h"

#define LOOKOUT_PERIOD (25 * NANOSECONDS_PER_MILLISECOND)

/* A child that may yet turn out to run another program. */
struct suspect_child {
    struct process process;
    instant first_seen;
    instant last_seen;
};

struct lookout {
    struct process program; /* as last seen before any exec */
    pid_t newest;           /* of the system, at the last look */
    ARRAY(struct suspect_child) children;

    pid_list workers;
    bool has_execed;
    bool is_shell;
    bool has_had_child;
};

void lookout_start(struct lookout *lookout, pid_t program, bool may_have_workers);
void lookout_look(struct lookout *lookout);

/* Takes every child that is left for a worker, after giving it a moment to exec. */
void lookout_finish(struct lookout *lookout);
