/* A program's workers: its descendants that still run the same program. */
#pragma once

#include "process.h"

/*
 * Parents come before their children. If there are any it takes a moment, to leave out a child that
 * is only on its way from fork to exec. The caller frees the list.
 */
pid_list family_workers(pid_t master);
