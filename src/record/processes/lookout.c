/* Only the processes that are new since the last look are read, so a look costs next to nothing. */
#include "lookout.h"

#include "base/progress.h"
#include "family.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#define SHORTEST_WORK (40 * NANOSECONDS_PER_MILLISECOND)
#define LONGEST_WAY_TO_EXEC NANOSECONDS_PER_SECOND

enum {
    MOST_WORKERS = 4096,
    LOADING_MILLISECONDS = 500,
    LAST_LOOKS = 8,
    WORK_TICKS = 2,
    WORK_FAULTS = 200,
    EXEC_FAULTS = 40, /* measured: an exit takes some 30 page faults, an exec 50 or more */
};

/* Spawning returns in mid-exec: the child may still look like us, or have no stack yet. */
static void read_when_loaded(pid_t pid, struct process *program)
{
    struct process own = { 0 };
    process_read(getpid(), &own);
    for (int waited = 0; waited < LOADING_MILLISECONDS && process_read(pid, program); waited++) {
        if (program->stack != 0 && program->stack != own.stack) {
            /* The first reading may have straddled the change. */
            process_read(pid, program);
            return;
        }
        poll(NULL, 0, 1);
    }
    *program = (struct process){ 0 };
}

void lookout_start(struct lookout *lookout, pid_t program, bool may_have_workers)
{
    *lookout = (struct lookout){ .newest = may_have_workers ? process_newest() : program };
    read_when_loaded(program, &lookout->program);
    lookout->is_shell = process_runs_shell(program);
    if (may_have_workers)
        lookout->workers = family_workers(program);
}

static bool is_copy(const struct lookout *lookout, const struct process *process)
{
    return process_is_copy(process, &lookout->program);
}

/* A daemon has lost its parent, but is still a copy. So is a sibling, whose parent is one too. */
static bool is_descendant(const struct lookout *lookout, const struct process *process)
{
    struct process parent;
    return process->parent == lookout->program.pid ||
           (is_copy(lookout, process) &&
            !(process_read(process->parent, &parent) && is_copy(lookout, &parent)));
}

static void consider(struct lookout *lookout, pid_t pid, instant now)
{
    struct process process;
    if (pid == lookout->program.pid || !process_read(pid, &process) || process.is_thread)
        return;
    lookout->has_had_child |= process.parent == lookout->program.pid;
    if (!process_runs_same_program(&lookout->program, &process) ||
        !is_descendant(lookout, &process) || pid_list_has(&lookout->workers, pid))
        return;
    ARRAY_PUSH(lookout->children, (struct suspect_child){ process, now, now });
}

static void find_new_children(struct lookout *lookout, instant now)
{
    pid_list fresh = process_list_since(&lookout->newest);
    ARRAY_EACH (pid, fresh)
        consider(lookout, *pid, now);
    ARRAY_FREE(fresh);
}

static void add_worker(struct lookout *lookout, pid_t pid)
{
    if (lookout->workers.count < MOST_WORKERS && !pid_list_has(&lookout->workers, pid))
        ARRAY_PUSH(lookout->workers, pid);
}

/* An exec between two looks leaves only its page faults, which the parent gets on waiting. */
static bool was_worker(const struct suspect_child *child, uint64_t reaped_faults)
{
    const struct process *last = &child->process;
    return child->last_seen - child->first_seen >= SHORTEST_WORK &&
           (last->user_ticks >= WORK_TICKS || last->faults >= WORK_FAULTS ||
            reaped_faults < last->faults + EXEC_FAULTS);
}

/* The stack is 0 while a program is loaded and while it ends. */
static uint64_t follow_program(struct lookout *lookout)
{
    struct process current;
    if (!process_read(lookout->program.pid, &current) || current.stack == 0)
        return 0;
    lookout->has_execed |= !is_copy(lookout, &current);
    lookout->has_had_child |= current.faults_of_children > 0;

    uint64_t reaped_faults = current.faults_of_children - lookout->program.faults_of_children;
    lookout->program.faults_of_children = current.faults_of_children;
    return reaped_faults;
}

/* Until its parent has waited for it, its page faults tell nothing. */
static bool is_about_to_be_reaped(const struct suspect_child *child, instant now)
{
    return kill(child->process.pid, 0) == 0 && now - child->last_seen < LONGEST_WAY_TO_EXEC;
}

static void follow_children(struct lookout *lookout, instant now, uint64_t reaped_faults)
{
    size_t kept = 0;
    uint64_t share = reaped_faults / MAX(lookout->children.count, 1);
    ARRAY_EACH (child, lookout->children) {
        struct process current;
        if (!process_read(child->process.pid, &current)) {
            if (is_about_to_be_reaped(child, now)) {
                lookout->children.items[kept++] = *child;
                continue;
            }
            /* The parent may have waited since its faults were read. */
            uint64_t late_faults = follow_program(lookout);
            if (was_worker(child, MAX(share, late_faults)))
                add_worker(lookout, child->process.pid);
        } else if (process_runs_same_program(&lookout->program, &current)) {
            if (now - child->first_seen >= LONGEST_WAY_TO_EXEC)
                add_worker(lookout, current.pid);
            else
                lookout->children.items[kept++] =
                    (struct suspect_child){ current, child->first_seen, now };
        }
    }
    lookout->children.count = kept;
}

void lookout_look(struct lookout *lookout)
{
    if (lookout->program.pid == 0)
        return;
    instant now = clock_nanoseconds();
    follow_children(lookout, now, follow_program(lookout));
    find_new_children(lookout, now);
}

void lookout_finish(struct lookout *lookout)
{
    /* With its parent gone, what became of an idle child that just ended cannot be told. */
    struct process current;
    if (!process_read(lookout->program.pid, &current))
        follow_children(lookout, clock_nanoseconds(), UINT64_MAX);

    lookout_look(lookout);
    for (int i = 0; i < LAST_LOOKS && lookout->children.count > 0; i++) {
        poll(NULL, 0, (int)(LOOKOUT_PERIOD / NANOSECONDS_PER_MILLISECOND));
        follow_children(lookout, clock_nanoseconds(), follow_program(lookout));
    }
    ARRAY_EACH (child, lookout->children)
        if (process_read(child->process.pid, &current) || was_worker(child, UINT64_MAX))
            add_worker(lookout, child->process.pid);
    ARRAY_FREE(lookout->children);
}
