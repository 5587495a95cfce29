/* The forked copies among our descendants, however deep: those that work on without an exec. */
#pragma once

#include "base/units.h"
#include "process.h"

/* A copy that may yet turn out to run another program. */
struct young_fork {
    struct process process;
    instant first_seen;
};

struct forks {
    pid_t newest; /* of the system, at the last look */
    ARRAY(struct young_fork) young;
    pid_list workers; /* the first few thousand that are not forgotten; they may have ended */
};

void forks_look(struct forks *forks);
void forks_forget(struct forks *forks, pid_t pid);
