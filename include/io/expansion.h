/* Tells a trace from a small file that unpacks without end, a block of decoded bytes at a time. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct expansion_guard {
    uint64_t packed_seen;
    uint64_t excess; /* decoded bytes beyond what their packed ones may give */
    uint64_t blanks; /* in the latest blocks, if those held nothing else */
};

/* `packed` is how many bytes of the file have been used up in all. False past a limit. */
bool expansion_admit(struct expansion_guard *guard, struct span block, uint64_t packed,
                     struct error *error);

/* For a format that can tell that its repeats are real: those up to here no longer count. */
void expansion_excuse(struct expansion_guard *guard);
