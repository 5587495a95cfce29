/* The CLR Profiler's filters: which functions are interesting, and whom to show beside them. */
#pragma once

#include <stdbool.h>

/* A zeroed filter passes everything. */
struct interest {
    char *functions; /* a name list, or NULL */
    bool hides_callers;
    bool hides_callees;
    bool matches_case;
};

/*
 * A name list has prefixes with `;` between them; `~` or `!` makes one an exclusion. The last that
 * matches decides. If none does, the name passes only when the first is an exclusion:
 * `System.;~System.IO` passes System.String, but neither System.IO.File nor App.Main.
 */
bool name_list_passes(const char *list, const char *name, bool matches_case);
bool name_list_is_empty(const char *list);
