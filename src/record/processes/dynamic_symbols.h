/* What a program or a library imports and exports. */
#pragma once

#include <stdbool.h>

/* Whether it has any of the names, which end with NULL. False for a file that cannot be read. */
bool dynamic_symbols_include(const char *path, const char *const *names);
