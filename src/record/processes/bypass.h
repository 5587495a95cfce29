/* Ways of allocating that heaptrack does not see, told from the modules that a program has loaded.
 */
#pragma once

#include "base/array.h"

/* A zeroed one knows of no module. */
struct bypass {
    string_list modules; /* their paths in the loader's order, which starts with the program */
    size_t examined;
    const char *allocator; /* the name of a library such as jemalloc among them, or NULL */
    bool has_cxx_runtime;
    bool replaces_new;     /* that library comes before the runtime */
    const char *heaptrack; /* the path of its library, until the program is checked against it */
};

void bypass_add_module(struct bypass *bypass, const char *path);

/* What is not recorded, as a clause; NULL if the new modules add nothing. The caller frees it. */
char *bypass_describe(struct bypass *bypass);
