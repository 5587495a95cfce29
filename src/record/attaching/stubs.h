/*
 * In a program that is not position-independent and takes malloc's address, as Debian's python3
 * does, that address is a stub of its own. heaptrack points the stub at its hook. The hook calls
 * the address, and so does the loader when the hook first uses a thread's variables, until the
 * stack overflows. So these two are given the functions behind the stubs.
 */
#pragma once

#include "debugger.h"

/* Call it when heaptrack's library has been loaded and has not started. */
bool stubs_bypass(struct debugger *debugger, const char *library);
