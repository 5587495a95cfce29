/* A trace's way from the program: a FIFO, the drain, the interpreter and the store. */
#pragma once

#include "drain.h"
#include "heaptrack_tools.h"
#include "store.h"

struct trace_pipe {
    char *directory;
    char *fifo;
    int holder;        /* a writing end, so that the drain waits for the program to open its own */
    pid_t interpreter; /* 0 until it runs, and the drain with it */
    struct module_notes modules; /* its owner starts it with the store */
    struct drain drain;
    struct store store; /* its owner starts and finishes it */
};

/* `owner` is the user whose process will write. The pipe must be closed even after a failure. */
bool trace_pipe_open(struct trace_pipe *pipe, const struct heaptrack_tools *tools, uid_t owner,
                     struct error *error);

/* Removes the FIFO. From now on, the text ends once the program's end is closed. */
void trace_pipe_let_go(struct trace_pipe *pipe);

/* Returns only when the program can write no more. */
void trace_pipe_close(struct trace_pipe *pipe);
