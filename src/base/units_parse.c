/* Amounts as users type them. The arithmetic is in integers, so that 0.7 s is exactly 700 ms. */
#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* digits * 10^exponent */
struct decimal {
    int64_t digits;
    int exponent;
};

struct suffix {
    const char *symbol;
    struct decimal factor;
};

/* Symbols match in any case. */
static const struct suffix time_suffixes[] = {
    { "", { 1, 0 } },
    { "ns", { 1, -9 } },
    { "us", { 1, -6 } },
    { "µs", { 1, -6 } },
    { "ms", { 1, -3 } },
    { "s", { 1, 0 } },
    { "sec", { 1, 0 } },
    { "m", { 6, 1 } },
    { "min", { 6, 1 } },
    { "h", { 36, 2 } },
    { "hr", { 36, 2 } },
    { "d", { 864, 2 } },
    { 0 },
};

static const struct suffix count_suffixes[] = {
    { "", { 1, 0 } },
    { "k", { 1, 3 } },
    { "M", { 1, 6 } },
    { "G", { 1, 9 } },
    { "T", { 1, 12 } },
    { "Ki", { INT64_C(1) << 10, 0 } },
    { "Mi", { INT64_C(1) << 20, 0 } },
    { "Gi", { INT64_C(1) << 30, 0 } },
    { "Ti", { INT64_C(1) << 40, 0 } },
    { 0 },
};

/* Steps over the number. Digits past the eighteenth only count towards the size. */
static bool take_number(struct span *text, struct decimal *number)
{
    bool has_digit = false;
    bool has_point = false;
    *number = (struct decimal){ 0 };
    for (; text->length > 0; *text = span_skip(*text, 1)) {
        char character = text->start[0];
        if (character == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (!isdigit((unsigned char)character))
            break;

        has_digit = true;
        if (number->digits < INT64_MAX / 10) {
            number->digits = number->digits * 10 + (character - '0');
            number->exponent -= has_point;
        } else {
            number->exponent += !has_point;
        }
    }
    return has_digit;
}

static int64_t multiply_rounding_up(struct decimal left, struct decimal right)
{
    int exponent = left.exponent + right.exponent;
    int64_t product;
    for (; __builtin_mul_overflow(left.digits, right.digits, &product); exponent++)
        left.digits /= 10;
    for (; exponent < 0; exponent++)
        product = product / 10 + (product % 10 != 0);
    for (; exponent > 0; exponent--)
        product = product > INT64_MAX / 10 ? INT64_MAX : product * 10;
    return product;
}

/* How many decimal places of a second a stored amount has. */
static int places_of_time(const struct unit *unit)
{
    return 9 - (int)lround(log10(unit_nanoseconds(unit))) + unit->decimals;
}

static const struct suffix *find_suffix(const struct suffix *suffixes, struct span symbol)
{
    for (; suffixes->symbol; suffixes++)
        if (span_equals_in_any_case(symbol, suffixes->symbol))
            return suffixes;
    return NULL;
}

/* Steps over what lies before the next number. */
static struct span take_symbol(struct span *text)
{
    const char *start = text->start;
    while (text->length > 0 && !isdigit((unsigned char)text->start[0]))
        *text = span_skip(*text, 1);
    return span_trim(span_between(start, text->start));
}

/* In `1h 30m`, each part has a symbol, and a smaller one than the part before. */
static bool parse_time(const struct unit *unit, struct span text, int64_t *amount)
{
    int64_t sum = 0;
    double former_size = INFINITY;
    do {
        struct decimal number;
        if (!take_number(&text, &number))
            return false;
        struct span symbol = take_symbol(&text);
        const struct suffix *suffix = find_suffix(time_suffixes, symbol);
        bool is_only_part = isinf(former_size) && text.length == 0;
        if (!suffix || span_equals(symbol, "M") || (symbol.length == 0 && !is_only_part))
            return false;

        double size = (double)suffix->factor.digits * pow(10, suffix->factor.exponent);
        if (size >= former_size)
            return false;
        former_size = size;
        number.exponent += places_of_time(unit);
        if (__builtin_add_overflow(sum, multiply_rounding_up(number, suffix->factor), &sum))
            sum = INT64_MAX;
    } while (text.length > 0);
    *amount = sum;
    return true;
}

static bool parse_quantity(const struct unit *unit, struct span text, int64_t *amount)
{
    struct decimal number;
    if (!take_number(&text, &number))
        return false;

    /* On a clock that counts instructions, whoever types `1m` may mean a minute. */
    text = span_trim(text);
    if (span_equals(text, "m") && !unit_is_bytes(unit) && !text_equals(unit->name, UNIT_COUNT.name))
        return false;
    if (unit_is_bytes(unit) && !span_take_suffix(&text, "B"))
        span_take_suffix(&text, "b");

    const struct suffix *suffix = find_suffix(count_suffixes, text);
    number.exponent += unit->decimals;
    if (suffix)
        *amount = multiply_rounding_up(number, suffix->factor);
    return suffix != NULL;
}

bool parse_amount(const struct unit *unit, struct span text, int64_t *amount)
{
    return unit_is_time(unit) ? parse_time(unit, text, amount) : parse_quantity(unit, text, amount);
}

/* The number, with a suffix if the unit is a time. */
static struct amount_text format_with_suffix(const struct unit *unit, int64_t amount,
                                             const char *gap)
{
    if (!unit_is_time(unit))
        return format_exact(unit, amount);

    int places = places_of_time(unit);
    bool is_short = amount > 0 && (double)amount < pow(10, places) && places >= 3;
    struct unit scaled = { .decimals = is_short ? places - 3 : places };
    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.30s%s%s", format_exact(&scaled, amount).text, gap,
             is_short ? "ms" : "s");
    return result;
}

struct amount_text format_typed(const struct unit *unit, int64_t amount)
{
    return format_with_suffix(unit, amount, "");
}

/* With every digit, and the prefix that format_amount gives it: "1.225 G". */
static struct amount_text format_with_prefix(const struct unit *unit, int64_t amount)
{
    static const char prefixes[] = "kMGTPE";
    struct amount_text rounded = format_amount(unit, amount);
    const char *symbol = rounded.text + strcspn(rounded.text, " ");
    const char *prefix = *symbol ? strchr(prefixes, symbol[1]) : NULL;
    if (!prefix)
        return unit->decimals > 0 ? format_exact(unit, amount) : rounded;

    struct unit scaled = *unit;
    scaled.decimals += 3 * (int)(prefix - prefixes + 1);
    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.30s%.4s", format_exact(&scaled, amount).text,
             symbol);
    return result;
}

struct amount_text format_position(const struct unit *unit, int64_t amount, int64_t step)
{
    if (step >= amount / 10)
        return format_amount(unit, amount);

    int64_t precision = 1;
    while (precision <= step / 100)
        precision *= 10;
    int64_t rest = amount % precision;
    int64_t rounded = amount - rest + (2 * rest >= precision ? precision : 0);
    return unit_is_time(unit) ? format_with_suffix(unit, rounded, " ")
                              : format_with_prefix(unit, rounded);
}
