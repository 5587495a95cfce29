#include "family.h"

#include <poll.h>

enum {
    SETTLING_MILLISECONDS = 100
};

typedef ARRAY(struct process) process_list;

static process_list others_like(const struct process *master)
{
    process_list alike = { 0 };
    pid_list all = process_list_all();
    ARRAY_EACH (pid, all) {
        struct process other;
        if (*pid != master->pid && process_read(*pid, &other) &&
            process_runs_same_program(master, &other))
            ARRAY_PUSH(alike, other);
    }
    ARRAY_FREE(all);
    return alike;
}

static void add_children(pid_list *family, const process_list *candidates, pid_t parent)
{
    ARRAY_EACH (candidate, *candidates)
        if (candidate->parent == parent)
            ARRAY_PUSH(*family, candidate->pid);
}

static pid_list descendants_like(const struct process *master)
{
    process_list alike = others_like(master);
    pid_list descendants = { 0 };
    add_children(&descendants, &alike, master->pid);
    for (size_t i = 0; i < descendants.count; i++)
        add_children(&descendants, &alike, descendants.items[i]);
    ARRAY_FREE(alike);
    return descendants;
}

pid_list family_workers(pid_t master)
{
    pid_list workers = { 0 };
    struct process head;
    if (!process_read(master, &head))
        return workers;

    pid_list candidates = descendants_like(&head);
    if (candidates.count > 0)
        poll(NULL, 0, SETTLING_MILLISECONDS);
    ARRAY_EACH (pid, candidates) {
        struct process worker;
        if (process_read(*pid, &worker) && process_runs_same_program(&head, &worker))
            ARRAY_PUSH(workers, *pid);
    }
    ARRAY_FREE(candidates);
    return workers;
}
