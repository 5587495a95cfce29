/* The CLR Profiler's filters: which functions and objects are interesting, and whom to show too. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stdint.h>

/* A zeroed filter passes everything. Each list may be NULL. */
struct interest {
    char *functions; /* these three are name lists */
    char *types;
    char *signatures;
    char *addresses;
    bool needs_finalizer;
    bool hides_callers; /* of an object: its holders */
    bool hides_callees; /* of an object: what it holds */
    bool matches_case;
};

struct interest interest_copy(const struct interest *interest);
void interest_free(struct interest *interest);
bool interests_are_equal(const struct interest *left, const struct interest *right);

/* Whether it can reject a call stack, and whether it can reject an object. */
bool interest_sifts_stacks(const struct interest *interest);
bool interest_sifts_objects(const struct interest *interest);

bool interest_passes_type(const struct interest *interest, const char *name, bool is_finalizable);

/* An empty signature passes any list. */
bool interest_passes_signature(const struct interest *interest, const char *signature);

/*
 * A name list has prefixes with `;` between them; `~` or `!` makes one an exclusion. The last that
 * matches decides. If none does, the name passes only when the first is an exclusion:
 * `System.;~System.IO` passes System.String, but neither System.IO.File nor App.Main.
 */
bool name_list_passes(const char *list, const char *name, bool matches_case);
bool name_list_is_empty(const char *list);

typedef ARRAY(uint64_t) address_list;

/*
 * Appends the entries of a list such as `0x1f40; 01D4.1024; @77`: hexadecimal, or decimal after an
 * `@`. The caller frees the addresses, also on failure.
 */
bool address_list_parse(const char *list, address_list *addresses, struct error *error);
