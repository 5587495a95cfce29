/* Beyond plain words, what profilers put at the end of a frame: `:LINE` and `(MODULE)`. */
#pragma once

#include "base/words.h"

/* Takes a separator and the digits after it off the end. A number too large for a line is 0. */
static inline bool take_last_number(struct span *text, const char *separator, uint32_t *number)
{
    struct span rest = *text;
    struct span digits = take_last_digits(&rest);
    if (digits.length == 0 || !span_take_suffix(&rest, separator))
        return false;

    int64_t value;
    *number = word_to_number(digits, &value) && value <= UINT32_MAX ? (uint32_t)value : 0;
    *text = rest;
    return true;
}

/* Takes a last group in parentheses, which may nest, off the text if it stands apart. */
static inline bool take_last_group(struct span *text, struct span *group)
{
    if (!span_ends_with(*text, ")"))
        return false;

    size_t depth = 0;
    for (size_t i = text->length; i-- > 0;) {
        depth += text->start[i] == ')';
        if (text->start[i] != '(' || --depth > 0)
            continue;
        if (i > 0 && !is_blank(text->start[i - 1]))
            return false;
        *group = span_between(text->start + i + 1, span_end(*text) - 1);
        *text = span_trim((struct span){ text->start, i });
        return true;
    }
    return false;
}
