/* A library such as jemalloc has an operator new of its own, which heaptrack does not see. */
#pragma once

#include "base/array.h"

/* A zeroed one knows of no module. */
struct bypass {
    string_list modules; /* their paths */
    size_t examined;
    const char *allocator; /* the name of such a library among them, or NULL */
};

void bypass_add_module(struct bypass *bypass, const char *path);

/* The name of a module that allocates past heaptrack; NULL if none that is new does. */
const char *bypass_find_caller(struct bypass *bypass);
