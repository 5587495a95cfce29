/* What a directory holds. */
#pragma once

#include "base/array.h"

bool folder_has(const char *folder, const char *name);

/* The names that match a shell pattern, sorted. */
string_list folder_list(const char *folder, const char *pattern);
