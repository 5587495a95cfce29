#include "forks.h"

#include "base/progress.h"

#include <unistd.h>

#define LONGEST_WAY_TO_EXEC (NANOSECONDS_PER_SECOND / 5)

enum {
    MOST_WORKERS = 4096,
    MOST_GENERATIONS = 64,
    MOST_FAULTS_OF_HELPER = 1000, /* some 4 MB of pages */
};

/* We are a subreaper, so an orphan is still ours. */
static bool is_our_descendant(struct process process)
{
    for (int i = 0; i < MOST_GENERATIONS && process.parent != getpid(); i++)
        if (!process_read(process.parent, &process))
            return false;
    return process.parent == getpid();
}

/* A daemon's parent is gone, so it cannot be compared with that. */
static bool is_fork(const struct process *process, pid_t program)
{
    struct process parent;
    if (process->parent == getpid())
        return process->pid != program;
    return process_read(process->parent, &parent) && process_is_copy(process, &parent);
}

static void find_new(struct forks *forks, pid_t program, instant now)
{
    pid_list fresh = process_list_since(&forks->newest);
    ARRAY_EACH (pid, fresh) {
        struct process process;
        if (forks->watched.count < MOST_WORKERS && process_read(*pid, &process) &&
            !process.is_thread && is_our_descendant(process))
            ARRAY_PUSH(forks->watched,
                       (struct descendant){ process, now, is_fork(&process, program) });
    }
    ARRAY_FREE(fresh);
}

/* A shell only waits for other programs. */
static void add_worker(struct forks *forks, pid_t pid)
{
    if (forks->workers.count < MOST_WORKERS && !pid_list_has(&forks->workers, pid) &&
        !process_runs_shell(pid))
        ARRAY_PUSH(forks->workers, pid);
}

void forks_look(struct forks *forks, pid_t program)
{
    instant now = clock_nanoseconds();
    size_t kept = 0;
    ARRAY_EACH (child, forks->watched) {
        struct process current;
        if (!process_read(child->process.pid, &current))
            continue;
        child->is_fork &= process_is_copy(&current, &child->process);
        if (now - child->first_seen >= LONGEST_WAY_TO_EXEC &&
            (child->is_fork || current.faults > MOST_FAULTS_OF_HELPER))
            add_worker(forks, current.pid);
        else
            forks->watched.items[kept++] = *child;
    }
    forks->watched.count = kept;
    find_new(forks, program, now);
}

void forks_forget(struct forks *forks, pid_t pid)
{
    for (size_t i = 0; i < forks->watched.count; i++)
        if (forks->watched.items[i].process.pid == pid)
            forks->watched.items[i] = forks->watched.items[--forks->watched.count];
    for (size_t i = 0; i < forks->workers.count; i++)
        if (forks->workers.items[i] == pid)
            forks->workers.items[i] = forks->workers.items[--forks->workers.count];
}
