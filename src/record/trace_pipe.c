#include "trace_pipe.h"

#include "io/launch.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 64 * 1024
};

static bool make_fifo(struct trace_pipe *pipe, uid_t owner)
{
    /* Not under TMPDIR, whose name would have to be quoted for gdb. */
    char pattern[] = P_tmpdir "/stackdive-XXXXXX";
    if (!mkdtemp(pattern))
        return false;
    pipe->directory = string_copy(pattern);
    pipe->fifo = string_format("%s/raw", pattern);
    if (mkfifo(pipe->fifo, S_IRUSR | S_IWUSR) != 0)
        return false;

    pipe->keeper = open(pipe->fifo, O_RDWR | O_CLOEXEC);
    if (pipe->keeper < 0 || owner == geteuid())
        return pipe->keeper >= 0;
    return fchown(pipe->keeper, owner, (gid_t)-1) == 0 &&
           chmod(pattern, S_IRWXU | S_IXGRP | S_IXOTH) == 0;
}

bool trace_pipe_open(struct trace_pipe *pipe, const struct heaptrack_tools *tools, uid_t owner,
                     struct error *error)
{
    *pipe = (struct trace_pipe){ .keeper = -1,
                                 .text = -1,
                                 .compressor = memory_require(ZSTD_createCCtx()) };
    int ends[2];
    if (!make_fifo(pipe, owner) || pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "cannot make a FIFO in %s: %s", P_tmpdir, strerror(errno));

    int raw = open(pipe->fifo, O_RDONLY | O_CLOEXEC);
    bool is_started = heaptrack_start_interpreter(tools, raw, ends[1], &pipe->interpreter, error);
    close(raw);
    close(ends[1]);
    pipe->text = ends[0];
    return is_started;
}

static void compress(struct trace_pipe *pipe, const char *text, size_t length,
                     ZSTD_EndDirective directive)
{
    char packed[BUFFER_SIZE];
    ZSTD_inBuffer in = { .src = text, .size = length };
    size_t held_back;
    do {
        ZSTD_outBuffer out = { .dst = packed, .size = sizeof packed };
        held_back = ZSTD_compressStream2(pipe->compressor, &out, &in, directive);
        if (ZSTD_isError(held_back))
            memory_require(NULL);
        if (pipe->failure == 0 &&
            (fwrite(packed, 1, out.pos, pipe->file) != out.pos || fflush(pipe->file) != 0))
            pipe->failure = errno;
    } while (in.pos < in.size || (directive != ZSTD_e_continue && held_back > 0));
}

/* The first line stays heaptrack's own, by which other tools know the format. */
static void store(struct trace_pipe *pipe, struct span text)
{
    struct span first_line, rest;
    if (pipe->mark && span_split(text, '\n', &first_line, &rest)) {
        compress(pipe, first_line.start, first_line.length + 1, ZSTD_e_continue);
        compress(pipe, pipe->mark, strlen(pipe->mark), ZSTD_e_continue);
        pipe->mark = NULL;
        text = rest;
    }
    compress(pipe, text.start, text.length, ZSTD_e_continue);
}

void trace_pipe_pump(struct trace_pipe *pipe)
{
    char text[BUFFER_SIZE];
    ssize_t length = read(pipe->text, text, sizeof text);
    if (length > 0) {
        pipe->text_length += (uint64_t)length;
        store(pipe, (struct span){ text, (size_t)length });
    } else {
        close(pipe->text);
        pipe->text = -1;
    }
}

void trace_pipe_add_note(struct trace_pipe *pipe, const char *kind, const char *text)
{
    if (pipe->text >= 0)
        return;
    char *line = string_format(RECORDING_NOTE "%s %s\n", kind, text);
    compress(pipe, line, strlen(line), ZSTD_e_continue);
    free(line);
}

void trace_pipe_flush(struct trace_pipe *pipe)
{
    compress(pipe, "", 0, ZSTD_e_flush);
}

void trace_pipe_let_go(struct trace_pipe *pipe)
{
    if (pipe->keeper >= 0)
        close(pipe->keeper);
    pipe->keeper = -1;
}

int trace_pipe_close(struct trace_pipe *pipe)
{
    /* A frame left open tells the reader that the trace is cut off. */
    bool is_whole = pipe->text < 0;
    trace_pipe_let_go(pipe);
    if (!is_whole)
        close(pipe->text);
    if (pipe->interpreter > 0) {
        if (!is_whole)
            kill(pipe->interpreter, SIGKILL);
        is_whole &= wait_for_tool(pipe->interpreter, NULL) == 0;
    }

    if (pipe->file) {
        compress(pipe, "", 0, is_whole ? ZSTD_e_end : ZSTD_e_flush);
        if (fclose(pipe->file) != 0 && pipe->failure == 0)
            pipe->failure = errno;
    }
    if (pipe->directory) {
        unlink(pipe->fifo);
        rmdir(pipe->directory);
    }
    ZSTD_freeCCtx(pipe->compressor);
    free(pipe->fifo);
    free(pipe->directory);
    return pipe->failure;
}
