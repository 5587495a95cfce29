/* Finding a program as a shell does. */
#pragma once

#include "base/array.h"

/* A regular file that we may execute. Links are followed. */
bool path_is_program(const char *path);

/* Every program of that name on the PATH, in its order. */
string_list programs_on_path(const char *name);
