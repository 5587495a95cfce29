/*
 * Starting other programs, from any thread: always from a list of arguments and never through a
 * shell. None of them inherits the signals that we block or ignore for our own sake.
 */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "base/text.h"

#include <signal.h>
#include <sys/types.h>

/*
 * The user's command, with our terminal, our process group and the signal mask we started with.
 * Each setting is "NAME=VALUE", and takes the place of a variable that we inherited.
 */
bool spawn_command(const string_list *arguments, const string_list *settings, const sigset_t *mask,
                   pid_t *pid, struct error *error);

/* Lends the terminal, as to an editor, and waits. Ctrl-C is its alone, and Ctrl-Z stops both. */
bool run_in_foreground(const string_list *arguments, int keyboard, struct error *error);

/* Descriptors for a tool's standard streams; -1 is /dev/null. */
struct tool_streams {
    int input;
    int output;
    int messages;
};

/*
 * A tool works for us, out of reach of Ctrl-C: it ends when its streams do. It does not inherit
 * DEBUGINFOD_URLS.
 */
bool spawn_tool(const string_list *arguments, struct tool_streams streams, pid_t *pid,
                struct error *error);

/* The same with a setting, or NULL, and with a new pipe for its output, which the caller closes. */
bool spawn_piped_tool(const string_list *arguments, const char *setting,
                      struct tool_streams *streams, pid_t *pid, struct error *error);

/*
 * Runs a tool on an input to its end. What it printed goes to `answer`, unless that is NULL; the
 * caller frees it. Returns the exit status, or -1 with an error if the tool could not start.
 */
int run_tool(const string_list *arguments, struct span input, char **answer,
             const struct progress *progress, struct error *error);

/* A file without a name, for a tool's stream: unlike a pipe it cannot fill up. -1 with an error. */
int memory_file(struct span content, struct error *error);

/* As a shell reports it: 128 and the signal's number for a process that one ended. */
int exit_status_of(int wait_status);

/* The exit status. Cancelling kills the tool, with all that it has started. */
int wait_for_tool(pid_t pid, const struct progress *progress);
void kill_tool(pid_t pid);
