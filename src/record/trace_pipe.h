/* A trace's way: from the program through a FIFO to heaptrack's interpreter, and on to zstd. */
#pragma once

#include "heaptrack_tools.h"

#include <stdio.h>
#include <zstd.h>

struct trace_pipe {
    char *directory;
    char *fifo;
    int keeper; /* a writing end, so that the interpreter waits for the program to open its own */
    pid_t interpreter;
    int text; /* the interpreter's output; -1 after its end */
    uint64_t text_length;
    const char *mark; /* a line to put in after the first; NULL once it is in */

    ZSTD_CCtx *compressor;
    FILE *file;
    int failure; /* the errno of the first write that failed */
};

/* `owner` is the user whose process will write. The pipe must be closed even after a failure. */
bool trace_pipe_open(struct trace_pipe *pipe, const struct heaptrack_tools *tools, uid_t owner,
                     struct error *error);

/* Compresses what `text` has to read into `file`. */
void trace_pipe_pump(struct trace_pipe *pipe);

/* Adds a RECORDING_NOTE, unless the text has not ended: that trace is cut off, perhaps in a line.
 */
void trace_pipe_add_note(struct trace_pipe *pipe, const char *kind, const char *text);

/* Makes everything so far readable. */
void trace_pipe_flush(struct trace_pipe *pipe);

/* From now on, the text ends once the program's end of the FIFO is closed. */
void trace_pipe_let_go(struct trace_pipe *pipe);

/* Returns 0, or why not everything was written. */
int trace_pipe_close(struct trace_pipe *pipe);
