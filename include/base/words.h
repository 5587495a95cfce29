/* Words and numbers in a line of text, where spaces and tabs separate them. */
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

/* Of a hex digit in either case; UINT8_MAX for any other byte. */
static inline unsigned digit_value(char byte)
{
    if (is_decimal_digit(byte))
        return (unsigned)(byte - '0');
    unsigned letter = (unsigned)((byte | ('a' - 'A')) - 'a');
    return letter < 6 ? letter + 10 : UINT8_MAX;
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

/* Takes the decimal digits at the start off the text. There may be none. */
static inline struct span take_digits(struct span *text)
{
    struct span digits = { text->start, 0 };
    while (digits.length < text->length && is_decimal_digit(text->start[digits.length]))
        digits.length++;
    *text = span_skip(*text, digits.length);
    return digits;
}

/* Likewise those at the end. */
static inline struct span take_last_digits(struct span *text)
{
    struct span whole = *text;
    while (text->length > 0 && is_decimal_digit(text->start[text->length - 1]))
        text->length--;
    return span_skip(whole, text->length);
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

/* Likewise, without a sign, in base 10 or 16. */
static inline bool word_to_unsigned(struct span word, unsigned base, uint64_t *number)
{
    uint64_t value = 0;
    for (size_t i = 0; i < word.length; i++) {
        unsigned digit = digit_value(word.start[i]);
        if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    *number = value;
    return word.length > 0;
}

/* Splits the text at the first mark, which goes into neither part. Without one, nothing is set. */
static inline bool split_at_mark(struct span text, const char *mark, struct span *before,
                                 struct span *after)
{
    const char *found = text.length ? memmem(text.start, text.length, mark, strlen(mark)) : NULL;
    if (!found)
        return false;
    *before = span_between(text.start, found);
    *after = span_between(found + strlen(mark), span_end(text));
    return true;
}
