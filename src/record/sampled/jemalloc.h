/* Putting the installed jemalloc, with its profiler on, in place of a program's allocator. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* False, with what to do, if it is missing, cannot profile, or would get the program killed. */
bool jemalloc_check(struct error *error);

/* For the program's environment, with what the user has there. The dumps' paths start as given. */
string_list jemalloc_settings(const char *prefix);

/* A dump of no blocks, as by the writer of this one. The caller frees it. */
char *jemalloc_empty_dump(const char *dump);

/* Of a dump's text: the live bytes that its samples stand for. */
int64_t jemalloc_live_bytes(const char *dump);
