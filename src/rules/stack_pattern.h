/*
 * Valgrind's frame lines with `;` between them: `fun:malloc;...;obj:*libglib*;src:main.c:12`.
 * They match a stack from its innermost frame outwards, and need not reach its other end.
 */
#pragma once

#include "base/error.h"
#include "model/trace.h"

bool stack_pattern_check(struct span text, struct error *error);

/* Whether one frame line has wildcards in a mangled name, which no demangled name can match. */
bool stack_element_is_hopeless(struct span line);

/* Appends the sites that a checked pattern matches. */
void stack_pattern_match(struct span text, const struct trace *trace, id_list *sites);
