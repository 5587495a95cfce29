/* Valgrind's patterns, which match a text as a whole. */
#pragma once

#include <stdbool.h>

/* In a text, a stretch that is not known. Only `*` matches it. */
#define UNKNOWN_STRETCH "\x01"

/* In a text, a digit that is not known. Any digit matches it. */
#define UNKNOWN_DIGIT "\x02"

/* Only `*` and `?` are special: fnmatch would take `[vdso]` for one letter. */
bool wildcard_matches(const char *pattern, const char *text);
