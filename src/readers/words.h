/* Words and numbers in a line of text, for the formats that separate them by spaces and tabs. */
#pragma once

#include "base/text.h"

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_decimal_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline const char *span_end(struct span span)
{
    return span.start + span.length;
}

/* Takes the first word off the text. It is empty when none is left. */
static inline struct span take_first_word(struct span *text)
{
    const char *start = text->start;
    const char *limit = span_end(*text);
    while (start < limit && is_blank(*start))
        start++;
    const char *end = start;
    while (end < limit && !is_blank(*end))
        end++;
    *text = (struct span){ end, (size_t)(limit - end) };
    return (struct span){ start, (size_t)(end - start) };
}

/* Likewise the last word. The blanks before it stay in the text. */
static inline struct span take_last_word(struct span *text)
{
    const char *end = span_end(*text);
    while (end > text->start && is_blank(end[-1]))
        end--;
    const char *start = end;
    while (start > text->start && !is_blank(start[-1]))
        start--;
    text->length = (size_t)(start - text->start);
    return (struct span){ start, (size_t)(end - start) };
}

/* False unless the word is all digits, and fits. */
static inline bool word_to_number(struct span word, int64_t *number)
{
    int64_t value = 0;
    for (size_t i = 0; i < word.length; i++)
        if (!is_decimal_digit(word.start[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, word.start[i] - '0', &value))
            return false;
    *number = value;
    return word.length > 0;
}

/* Removes the suffix, if the text has it. */
static inline bool take_suffix(struct span *text, const char *suffix)
{
    bool has_suffix = span_ends_with(*text, suffix);
    if (has_suffix)
        text->length -= span_of(suffix).length;
    return has_suffix;
}
