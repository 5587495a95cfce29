/*
 * Valgrind's frame lines with `;` between them: `fun:malloc;...;obj:*libglib*;src:main.c:12`.
 * They match a stack from its innermost frame outwards, and need not reach its other end.
 */
#pragma once

#include "base/error.h"
#include "model/site_table.h"

/* Such a line may stand among the frames. It restricts only a trace that has those kinds. */
#define LEAK_KINDS "match-leak-kinds"

bool stack_pattern_check(struct span text, struct error *error);

/* How a pattern tells the leaks that it means from all others. */
enum stack_distinction {
    BY_CALLERS,
    BY_LEAK_KIND, /* and perhaps by allocator; only where the trace lacks the kinds */
    BY_ALLOCATOR,
    BY_NOTHING,
};

enum stack_distinction stack_pattern_distinction(struct span text, bool knows_leak_kinds);

/* Appends the sites that a checked pattern matches. */
void stack_pattern_match(struct span text, const struct site_table *table, id_list *sites);
