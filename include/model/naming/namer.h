/* What finds names for a trace's addresses. It is handed in, so that its users know no ELF. */
#pragma once

#include "model/trace.h"

/* Where programs and debug files are looked for, besides the usual places. */
struct symbol_places {
    string_list folders;
    char *sysroot; /* NULL for this machine's own files */
};

/* It keeps what it has looked up, so use one for all snapshots, and on one thread at a time. */
struct namer {
    /* The new trace borrows from the old, which must outlive it. NULL if cancelled. */
    struct trace *(*name)(struct namer *namer, const struct trace *trace,
                          const struct symbol_places *places, struct progress *progress,
                          struct error *error);
};

/* Whether the location has a mapping but no name. */
bool location_is_unnamed(const struct trace *trace, const struct location *location);

/*
 * By mapping, whether a namer would open its files; the caller frees it. That takes an address
 * without a name, or no lines at all and a reason to expect some, such as the user's places.
 */
bool *mappings_to_name(const struct trace *trace, const struct symbol_places *places);
