#include "forks.h"

#include "base/progress.h"

#include <unistd.h>

#define LONGEST_WAY_TO_EXEC (NANOSECONDS_PER_SECOND / 5)

enum {
    MOST_WORKERS = 4096,
    MOST_GENERATIONS = 64,
};

/* We are a subreaper, so an orphan is still ours. */
static bool is_our_descendant(struct process process)
{
    for (int i = 0; i < MOST_GENERATIONS && process.parent != getpid(); i++)
        if (!process_read(process.parent, &process))
            return false;
    return process.parent == getpid();
}

static void find_young(struct forks *forks, instant now)
{
    pid_list fresh = process_list_since(&forks->newest);
    ARRAY_EACH (pid, fresh) {
        struct process process, parent;
        if (process_read(*pid, &process) && !process.is_thread &&
            process_read(process.parent, &parent) && process_is_copy(&process, &parent) &&
            is_our_descendant(parent))
            ARRAY_PUSH(forks->young, (struct young_fork){ process, now });
    }
    ARRAY_FREE(fresh);
}

/* A shell's copy only waits for other programs. */
static void add_worker(struct forks *forks, pid_t pid)
{
    if (forks->workers.count < MOST_WORKERS && !pid_list_has(&forks->workers, pid) &&
        !process_runs_shell(pid))
        ARRAY_PUSH(forks->workers, pid);
}

void forks_look(struct forks *forks)
{
    instant now = clock_nanoseconds();
    size_t kept = 0;
    ARRAY_EACH (child, forks->young) {
        struct process current;
        if (!process_read(child->process.pid, &current) ||
            !process_is_copy(&current, &child->process))
            continue;
        if (now - child->first_seen >= LONGEST_WAY_TO_EXEC)
            add_worker(forks, current.pid);
        else
            forks->young.items[kept++] = *child;
    }
    forks->young.count = kept;
    find_young(forks, now);
}

void forks_forget(struct forks *forks, pid_t pid)
{
    for (size_t i = 0; i < forks->workers.count; i++)
        if (forks->workers.items[i] == pid)
            forks->workers.items[i] = forks->workers.items[--forks->workers.count];
}
