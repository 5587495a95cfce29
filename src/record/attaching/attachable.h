/* What /proc tells of a process before it is touched. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Fails with the cause if heaptrack could not record the process into the FIFO. */
bool attachable_check(pid_t pid, const char *fifo, struct error *error);

/* What a recording of it will miss because of its allocator, or NULL. */
const char *attachable_warning(pid_t pid);

/* Whether the name of one of its libraries starts so. */
bool attachable_has_library(pid_t pid, const char *name);

/* The text of /proc/PID/NAME, empty if it cannot be read. The caller frees it. */
char *proc_file_read(pid_t pid, const char *name);
