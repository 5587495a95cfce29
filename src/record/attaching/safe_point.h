/*
 * Where a stopped thread may call into the allocator, the loader and heaptrack: it must hold none
 * of their locks. Other threads may, as they run during the call.
 */
#pragma once

#include "debugger.h"

/* Attaches and selects such a thread, letting the process run on and trying again if need be. */
bool safe_point_reach(struct debugger *debugger);

/* The gdb command that resumes the waits which a stop has broken off. The caller frees it. */
char *safe_point_restart_command(void);
