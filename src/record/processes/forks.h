/* The workers among our descendants: forked copies, and other programs that take much memory. */
#pragma once

#include "base/units.h"
#include "process.h"

/* One that may yet turn out to be a worker. */
struct descendant {
    struct process process;
    instant first_seen;
    bool is_fork;
};

struct forks {
    pid_t newest; /* of the system, at the last look */
    ARRAY(struct descendant) watched;
    pid_list workers; /* the first few thousand that are not forgotten; they may have ended */
};

/* `program` is the child that we have started. */
void forks_look(struct forks *forks, pid_t program);
void forks_forget(struct forks *forks, pid_t pid);
