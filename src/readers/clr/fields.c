/* The numbers and names in a line of the log. */
#include "../words.h"
#include "clr.h"

#include <ctype.h>
#include <string.h>

enum {
    ESCAPE_DIGITS = 4,
    FIRST_HIGH_SURROGATE = 0xd800,
    FIRST_LOW_SURROGATE = 0xdc00,
    END_OF_SURROGATES = 0xe000,
};

static bool has_hex_prefix(struct span text)
{
    return span_starts_with(text, "0x") || span_starts_with(text, "0X");
}

char clr_open_record(struct span line, struct clr_fields *fields)
{
    line = span_trim(line);
    *fields = (struct clr_fields){ .text = span_skip(line, 1) };
    if (line.length == 0)
        return 0;
    return (char)tolower((unsigned char)line.start[0]);
}

uint64_t clr_take_number(struct clr_fields *fields)
{
    struct span word = take_first_word(&fields->text);
    if (word.length == 0)
        return CLR_ABSENT;

    bool is_negative = span_take_prefix(&word, "-");
    uint64_t value;
    bool is_good = has_hex_prefix(word) ? word_to_unsigned(span_skip(word, 2), 16, &value)
                                        : word_to_unsigned(word, 10, &value);
    fields->has_bad_number |= !is_good;
    if (!is_good)
        return CLR_ABSENT;
    return is_negative ? -value : value;
}

static struct span take_bytes(struct clr_fields *fields, size_t count)
{
    struct span taken = { fields->text.start, MIN(count, fields->text.length) };
    fields->text = span_skip(fields->text, taken.length);
    return span_trim(taken);
}

struct span clr_take_function_name(struct clr_fields *fields)
{
    struct span text = fields->text = span_trim(fields->text);
    size_t length = 0;
    for (size_t depth = 0; length < text.length; length++) {
        char byte = text.start[length];
        if (byte == '\\')
            length++;
        else if (byte == '<')
            depth++;
        else if (byte == '>' && depth > 0)
            depth--;
        else if (is_blank(byte) && depth == 0)
            break;
    }
    return take_bytes(fields, length);
}

struct span clr_take_signature(struct clr_fields *fields)
{
    struct span text = fields->text;
    size_t length = 0;
    while (length < text.length && text.start[length] != ')')
        length += text.start[length] == '\\' ? 2 : 1;
    return take_bytes(fields, length + 1);
}

struct span clr_take_module_path(struct clr_fields *fields)
{
    struct span text = fields->text;
    for (size_t length = text.length; length-- > 0;)
        if (is_blank(text.start[length]) && has_hex_prefix(span_skip(text, length + 1)))
            return take_bytes(fields, length);
    return take_bytes(fields, text.length);
}

/* The writer does not pad an escape, so a capital letter may follow a short one. */
static bool is_escape_digit(char byte)
{
    return is_decimal_digit(byte) || (byte >= 'a' && byte <= 'f');
}

/* Takes a `\u` escape off the front of the text, if there is one. */
static bool take_unit(struct span *text, uint32_t *unit)
{
    if (!span_starts_with(*text, "\\u"))
        return false;

    struct span digits = span_skip(*text, 2);
    size_t count = 0;
    *unit = 0;
    while (count < MIN(digits.length, ESCAPE_DIGITS) && is_escape_digit(digits.start[count]))
        *unit = *unit << 4 | digit_value(digits.start[count++]);
    if (count > 0)
        *text = span_skip(digits, count);
    return count > 0;
}

/* The character that begins with a UTF-16 unit, whose other half may follow in the text. */
static uint32_t complete_character(uint32_t unit, struct span *text)
{
    if (unit < FIRST_HIGH_SURROGATE || unit >= END_OF_SURROGATES)
        return unit == 0 ? REPLACEMENT_CHARACTER : unit;

    struct span rest = *text;
    uint32_t low;
    if (unit >= FIRST_LOW_SURROGATE || !take_unit(&rest, &low) || low < FIRST_LOW_SURROGATE ||
        low >= END_OF_SURROGATES)
        return REPLACEMENT_CHARACTER;
    *text = rest;
    return 0x10000 + ((unit - FIRST_HIGH_SURROGATE) << 10) + (low - FIRST_LOW_SURROGATE);
}

char *clr_unescape(struct span text)
{
    /* No character is longer than its escape; the spare room is for text_encode_character. */
    char *plain = NEW_ARRAY(char, text.length + 5);
    for (char *next = plain; text.length > 0;) {
        uint32_t unit;
        if (take_unit(&text, &unit)) {
            text_encode_character(complete_character(unit, &text), next);
            next += strlen(next);
        } else {
            size_t escape = text.start[0] == '\\' && text.length > 1;
            *next++ = text.start[escape];
            text = span_skip(text, escape + 1);
        }
    }
    return plain;
}
