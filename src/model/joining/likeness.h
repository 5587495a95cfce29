/* Whether two recordings are of the same program, as far as their names tell. */
#pragma once

#include "module_match.h"

/* Adds a warning to a diff whose base and subject, with these functions, plainly are not. */
void likeness_check(struct trace *trace, struct function_range base, struct function_range subject);
