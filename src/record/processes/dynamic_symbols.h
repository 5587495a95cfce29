/* What a program or a library imports and exports. */
#pragma once

#include <stdbool.h>

enum symbol_scope {
    IMPORTS,
    ALL_SYMBOLS,
};

/* Whether a name starts with one of these, which end with NULL. False if it cannot be read. */
bool dynamic_symbols_include(const char *path, const char *const *starts, enum symbol_scope scope);
