/* Telling the user's own code from allocators and the C, C++ and Rust standard libraries. */
#pragma once

#include "model/trace.h"

/* Whether it is a library of the system, of a language or of an allocator. */
bool module_is_runtime(const char *path);

/* Goes by the function's name and module, and by the source file of this frame of it. */
bool function_is_runtime(const struct trace *trace, const struct frame *frame);

/* Whether a name says no more than "allocate": malloc, and wrappers such as zmalloc. */
bool name_says_allocate(const char *name);

/* Whether it is a function of malloc's family, or of jemalloc or tcmalloc behind one. */
bool name_enters_allocator(const char *name);

/* Whether the runtime spends a metric on its caller's behalf. Its time is a cost of its own. */
bool metric_is_of_memory(const struct metric *metric);
