/* A line of folded stacks: `main;parse;token 31`. */
#pragma once

#include "base/text.h"

enum {
    FOLDED_DECIMALS = 9, /* further ones are rounded */
    BILLION = 1000 * 1000 * 1000,
};

/* Both parts have the count's sign. One too large to hold has a whole of size INT64_MAX. */
struct folded_count {
    int64_t whole;
    int64_t billionths;
};

/* True for a blank line too. */
bool folded_is_comment(struct span line);

/* Takes a last word that is a count off the text, or leaves the text as it is. */
bool folded_take_count(struct span *text, struct folded_count *count);

/* Prose and source code put a space after a semicolon, or end the line there. */
bool folded_joins_frames(struct span stack);

/* Leaves what precedes a line's counts. False if it has none. */
bool folded_take_stack(struct span *line);
