/* What /proc says of a process. It can end at any moment, so every answer can be "nothing". */
#pragma once

#include "record/record.h"

#include <sys/types.h>

/* The file that a process runs, even after it was deleted or replaced. Zeroed if unknown. */
struct program_file {
    dev_t device;
    ino_t inode;
};

struct process {
    pid_t pid;
    pid_t parent;
    struct program_file program;
    uint64_t stack; /* where it starts: a fork keeps that, and an exec moves it */
    bool is_thread;
    uint64_t user_ticks;
    uint64_t faults;
    uint64_t faults_of_children; /* those that it has waited for */
};

/* False if it has ended, or is not ours to look at. */
bool process_read(pid_t pid, struct process *process);

/* The text of /proc/PID/NAME, empty if it cannot be read. The caller frees it. */
char *process_read_file(pid_t pid, const char *name);

/* Of the file that it runs, or NULL. The caller frees it. */
char *process_program_path(pid_t pid);

bool process_runs_same_program(const struct process *left, const struct process *right);

/* Whether only forks lie between the two. */
bool process_is_copy(const struct process *process, const struct process *original);

bool process_runs_shell(pid_t pid);

/* Every process of the system, in rising order. */
pid_list process_list_all(void);

/* The one that the system made last, or 0. */
pid_t process_newest(void);

/* At least those made after `newest`, which it moves on. Some may be threads, or have ended. */
pid_list process_list_since(pid_t *newest);

bool pid_list_has(const pid_list *list, pid_t pid);
