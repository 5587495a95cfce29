/*
 * A dialogue with gdb about one process. gdb never depends on us to leave the process in order: it
 * is out of reach of the terminal, writes to a file, and at the end of its input finishes the call
 * that it is making and detaches. Killed in mid-call it would crash the process, so we never do
 * that.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"

#include <sys/types.h>

struct debugger {
    pid_t process;
    pid_t gdb;       /* 0 once it has ended */
    int commands[2]; /* a pipe; holding both ends spares us SIGPIPE */
    int answers;
    off_t answered_length;
    char *answer; /* to the last command */
    bool is_overdue;
    bool is_calling;
    struct error *error; /* where every failure is told */
};

/* Does not attach yet. Needs closing even if it fails. */
bool debugger_open(struct debugger *debugger, pid_t process, struct error *error);
void debugger_close(struct debugger *debugger);

/* Stops every thread, until the detach or the close. */
bool debugger_attach(struct debugger *debugger);
bool debugger_detach(struct debugger *debugger);

/* A command that does not run the process. */
bool debugger_ask(struct debugger *debugger, const char *format, ...) PRINTF_LIKE(2, 3);

/* Evaluates an expression with one call, on the selected thread, while the others run. */
bool debugger_call(struct debugger *debugger, const char *expression);
