#include "folded.h"

enum {
    LARGEST_EXPONENT = 400, /* past that of any double */
};

bool folded_is_comment(struct span line)
{
    struct span word = take_first_word(&line);
    return word.length == 0 || span_equals(word, "#");
}

/* 1.5e+06, as awk prints a large sum, has the whole 1, the decimals 5 and the exponent 6. */
struct numeral {
    struct span whole;
    struct span decimals;
    int64_t exponent;
};

static bool parse_exponent(struct span text, int64_t *exponent)
{
    bool is_negative = span_take_prefix(&text, "-");
    if (!is_negative)
        span_take_prefix(&text, "+");
    if (!word_to_number(text, exponent) || *exponent > LARGEST_EXPONENT)
        return false;
    *exponent *= is_negative ? -1 : 1;
    return true;
}

static bool parse_numeral(struct span word, struct numeral *numeral)
{
    *numeral = (struct numeral){ .whole = take_digits(&word) };
    bool has_point = span_take_prefix(&word, ".");
    numeral->decimals = take_digits(&word);
    if (numeral->whole.length == 0 || (has_point && numeral->decimals.length == 0))
        return false;
    bool has_exponent = span_take_prefix(&word, "e") || span_take_prefix(&word, "E");
    return has_exponent ? parse_exponent(word, &numeral->exponent) : word.length == 0;
}

/* Place 0 is the first that is written. There are zeros on both sides. */
static int digit_at(const struct numeral *numeral, int64_t place)
{
    if (place < 0)
        return 0;
    if ((size_t)place < numeral->whole.length)
        return numeral->whole.start[place] - '0';
    size_t decimal = (size_t)place - numeral->whole.length;
    return decimal < numeral->decimals.length ? numeral->decimals.start[decimal] - '0' : 0;
}

/* The digits in [first, end) as a number, or INT64_MAX if they are too many. */
static int64_t number_at(const struct numeral *numeral, int64_t first, int64_t end)
{
    int64_t number = 0;
    for (int64_t place = first; place < end; place++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, digit_at(numeral, place), &number))
            return INT64_MAX;
    return number;
}

/* Profilers write no minus sign, but our export of a signed metric does. */
static bool parse_count(struct span word, struct folded_count *count)
{
    int sign = span_take_prefix(&word, "-") ? -1 : 1;
    struct numeral numeral;
    if (!parse_numeral(word, &numeral))
        return false;

    int64_t point = (int64_t)numeral.whole.length + numeral.exponent;
    int64_t end = point + FOLDED_DECIMALS;
    count->whole = sign * number_at(&numeral, 0, point);
    count->billionths = sign * (number_at(&numeral, point, end) + (digit_at(&numeral, end) >= 5));
    return true;
}

bool folded_take_count(struct span *text, struct folded_count *count)
{
    struct span rest = *text;
    if (!parse_count(take_last_word(&rest), count) || rest.length == 0)
        return false;
    rest.length--;
    *text = rest;
    return true;
}

bool folded_joins_frames(struct span stack)
{
    for (size_t i = 1; i + 1 < stack.length; i++)
        if (stack.start[i] == ';' && !is_blank(stack.start[i + 1]))
            return true;
    return false;
}

bool folded_take_stack(struct span *line)
{
    struct folded_count count;
    bool has_count = folded_take_count(line, &count);
    if (has_count)
        folded_take_count(line, &count);
    *line = span_trim(*line);
    return has_count;
}
