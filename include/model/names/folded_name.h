/* Names in folded stacks, which have no escapes: what the reader and the writer must agree on. */
#pragma once

#include "base/span.h"

/* One word, such as `main`, or a signature, such as `operator new(unsigned long)`. */
bool folded_name_is_function(struct span name);

/* Words such as `Profile from build`. At the top of a file, with a number, they may be a title. */
bool folded_name_is_prose(struct span name);

/* Takes the outermost name off a stack. The semicolon in Rust's `[u8; 16]` does not end it. */
struct span folded_name_take(struct span *stack);

/* Flame graph tools split at any semicolon, so writers put `fill::<[u8: 16]>`. This undoes that. */
void folded_name_restore_arrays(char *name);
