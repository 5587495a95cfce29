/* Noticing that a process has closed a file, as one does that closes all its descriptors. */
#pragma once

#include "model/ids.h"

#include <stdbool.h>
#include <sys/types.h>

struct descriptor_watch {
    long number;           /* that it last had */
    instant missing_since; /* 0 while it is open */
};

/* Whether the process has run on without the file for longer than an exit takes. */
bool descriptor_watch_sees_loss(struct descriptor_watch *watch, pid_t pid, const char *path);
