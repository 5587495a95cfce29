/*
 * The parts of the installed heaptrack. We run them ourselves rather than through its script, which
 * hides the program's process id and start, may lose the trace on Ctrl-C, holds output back, and
 * opens a GUI afterwards.
 */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <sys/types.h>

struct heaptrack_tools {
    char *libraries; /* directories */
    char *programs;
};

bool heaptrack_locate(struct heaptrack_tools *tools, struct error *error);

/* Starts the program that turns raw records from `input` into a trace on `output`. */
bool heaptrack_start_interpreter(const struct heaptrack_tools *tools, int input, int output,
                                 pid_t *pid, struct error *error);

/* The variables that make a program write raw records to the FIFO. */
string_list heaptrack_settings(const struct heaptrack_tools *tools, const char *fifo);

/* The same for a running process, by way of gdb. The FIFO must be drained meanwhile. */
bool heaptrack_inject(const struct heaptrack_tools *tools, const char *fifo, pid_t pid,
                      struct error *error);

/* The end of that. False if the process may still write to the FIFO, and so will not close it. */
bool heaptrack_withdraw(pid_t pid);
