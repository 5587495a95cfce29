/* What /proc tells of a process before it is touched. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Fails with the cause if heaptrack could not record the process into the FIFO. */
bool attachable_check(pid_t pid, const char *fifo, struct error *error);

/* Whether the name of one of its libraries starts so. */
bool attachable_has_library(pid_t pid, const char *name);
