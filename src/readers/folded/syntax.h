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

/* How many lines at the start, comments aside, are a title such as `Profile from build 1234`. */
size_t folded_title_length(struct span start);

bool folded_recognises(struct span start);
