/* The functions of one compilation unit, and what was inlined into them. */
#pragma once

#include "../../range_index.h"
#include "base/progress.h"

#include <elfutils/libdw.h>

typedef uint32_t scope_id;

struct scope {
    Dwarf_Die entry;
    scope_id host; /* what it was inlined into, which has a lower id; NO_ID for a real function */

    bool is_described; /* the rest is filled in at its first use */
    uint32_t call_line;
    const char *call_file;
    const char *symbol;
};

struct scopes {
    ARRAY(struct scope) list;
    range_index ranges; /* so a search finds the innermost scope */

    /* The lines of discarded functions stay in the table, from address 0 up to here. */
    uint64_t discarded_end;
};

/* Adds the code of a unit or a scope, without what the linker discarded. False if damaged. */
bool index_entry_ranges(range_index *index, Dwarf_Die *entry, uint32_t id);

/* False, with no scopes, if the unit is damaged or the work is cancelled. */
bool scopes_read(struct scopes *scopes, Dwarf_Die *unit, const struct progress *progress);
void scopes_free(struct scopes *scopes);
