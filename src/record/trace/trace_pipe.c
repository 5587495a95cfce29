#include "trace_pipe.h"

#include "io/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

    pipe->holder = open(pipe->fifo, O_RDWR | O_CLOEXEC);
    if (pipe->holder < 0 || owner == geteuid())
        return pipe->holder >= 0;
    return fchown(pipe->holder, owner, (gid_t)-1) == 0 &&
           chmod(pattern, S_IRWXU | S_IXGRP | S_IXOTH) == 0;
}

/*
 * Should this process be killed, the FIFO must still have a reader. The guard waits for the end of
 * a pipe that we never close, and then reads the FIFO, its third stream, to nowhere.
 */
static bool start_guard(const char *fifo, struct error *error)
{
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return error_set(error, "cannot make a pipe: %s", strerror(errno));

    string_list arguments = { 0 };
    string_list_add(&arguments, "/bin/sh");
    string_list_add(&arguments, "-c");
    string_list_add(&arguments, "read nothing; exec cat <&2");
    struct tool_streams streams = { lifeline[0], -1, open(fifo, O_RDONLY | O_CLOEXEC) };
    pid_t guard;
    bool is_started = spawn_tool(&arguments, streams, &guard, error);
    string_list_free(&arguments);
    close(streams.input);
    close(streams.messages);
    return is_started;
}

bool trace_pipe_open(struct trace_pipe *pipe, const struct heaptrack_tools *tools, uid_t owner,
                     struct error *error)
{
    *pipe = (struct trace_pipe){ .holder = -1 };
    module_notes_init(&pipe->modules);
    int raw[2], text[2];
    if (!make_fifo(pipe, owner) || pipe2(raw, O_CLOEXEC) != 0 || pipe2(text, O_CLOEXEC) != 0)
        return error_set(error, "cannot make a FIFO in %s: %s", P_tmpdir, strerror(errno));
    if (!start_guard(pipe->fifo, error) ||
        !heaptrack_start_interpreter(tools, raw[0], text[1], &pipe->interpreter, error))
        return false;

    close(raw[0]);
    close(text[1]);
    pipe->store.text = text[0];
    pipe->store.modules = &pipe->modules;
    drain_start(&pipe->drain, open(pipe->fifo, O_RDONLY | O_CLOEXEC), raw[1], &pipe->modules);
    return true;
}

void trace_pipe_let_go(struct trace_pipe *pipe)
{
    if (pipe->directory) {
        unlink(pipe->fifo);
        rmdir(pipe->directory);
    }
    string_replace(&pipe->directory, NULL);
    if (pipe->holder >= 0)
        close(pipe->holder);
    pipe->holder = -1;
}

void trace_pipe_close(struct trace_pipe *pipe)
{
    trace_pipe_let_go(pipe);
    if (pipe->interpreter > 0)
        drain_join(&pipe->drain);
    module_notes_free(&pipe->modules);
    free(pipe->fifo);
}
