/*
 * The interpreter drops where each module is loaded, so we note that, with its build id. The drain
 * asks as a module's line passes and leaves a mark, which the interpreter copies and the store
 * replaces with the answer. A thread of its own answers at once, since the drain must not wait for
 * a file, and the process may be gone when the mark arrives.
 */
#pragma once

#include "base/thread.h"
#include "model/string_table.h"

#include <sys/types.h>

#define MODULE_MARK "#~module\n"

struct module_notes {
    pid_t process; /* 0 until the thread runs */
    struct timespec start;
    pthread_t thread;

    /* Under the lock. The texts before `answered` are answers, and the rest their questions. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    string_list texts;
    size_t answered;
    size_t taken;
    bool is_over;
    struct string_table paths; /* of the modules that have been answered for */

    /* The drain's own. */
    char *executable;
    struct string_table lines;
    ARRAY(uint64_t) last_list; /* by line */
    uint64_t list_count;
};

/* Before the program starts. Questions wait until module_notes_start. */
void module_notes_init(struct module_notes *notes);
void module_notes_start(struct module_notes *notes, pid_t process);
void module_notes_free(struct module_notes *notes);

/* Reads whole raw lines up to a module that the last list lacked. Returns its end, or NULL. */
const char *module_notes_ask(struct module_notes *notes, struct span lines);

/* The paths of the modules so far, after the first `known` ones. The caller frees the list. */
string_list module_notes_paths(struct module_notes *notes, size_t known);

/* The lines for the next mark, which the caller frees. NULL if none, or if it takes too long. */
char *module_notes_take(struct module_notes *notes);
