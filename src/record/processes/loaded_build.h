/* Which build of a module a process has loaded, whatever its path leads to by now. */
#pragma once

#include "base/array.h"
#include "model/mapping.h"

#include <sys/types.h>
#include <time.h>

struct loaded_module {
    char *path; /* as the process spells it, so perhaps relative or in another root */
    uint64_t bias;
    ARRAY(struct segment) segments; /* at least one */
};

/*
 * The build id in hex, which the caller frees. It comes from the process's memory or, once the
 * module is gone, from a file that has not changed since `unchanged_since`. NULL if in doubt.
 */
char *loaded_build_id(pid_t process, const struct loaded_module *module,
                      struct timespec unchanged_since);

/*
 * Whether its path, opened from our process, leads to other code or, if the id is NULL, to a file
 * that has changed and is not the loaded one.
 */
bool path_may_have_another_build(pid_t process, const struct loaded_module *module,
                                 const char *loaded_id, struct timespec unchanged_since);
