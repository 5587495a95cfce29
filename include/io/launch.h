/* Starting other programs, always from a list of arguments and never through a shell. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <signal.h>
#include <sys/types.h>

/* The user's command, with our terminal, our process group and the signal mask we started with. */
bool spawn_command(const string_list *arguments, const string_list *environment,
                   const sigset_t *mask, pid_t *pid, struct error *error);

/* Descriptors for a tool's standard streams; -1 is /dev/null. */
struct tool_streams {
    int input;
    int output;
    int messages;
};

/* A tool that works for us, out of reach of Ctrl-C: it ends when its streams do. */
bool spawn_tool(const string_list *arguments, struct tool_streams streams, pid_t *pid,
                struct error *error);

/* The same, with one variable set as "NAME=VALUE" in place of any that we inherited. */
bool spawn_tool_with(const char *setting, const string_list *arguments, struct tool_streams streams,
                     pid_t *pid, struct error *error);

/* As a shell reports it: 128 and the signal's number for a process that one ended. */
int exit_status_of(int wait_status);
int wait_for_exit(pid_t pid);
