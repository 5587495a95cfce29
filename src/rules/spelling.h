/*
 * One C++ function has three spellings, and a rule need not use the trace's:
 *
 *     symbol        _ZN2db4makeIlEEvT_
 *     demangled     void db::make<long>(long)
 *     short         make<long int>               as the debug information has it
 */
#pragma once

#include "base/text.h"

/* A demangled name without scope, return type and parameters. A short name stays as it is. */
struct span spelling_unqualified(const char *name);

/* What comes before template arguments and ABI tags: `make` in `make<long>`. */
struct span spelling_identifier(struct span unqualified);

/* Whether two unqualified names are the same function's, however they spell their types. */
bool spellings_agree(struct span left, struct span right);

/*
 * Whether a pattern matches the symbol of a demangled name, whatever its template arguments and
 * parameters are mangled to. So `_ZN2db4make*` matches the above, but `_ZN2db4makeIl*` does not.
 */
bool spelling_matches_symbol(const char *pattern, const char *name);

/* In a text, a stretch that is not known. Only `*` matches it. */
#define UNKNOWN_STRETCH "\x01"

/* In a text, a digit that is not known. Any digit matches it. */
#define UNKNOWN_DIGIT "\x02"

/* Of the whole text. Only `*` and `?` are special: fnmatch would take `[vdso]` for one letter. */
bool wildcard_matches(const char *pattern, const char *text);
